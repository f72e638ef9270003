// For a client that loads a plugin as a JavaScript module.

export { moduleEvent, moduleFolder, modulePath, writeModule, writePackageJson } from '../emit/module.js';
