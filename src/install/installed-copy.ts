import { isLegalPluginName } from '../read/manifest.js';
import type { SourceOrigin } from '../source/open.js';
import { realPathOf } from '../write/output-folder.js';
import { thisMachine } from './machine.js';
import { Store } from './store.js';

/** The folder of the version that is installed under a name, for the user or else for this project. */
export function findInstalledCopy(
  name: string,
  env = process.env,
): { folder: string; origin: SourceOrigin } | undefined {
  const store = new Store(thisMachine(env));
  for (const project of isLegalPluginName(name) ? [undefined, realPathOf('.')] : []) {
    const installation = store.installation(name, project);
    const [current] = installation.read()?.copies ?? [];
    if (current) return { folder: installation.copyFolder(current.digest), origin: current.origin };
  }
  return undefined;
}
