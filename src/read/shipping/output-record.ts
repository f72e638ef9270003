import { asObject, isObject } from '../../base/text/json.js';
import type { PluginFile } from '../../base/tree/file.js';
import { jsonFile } from '../../base/tree/file.js';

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
    const { formatVersion, files } = asObject(JSON.parse(text));
    if (typeof formatVersion === 'number' && formatVersion > 1) return { isFromLaterRelease: true };
    return isObject(files) ? { files: new Map(Object.entries(files).map(([path, sum]) => [path, String(sum)])) } : {};
  } catch {
    return {};
  }
}

export function outputRecordFile(command: string, files: ReadonlyMap<string, string>): PluginFile {
  const sorted = [...files.keys()].sort().map((path) => [path, files.get(path)]);
  return jsonFile({ formatVersion: 1, writtenBy: `plugport ${command}`, files: Object.fromEntries(sorted) });
}
