import { asObject, isObject } from '../../base/text/json.js';
import { jsonFile, type PluginFile } from '../../base/tree/file.js';
import { FORMAT_VERSION, laterVersion } from '../../model/format-version.js';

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
