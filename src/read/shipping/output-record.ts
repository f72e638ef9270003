import { asObject, isObject } from '../../base/text/json.js';
import { jsonFile, type PluginFile, pathAndParents } from '../../base/tree/file.js';
import { childPath, type FileTree, fileAt } from '../../base/tree/tree.js';
import { FORMAT_VERSION, laterVersion } from '../../model/format-version.js';
import { DEFAULT_BUILD_FOLDER, DEFAULT_RELEASE_FOLDER, GENERATED_FOLDER, OUTPUT_MARKER } from '../../model/settings.js';
import { peekObject } from '../formats.js';

/** What an output folder's marker says. */
export interface OutputRecord {
  /** The SHA-256 of each file that plugport wrote, by its path from the folder. The first release listed none. */
  files?: ReadonlyMap<string, string>;
  isFromLaterRelease?: boolean;
}

/** A marker that is damaged lists nothing, and so gives no leave to delete anything. */
export function readOutputRecord(marker: PluginFile): OutputRecord {
  const text = marker.read().toString();
  try {
    const record = JSON.parse(text);
    if (laterVersion(record)) return { isFromLaterRelease: true };
    const { files } = asObject(record);
    return isObject(files) ? { files: new Map(Object.entries(files).map(([path, sum]) => [path, String(sum)])) } : {};
  } catch {
    return {};
  }
}

export function outputRecordFile(command: string, files: ReadonlyMap<string, string>): PluginFile {
  const sorted = [...files.keys()].sort().map((path) => [path, files.get(path)]);
  return jsonFile({
    formatVersion: FORMAT_VERSION,
    writtenBy: `plugport ${command}`,
    files: Object.fromEntries(sorted),
  });
}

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
  return peekObject(tree, path).writtenBy === 'plugport test' ? FIRST_REPORTS : undefined;
}
