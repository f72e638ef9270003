import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { validateLock } from '../../schemas/validators.js';
import { missingFrom } from '../base/lists.js';
import { displayPath } from '../base/text/display-path.js';
import { formatJson } from '../base/text/json.js';
import { parseJson } from '../base/text/parse-json.js';
import { compareText, didYouMean, quote } from '../base/text/words.js';
import { DiskFile } from '../base/tree/disk.js';
import { readText } from '../base/tree/file.js';
import { realPathOf } from '../emit/output/files.js';
import { writeAtomically } from '../install/safe-write.js';
import type { Scope } from '../install/store.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { FORMAT_VERSION, laterVersion, UPGRADE_HINT } from '../model/format-version.js';
import { LOCK_FILE } from '../model/settings.js';
import { schemaFaults } from '../read/schema-faults.js';
import { isLegalPluginName } from '../read/standard/manifest.js';
import { findLock } from './find-lock.js';

/** One plugin, as schemas/lock.schema.json describes it. */
export interface LockEntry {
  source: string;
  subfolder?: string;
  all?: boolean;
  ref?: string;
  commit?: string;
  sha256?: string;
  signers?: string;
  version?: string;
  digest: string;
  scope: Scope;
  targets?: string[];
  confine?: boolean;
}

export interface Lock {
  /** Absolute. The file need not exist yet. */
  path: string;
  /** The folder that holds it. */
  project: string;
  policy?: string;
  plugins: Map<string, LockEntry>;
}

const MERGE_HINT =
  'Keep one side of each conflict, or both where they are different plugins. Then run `plugport sync`.';

/** The nearest lock, or else an empty one in the folder. */
export function lockFor(folder: string): Lock {
  const path = findLock(folder);
  const project = realPathOf(folder);
  return path ? readLock(path) : { path: join(project, LOCK_FILE), project, plugins: new Map() };
}

export function readLock(file: string): Lock {
  const shown = displayPath(file);
  const invalid = (cause: string, hint?: string, line?: number) =>
    new PlugportError('lock-invalid', `${shown}${line ? `:${line}` : ''} ${cause}.`, { path: shown, line, hint });
  const content = readText(new DiskFile(file));
  if ('fault' in content) throw invalid(content.fault, 'Save it as UTF-8.');
  const lineAt = (offset: number) => content.text.slice(0, offset).split('\n').length;

  const parsed = parseJson(content.text);
  if ('fault' in parsed) {
    const mark = content.text.search(/^<{7} /m);
    if (mark >= 0) throw invalid('holds the marks of a merge conflict', MERGE_HINT, lineAt(mark));
    throw invalid(`is not valid JSON: ${parsed.fault.cause}`, undefined, lineAt(parsed.fault.offset));
  }
  const [twice] = parsed.duplicates;
  if (twice) throw invalid(`has ${quote(twice.key)} twice`, 'Keep one of the two.', lineAt(twice.offset));
  if (laterVersion(parsed.value)) throw invalid('was written by a later plugport', UPGRADE_HINT);
  const faults = schemaFaults(validateLock, parsed.value);
  const fault = faults.find(({ onKey }) => onKey) ?? faults[0];
  if (fault) throw invalid(`is invalid: ${fault.cause}`, fault.hint);

  const { policy, plugins } = parsed.value as unknown as { policy?: string; plugins: Record<string, LockEntry> };
  for (const [name, { source, commit, sha256 }] of Object.entries(plugins)) {
    if (!isLegalPluginName(name)) throw invalid(`is invalid: ${quote(name)} is no plugin's name`);
    if (!isLocal(source) && !commit && !sha256) throw invalid(`is invalid: ${name} has neither "commit" nor "sha256"`);
  }
  const project = realPathOf(dirname(resolve(file)));
  return { path: join(project, LOCK_FILE), project, policy, plugins: new Map(Object.entries(plugins)) };
}

/** A misspelt target would read as a wish to have the plugin in no client. */
export function assertKnownTargets({ path, plugins }: Lock, ids: readonly string[]): void {
  for (const [name, { targets = [] }] of plugins) {
    const [unknown] = missingFrom(ids, targets);
    if (unknown === undefined) continue;
    const hint = didYouMean(unknown, ids) ?? 'Run `plugport targets` to list them, or upgrade plugport.';
    throw new PlugportError(
      'lock-invalid',
      `${displayPath(path)} locks ${name} for ${quote(unknown)}, which is no target.`,
      { hint },
    );
  }
}

export const isLocal = (source: string) => /^\.\.?(?:\/|$)/.test(source);

/** Sorted, and with each value on a line of its own, so that changes to different plugins merge. */
export function writeLock({ path, policy, plugins }: Lock): void {
  const sorted = [...plugins].sort(([a], [b]) => compareText(a, b));
  writeAtomically(path, formatJson({ formatVersion: FORMAT_VERSION, policy, plugins: Object.fromEntries(sorted) }));
}

export const projectOf = (lock: Lock, { scope }: LockEntry) => (scope === 'project' ? lock.project : undefined);

export function policyOf({ path, project, policy }: Lock): string | undefined {
  const file = policy && resolve(project, policy);
  if (!file || existsSync(file)) return file;
  const hint = 'Restore it from git, or take "policy" out of the lock file.';
  throw new PlugportError('policy-invalid', `${displayPath(path)} names the policy ${policy}, which does not exist.`, {
    hint,
  });
}
