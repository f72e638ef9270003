import { pathWithin } from '../base/tree/disk.js';
import { insidePath } from '../base/tree/tree.js';
import { realPathOf } from '../emit/output/output-folder.js';
import type { LoadedPlugin } from '../read/load.js';
import type { SourceOrigin } from '../source/open.js';

/** Where one plugin of a source came from. A source that holds several must not hide which was taken. */
export function originOf(origin: SourceOrigin, { root, path }: LoadedPlugin): SourceOrigin {
  if (origin.kind !== 'folder') return insidePath(path) ? { ...origin, subfolder: path } : origin;
  // A kept copy lies elsewhere than the folder that it came from.
  const isInside = pathWithin(realPathOf(origin.location), root) !== undefined;
  return isInside ? { kind: 'folder', location: root } : origin;
}
