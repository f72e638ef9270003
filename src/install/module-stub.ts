import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { textOf } from '../base/tree/file.js';
import { modulePath } from '../emit/module.js';
import type { FileClaim } from '../model/contract/installer.js';
import { regularFile } from '../pack/find-release.js';

const HEADING = '// Written by plugport. To remove it, run `plugport uninstall`.';

/** A file where a client looks for modules. It passes on one export of the target's module in the bundle at `folder`. */
export function moduleStub(path: string, folder: string, target: string, exported?: string): FileClaim {
  const url = JSON.stringify(pathToFileURL(join(folder, modulePath(target))).href);
  return {
    kind: 'file',
    path,
    text: `${HEADING}\nexport { ${exported ? `${exported} as ` : ''}default } from ${url};\n`,
  };
}

/** The bundle that a file loads, if it is such a stub. */
export function bundleBehind(file: string): string | undefined {
  const text = textOf(regularFile(file)) ?? '';
  const url = text.startsWith(HEADING) ? /"(file:[^"]+)"/.exec(text)?.[1] : undefined;
  return (
    url &&
    resolve(
      fileURLToPath(url),
      ...modulePath('')
        .split('/')
        .map(() => '..'),
    )
  );
}
