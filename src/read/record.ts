import { validateRecord } from '../../schemas/validators.js';
import { childPath, type FileTree, insidePath } from '../base/tree/tree.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { laterVersion, UPGRADE_HINT } from '../model/format-version.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import { peekJson } from './formats.js';
import { schemaFaults } from './schema-faults.js';

export const RECORD_FILE = `${GENERATED_FOLDER}/in-place.json`;

/** Holds the bundle of each client that cannot share the plugin's folder. */
export const OWN_FOLDERS = `${GENERATED_FOLDER}/bundles`;

/** What `build --in-place` writes in a plugin's folder, as `schemas/record.schema.json` describes it. */
export type InPlaceRecord = {
  formatVersion: 1;
  targets: string[];
  /** The keys of each client's manifest that come from the portable files. */
  manifests: Record<string, { managed: string[]; generated?: boolean }>;
  /** The target whose servers each list holds. */
  serverLists: Record<string, string>;
  /** Whole files, apart from those in plugport's own folder. */
  files: string[];
  /** Of what was generated, by `path` or `path#value`, so that a hand edit is noticed. The first release noted none. */
  digests?: Record<string, string>;
};

export function readRecord(tree: FileTree): InPlaceRecord | undefined {
  const file = RECORD_FILE;
  const entry = tree.entry(file);
  if (entry.kind === 'missing' || (entry.kind === 'refused' && entry.refusal === 'unfetched')) return undefined;
  // A link could lead to any file, and a fault quotes keys.
  const record = 'realPath' in entry && entry.realPath === file ? peekJson(tree, file) : undefined;
  const [fault] = schemaFaults(validateRecord, record);
  if (!fault) return record as InPlaceRecord;
  if (laterVersion(record))
    throw new PlugportError('record-invalid', `${file} is from a later plugport.`, { file, hint: UPGRADE_HINT });
  throw new PlugportError('record-invalid', `${file} is damaged: ${record ? fault.cause : 'it is no JSON file'}.`, {
    file,
  });
}

/** A plugin's folder without what plugport wrote there, so that output is never read as source. */
export function authoredTree(tree: FileTree): FileTree {
  const record = readRecord(tree);
  if (!record) return tree;
  const hidden = new Set([...record.files, ...Object.keys(record.serverLists)]);
  return {
    entry: (path) => (hidden.has(insidePath(path) ?? path) ? { kind: 'missing' } : tree.entry(path)),
    list: (folder) => tree.list(folder).filter((name) => !hidden.has(childPath(folder, name))),
  };
}
