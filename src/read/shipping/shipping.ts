import { LIMITS } from '../../base/limits.js';
import type { PluginFile } from '../../base/tree/file.js';
import { childPath, type FileTree, type LeftOutReason, type Refusal } from '../../base/tree/tree.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { addedToOutput } from './output-record.js';

export interface Selection {
  files: Map<string, PluginFile>;
  leftOut: Map<string, LeftOutReason>;
  /** Paths that would ship, and cannot. */
  refused: Map<string, Refusal>;
  /** Links that ship, each with its target, which `files` does not name. */
  linkedIn: Map<string, string>;
}

/** Gathers the files that the tree does not mark as left out. Links inside the root become the files they lead to. */
export function selectFiles(tree: FileTree): Selection {
  const selection: Selection = { files: new Map(), leftOut: new Map(), refused: new Map(), linkedIn: new Map() };
  let visited = 0;
  let bytes = 0;

  /** `ancestors` holds the real path of each folder on the way here, to notice a link back up. */
  function visit(folder: string, ancestors: readonly string[]): void {
    if (ancestors.length - 1 > LIMITS.folderDepth)
      throw tooBig(`${folder} is more than ${LIMITS.folderDepth} folders deep`);

    for (const name of tree.list(folder)) {
      if (++visited > LIMITS.filesPerPlugin)
        throw tooBig(`It has over ${LIMITS.filesPerPlugin.toLocaleString('en')} files and folders`);
      const path = childPath(folder, name);
      const entry = tree.entry(path);
      const realPath = 'realPath' in entry ? entry.realPath : path;
      const isLink = 'realPath' in entry && realPath !== childPath(ancestors.at(-1) as string, name);
      if (isLink && !entry.leftOut && tree.entry(realPath).leftOut) selection.linkedIn.set(path, realPath);
      if (entry.leftOut === 'output')
        for (const added of addedToOutput(tree, path)) selection.leftOut.set(added, 'among-output');

      if (entry.leftOut) selection.leftOut.set(path, entry.leftOut);
      else if (entry.kind === 'file') ship(path, entry.file);
      else if (entry.kind === 'refused') selection.refused.set(path, entry.refusal);
      else if (ancestors.some((above) => `${above}/`.startsWith(`${realPath}/`) || realPath === ''))
        selection.refused.set(path, 'loop');
      else visit(path, [...ancestors, realPath]);
    }
  }

  function ship(path: string, file: PluginFile): void {
    bytes += file.size;
    selection.files.set(path, file);
    if (bytes <= LIMITS.bytesPerPlugin) return;
    const [largest] = [...selection.files].reduce((most, each) => (each[1].size > most[1].size ? each : most));
    throw tooBig(`Its files hold over ${LIMITS.bytesPerPlugin / 2 ** 30} GB, and the largest is ${largest}`);
  }

  visit('', ['']);
  return selection;
}

function tooBig(cause: string): PlugportError {
  return new PlugportError('limit-exceeded', `The plugin is too big. ${cause}.`);
}
