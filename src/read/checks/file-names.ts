import { WINDOWS_DEVICE } from '../../base/text/words.js';
import { foldersOf } from '../../base/tree/file.js';
import type { Check } from './check.js';

const ILLEGAL_ON_WINDOWS = /[<>:"\\|?*\p{Cc}]|[. ]$/u;

/** Names that work here and break on Windows or macOS. */
export const checkFileNames: Check = ({ plugin, findings }) => {
  const seen = new Map<string, string>();
  for (const path of [...foldersOf(plugin.files), ...plugin.files.keys()]) {
    const nameStart = path.lastIndexOf('/') + 1;
    const name = path.slice(nameStart);
    if (ILLEGAL_ON_WINDOWS.test(name) || WINDOWS_DEVICE.test(name)) {
      findings.report('file-name-not-portable', { file: path }, `${path} has a name that Windows cannot create.`);
    }
    const folded = path.slice(0, nameStart) + name.normalize().toLowerCase();
    const twin = seen.get(folded);
    if (twin === undefined) seen.set(folded, path);
    else findings.report('case-collision', { file: path }, `${path} and ${twin} differ only in case.`);
  }
};
