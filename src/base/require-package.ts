/** Loads a package where waiting is not possible, and only when it is needed. `node:module` alone takes milliseconds. */
export function requirePackage<Exports>(name: string): Exports {
  return process.getBuiltinModule('node:module').createRequire(import.meta.url)(name);
}
