// Between an entry of the lock file and a version of a plugin.

import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pluginDigest } from '../emit/emit.js';
import { realPathOf } from '../emit/output/files.js';
import type { CandidateReader } from '../install/candidates.js';
import type { Wish } from '../install/plan.js';
import type { Copy } from '../install/receipt.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { explainError } from '../model/diagnostics/error.js';
import { isLocal, type Lock, type LockEntry } from './lock-file.js';

type LockedVersion = Pick<Wish, 'loaded' | 'source'>;

const COMMIT_HINT =
  'Check your access. If a forced push has dropped the commit, run `plugport update --save --allow-widening`.';

/** A path as the lock file has it. */
export function fromLock({ project }: Lock, path: string): string {
  const steps = relative(project, path).split(sep).join('/');
  return steps === '' ? '.' : isLocal(steps) ? steps : `./${steps}`;
}

export function entryFor(
  lock: Lock,
  { origin, reopen, version, digest }: Copy,
  rest: Pick<LockEntry, 'scope' | 'targets' | 'confine'>,
): LockEntry {
  const { kind, location, subfolder, ref, revision } = origin;
  return {
    source: isAbsolute(location) ? fromLock(lock, realPathOf(location)) : location,
    subfolder,
    all: reopen.all,
    ref,
    commit: kind === 'git' ? revision : undefined,
    sha256: kind === 'archive' || kind === 'url' ? revision : undefined,
    signers: reopen.signers && fromLock(lock, realPathOf(reopen.signers)),
    version,
    digest,
    ...rest,
  };
}

/** Where an entry's plugin comes from, as a receipt has it. */
export function sourceOf({ project }: Lock, entry: LockEntry): Wish['source'] {
  const { source, subfolder, all, ref, commit, sha256, signers } = entry;
  const kind = commit ? 'git' : sha256 === undefined ? 'folder' : isLocal(source) ? 'archive' : 'url';
  const location = isLocal(source) ? resolve(project, source) : source;
  return {
    origin: { kind, location, ref, subfolder, revision: commit ?? sha256 },
    reopen: { all, pinned: kind === 'url' || undefined, signers: signers && resolve(project, signers) },
  };
}

/** Fetches the very content that an entry locks. It gives none unless that has the entry's digest. */
export async function fetchLocked(
  reader: CandidateReader,
  lock: Lock,
  name: string,
  entry: LockEntry,
): Promise<{ candidate?: LockedVersion; diagnostics: Diagnostic[] }> {
  const source = sourceOf(lock, entry);
  const { location, subfolder } = source.origin;
  const hint =
    source.origin.kind === 'folder'
      ? `If git has changed its line ends, mark it "-text" in .gitattributes. If it was edited, run \`plugport update ${name} --save\`.`
      : undefined;
  const mismatch = (cause: string) => diagnostic('lock-mismatch', `${name} is not what is locked. ${cause}`, { hint });
  try {
    const { all, signers } = source.reopen;
    const { commit: ref, sha256 } = entry;
    const {
      found: [read],
      diagnostics,
    } = await reader.read({ source: location, subfolder, ref, sha256, all, signers, plugin: name });
    if (!read) return { diagnostics };
    const digest = read.loaded.plugin && pluginDigest(read.loaded.plugin);
    if (digest !== entry.digest) {
      const given = digest ? `the digest ${digest}` : 'no valid plugin';
      return { diagnostics: [mismatch(`${entry.source} gives ${given}, and the lock file has ${entry.digest}.`)] };
    }
    const { version } = read.loaded.plugin?.manifest ?? {};
    // A reviewer goes by this number.
    if (entry.version !== undefined && entry.version !== version)
      return {
        diagnostics: [mismatch(`Its version is ${version ?? 'not stated'}, and the lock file says ${entry.version}.`)],
      };
    return { candidate: { loaded: read.loaded, source: { ...source, folder: read.source.folder } }, diagnostics };
  } catch (error) {
    const fault = explainError(error);
    const isMismatch = fault.code === 'checksum-mismatch' || fault.code === 'plugin-not-found';
    return {
      diagnostics: [
        isMismatch
          ? mismatch(fault.message)
          : {
              ...fault,
              message: `${name} cannot be fetched. ${fault.message}`,
              hint: entry.commit ? COMMIT_HINT : fault.hint,
            },
      ],
    };
  }
}
