import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { jsonIn, projectRoot } from './folders.js';

/** Gives a folder the dependencies in its package.json as plugport has them, for tests that have no network. */
export function copyPackages(folder) {
  const install = (name) => {
    const [from, to] = [projectRoot, folder].map((root) => join(root, 'node_modules', name));
    if (existsSync(to) || !existsSync(from)) return;
    cpSync(from, to, { recursive: true });
    Object.keys(jsonIn(from, 'package.json').dependencies ?? {}).forEach(install);
  };
  Object.keys(jsonIn(folder, 'package.json').dependencies).forEach(install);
}
