import { existsSync } from 'node:fs';
import { asObject, formatJson, type JsonObject } from '../base/text/json.js';
import { parseJson } from '../base/text/parse-json.js';
import { DiskFile } from '../base/tree/disk.js';
import { textOf } from '../base/tree/file.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { FORMAT_VERSION, laterVersion, UPGRADE_HINT } from '../model/format-version.js';
import { writeAtomically } from './safe-write.js';

/** One of plugport's own records, or `undefined` when there is none. */
export function readStateFile<T>(
  path: string,
  isValid: (document: JsonObject) => boolean,
  versionOf: (document: T) => number = () => FORMAT_VERSION,
): T | undefined {
  if (!existsSync(path)) return undefined;
  const parsed = parseJson(textOf(new DiskFile(path)) ?? '');
  const { formatVersion, ...document } = asObject('value' in parsed && parsed.value);
  if (isValid(document) && formatVersion === versionOf(document as T)) return document as T;
  if (laterVersion({ formatVersion }))
    throw new PlugportError('state-unreadable', `${path} was written by a later plugport.`, {
      path,
      hint: UPGRADE_HINT,
    });
  throw new PlugportError('state-unreadable', `${path} is damaged.`, { path });
}

export function writeStateFile(path: string, document: object, formatVersion = FORMAT_VERSION): void {
  writeAtomically(path, formatJson({ formatVersion, ...document }));
}
