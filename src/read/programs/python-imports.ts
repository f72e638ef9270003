import { posix } from 'node:path';
import { LIMITS, LONGEST_PATH } from '../../base/limits.js';
import { type Files, type PluginFile, parentOf, pathAndParents, textOf } from '../../base/tree/file.js';
import { childPath } from '../../base/tree/tree.js';
import { isStandardModule } from './python-library.js';
import { topLevelImports } from './python-statements.js';
import type { FollowedImports, UnmetImport } from './unmet-import.js';

/** The packages that a script imports as it loads, itself or through the plugin's other modules. */
export function unmetPythonImports(files: Files, entry: string): FollowedImports {
  // A script can add any folder to `sys.path`, so a module counts as the plugin's own wherever it lies.
  const modules = [...files.keys()].filter((path) => /\.(?:py|pyc|so|pyd)$/.test(path));
  const ownNames = new Set(modules.flatMap((path) => path.replace(/\.[^/]*$/, '').split('/')));
  const unmet: UnmetImport[] = [];
  const tooLarge: string[] = [];
  const reached = new Set([entry]);
  // Iterating over a set also visits what is added on the way.
  for (const file of reached) {
    const imports = importsWithinLimits(files.get(file));
    if (!imports) tooLarge.push(file);
    for (const { dots, module, names, offset } of imports ?? []) {
      const [top = ''] = module.split('/');
      if (dots === 0 && isStandardModule(top)) continue;
      if (dots === 0 && !ownNames.has(top)) {
        unmet.push({ name: top, place: { file, offset } });
        continue;
      }
      const folders = dots > 0 ? [posix.join(file, '../'.repeat(dots))] : [...pathAndParents(parentOf(entry)), ''];
      const wanted = [...pathAndParents(module), ...names.map((name) => childPath(module, name))];
      const paths = folders.flatMap((folder) => wanted.map((each) => posix.join(folder, each)));
      for (const path of paths.flatMap((each) => [`${each}.py`, `${each}/__init__.py`]))
        if (files.has(path)) reached.add(path);
    }
  }
  return { unmet, tooLarge };
}

function importsWithinLimits(file: PluginFile | undefined) {
  if (file && file.size > LIMITS.searchedBytes) return undefined;
  const imports = [];
  let count = 0;
  for (const found of importsOf(textOf(file) ?? '')) {
    // Each of a module's parents is looked for too.
    count += found.module.split('/').length + found.names.length;
    if (count > LIMITS.namesPerText || found.dots + found.module.length > LONGEST_PATH) return undefined;
    imports.push(found);
  }
  return imports;
}

/** Only those outside any block: one in a `try`, an `if` or a function may never run, or may fail on purpose. */
function* importsOf(source: string) {
  for (const { text, offset } of topLevelImports(source)) {
    const plain = text.replace(/[()]/g, ' ').replace(/ as [^\s,]+/g, '');
    const [, dots = '', from, list = ''] = /^(?:from\b([. ]*)(?![. ])(.*?))?\bimport\b(.*)/.exec(plain) ?? [];
    const asPath = (dotted: string) => dotted.replaceAll(' ', '').replaceAll('.', '/');
    const names = list.split(',').map(asPath).filter(Boolean);
    if (from === undefined) for (const module of names) yield { dots: 0, module, names: [], offset };
    else yield { dots: asPath(dots).length, module: asPath(from), names, offset };
  }
}
