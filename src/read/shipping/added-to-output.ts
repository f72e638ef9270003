import { asObject } from '../../base/text/json.js';
import { pathAndParents } from '../../base/tree/file.js';
import { childPath, type FileTree, fileAt } from '../../base/tree/tree.js';
import { DEFAULT_BUILD_FOLDER, DEFAULT_RELEASE_FOLDER, GENERATED_FOLDER, OUTPUT_MARKER } from '../../model/settings.js';
import { peekJson } from '../formats.js';
import { readOutputRecord } from './output-record.js';

/** What `test` wrote when markers listed no files. */
const FIRST_REPORTS = ['matrix.json', 'matrix.md', 'matrix.html', 'badge.svg'];

/** The files and folders that someone put into an output folder, and that would ship anywhere else. */
export function addedToOutput(tree: FileTree, folder: string): string[] {
  // Nobody expects these to ship.
  if (folder === DEFAULT_BUILD_FOLDER || folder === DEFAULT_RELEASE_FOLDER) return [];
  const written = writtenInto(tree, folder);
  if (!written) return [];
  const files = new Set([...written, OUTPUT_MARKER, GENERATED_FOLDER]);
  const folders = new Set(written.flatMap((path) => [...pathAndParents(path)]));
  const addedTo = (below: string): string[] =>
    tree.list(`${folder}/${below}`).flatMap((name) => {
      const path = childPath(below, name);
      if (files.has(path) || tree.entry(`${folder}/${path}`).leftOut !== 'output') return [];
      return folders.has(path) ? addedTo(path) : [`${folder}/${path}`];
    });
  return addedTo('');
}

function writtenInto(tree: FileTree, folder: string): string[] | undefined {
  const path = `${folder}/${OUTPUT_MARKER}`;
  const marker = fileAt(tree, path);
  const listed = marker && readOutputRecord(marker).files;
  if (listed) return [...listed.keys()];
  return asObject(peekJson(tree, path)).writtenBy === 'plugport test' ? FIRST_REPORTS : undefined;
}
