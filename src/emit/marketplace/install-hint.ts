import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { displayPath } from '../../base/text/display-path.js';
import { shellWord } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';

/** How a user installs the bundle at `path`, which the marketplace folder `out` lists in `catalog`. */
export function installHint(adapter: Adapter, name: string, catalog: string, out: string, path: string): string {
  // Without `./`, clients take `a/b` for a repository or a package.
  const local = (folder: string) =>
    shellWord(isAbsolute(out) ? resolve(folder) : displayPath(folder).replace(/^(?!\.\.?(?:\/|$))/, './'));
  return adapter.installHint({
    name: shellWord(name),
    catalog: shellWord(adapter.catalog?.namedByFolder ? basename(resolve(out)) : catalog),
    out: local(out),
    targetFolder: local(dirname(path)),
    path: local(path),
    absolutePath: isAbsolute(out) ? local(path) : `"$PWD"/${shellWord(displayPath(path))}`,
  });
}
