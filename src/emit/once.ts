export { oncePer } from '../base/once.js';
