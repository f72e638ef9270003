import { posix } from 'node:path';
import { parser } from '@lezer/python';
import { type Files, parentOf, pathAndParents, textOf } from '../../base/tree/file.js';
import { childPath } from '../../base/tree/tree.js';
import { isStandardModule } from './python-library.js';
import type { UnmetImport } from './unmet-import.js';

/** The packages that a script imports as it loads, itself or through the plugin's other modules. */
export function unmetPythonImports(files: Files, entry: string): UnmetImport[] {
  // A script can add any folder to `sys.path`, so a module counts as the plugin's own wherever it lies.
  const modules = [...files.keys()].filter((path) => /\.(?:py|pyc|so|pyd)$/.test(path));
  const ownNames = new Set(modules.flatMap((path) => path.replace(/\.[^/]*$/, '').split('/')));
  const unmet: UnmetImport[] = [];
  const reached = new Set([entry]);
  // Iterating over a set also visits what is added on the way.
  for (const file of reached) {
    for (const { dots, module, names, offset } of importsOf(textOf(files.get(file)) ?? '')) {
      const [top = ''] = module.split('/');
      const folders = dots > 0 ? [posix.join(file, '../'.repeat(dots))] : [...pathAndParents(parentOf(entry)), ''];
      const wanted = [...pathAndParents(module), ...names.map((name) => childPath(module, name))];
      const paths = folders.flatMap((folder) => wanted.map((each) => posix.join(folder, each)));
      if (dots === 0 && isStandardModule(top)) continue;
      if (dots === 0 && !ownNames.has(top)) unmet.push({ name: top, place: { file, offset } });
      for (const path of paths.flatMap((each) => [`${each}.py`, `${each}/__init__.py`]))
        if (files.has(path)) reached.add(path);
    }
  }
  return unmet;
}

/** Only those outside any block: one in a `try`, an `if` or a function may never run, or may fail on purpose. */
function* importsOf(source: string) {
  for (const statement of parser.parse(source).topNode.getChildren('ImportStatement')) {
    const tokens: string[] = [];
    for (let node = statement.firstChild; node; node = node.nextSibling)
      if (node.name !== 'Comment') tokens.push(source.slice(node.from, node.to));
    const text = tokens.join(' ').replace(/ as \S+|[()]/g, '');
    const [, dots = '', from, list = ''] = /^(?:from ([. ]*)(.*?))?\bimport (.*)/.exec(text) ?? [];
    const asPath = (dotted: string) => dotted.replaceAll(' ', '').replaceAll('.', '/');
    const names = list.split(',').map(asPath).filter(Boolean);
    const offset = statement.from;
    if (from === undefined) for (const module of names) yield { dots: 0, module, names: [], offset };
    else yield { dots: asPath(dots).length, module: asPath(from), names, offset };
  }
}
