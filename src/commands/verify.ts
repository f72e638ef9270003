import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { type Report, report } from '../emit/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { DEFAULT_RELEASE_FOLDER, LOCK_FILE } from '../model/settings.js';
import type { ReleasedPlugin } from '../pack/release-manifest.js';
import { verifyRelease } from '../pack/verify-release.js';
import type { PackProgress } from '../pack/write-archives.js';
import type { Provenance } from '../source/repository.js';

export interface VerifyOptions {
  /** A release folder, one of its archives, or a lock file. Defaults to `plugport-release`. */
  release?: string;
  /** A file of allowed signers or public keys. With it, the release must be signed by one of them. */
  signers?: string;
  /** A source to make the release from again, for comparison. */
  source?: string;
  /** For a lock file. Defaults to `PLUGPORT_POLICY`, or else the lock file's own. */
  policy?: string;
  onProgress?(progress: PackProgress): void;
}

export interface VerifyReport extends Report<Pick<ReleasedPlugin, 'name' | 'version' | 'digest'>> {
  /** The files whose bytes match, from the working folder. */
  verified: string[];
  /** Where the release says that it came from. */
  source?: Provenance;
  /** Set when a signature was checked, and holds. */
  signer?: string;
  /** Whether `source` gave the same archives. */
  reproduced?: boolean;
}

export async function verify(adapters: readonly Adapter[], options: VerifyOptions): Promise<VerifyReport> {
  const { release = DEFAULT_RELEASE_FOLDER, signers, source, onProgress } = options;
  if (basename(release) === LOCK_FILE) return verifyLockFile(adapters, release, options);
  if (options.policy !== undefined)
    throw new PlugportError('usage', `--policy is for a ${LOCK_FILE}, and not for a release.`);
  const { diagnostics, folder, verified, manifest, signer } = verifyRelease(release, { signers });
  let differences: Diagnostic[] | undefined;
  if (source !== undefined && manifest) {
    const { compareWithSource } = await import('../pack/rebuild.js');
    differences = await compareWithSource(adapters, manifest, { source, folder, verified }, onProgress);
  }
  const startFaults = (manifest?.plugins ?? []).flatMap(({ name, startFaults = [] }) =>
    startFaults.map(({ message }) => diagnostic('release-cannot-start', `In ${name}: ${message}`)),
  );
  return {
    ...report('verify', [], [...diagnostics, ...startFaults, ...(differences ?? [])]),
    plugins: manifest?.plugins.map(({ name, version, digest }) => ({ name, version, digest })) ?? [],
    verified: verified.map((name) => displayPath(join(folder, name))),
    source: manifest?.source,
    signer,
    reproduced: differences && differences.length === 0,
  };
}

async function verifyLockFile(
  adapters: readonly Adapter[],
  path: string,
  options: VerifyOptions,
): Promise<VerifyReport> {
  if (options.signers ?? options.source) throw new PlugportError('usage', '--signers and --source are for a release.');
  if (!existsSync(path))
    throw new PlugportError('lock-missing', `${path} does not exist.`, {
      path,
      hint: 'Name its path from this folder.',
    });
  const [{ readLock }, { verifyLock }] = await Promise.all([
    import('../team/lock-file.js'),
    import('../team/verify-lock.js'),
  ]);
  const lock = readLock(path);
  const result = report('verify', [], await verifyLock(adapters, lock, options));
  const plugins = [...lock.plugins].map(([name, { version, digest }]) => ({ name, version, digest }));
  return { ...result, plugins, verified: result.ok ? [displayPath(path)] : [] };
}
