export { convertPlugin } from './convert.js';
export { readConverted, withClientExtras } from './load.js';
export { BARE_SKILLS, legacyClients } from './views.js';
