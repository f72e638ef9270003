/** `node:module` alone takes milliseconds, so it is loaded only when this is called. */
export const ownRequire = () => process.getBuiltinModule('node:module').createRequire(import.meta.url);

/** Loads a package where waiting is not possible, and only when it is needed. */
export function requirePackage<Exports>(name: string): Exports {
  return ownRequire()(name);
}

export const ownManifest = () => ownRequire().resolve('plugport/package.json');
