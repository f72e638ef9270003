import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { LIMITS } from '../base/limits.js';
import { displayPath } from '../base/text/display-path.js';
import { own } from '../base/text/json.js';
import { compareText } from '../base/text/words.js';
import { sha256 } from '../base/tree/digest.js';
import type { PluginFile } from '../base/tree/file.js';
import type { Code } from '../model/diagnostics/codes.js';
import { type Details, type Diagnostic, diagnostic, fails } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { GENERATED_FOLDER, OUTPUT_MARKER } from '../model/settings.js';
import { regularFile } from './find-release.js';
import {
  parseReleaseManifest,
  RELEASE_MANIFEST,
  type ReleaseManifest,
  SIGNATURE_FILE,
  SUMS_FILE,
} from './release-manifest.js';
import { checkSignature } from './signature.js';
import { parseSums } from './sums.js';

export interface Verification {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** The folder that holds the sums. */
  folder: string;
  /** The files of that folder whose bytes match. */
  verified: string[];
  /** Missing when it is itself missing or damaged. */
  manifest?: ReleaseManifest;
  /** Set when a signature was checked, and holds. */
  signer?: string;
}

// It has a ledger entry for each skill in each target, so it may outgrow any file of the plugin.
const MAX_MANIFEST_BYTES = 16 * LIMITS.parsedFileBytes;
const NOT_ASSETS = [SUMS_FILE, SIGNATURE_FILE, OUTPUT_MARKER, GENERATED_FOLDER, '.DS_Store', 'Thumbs.db', '.git'];

/**
 * Checks a release folder, or one archive against the sums beside it. No archive is opened.
 * The signature covers the sums, and they cover the manifest and every asset.
 */
export function verifyRelease(path: string, { signers }: { signers?: string } = {}): Verification {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) {
    const hint = 'Name a folder that `plugport pack` wrote, or one of its archives.';
    throw new PlugportError('source-not-found', `${path} does not exist.`, { path, hint });
  }
  const check = new ReleaseCheck(stats.isDirectory() ? path : dirname(path));
  const { folder, diagnostics, verified } = check;
  const sumsBytes = check.sumsBytes();
  if (!sumsBytes) return { ok: false, diagnostics, folder, verified };
  const signer = check.signature(sumsBytes, signers);
  const sums = check.sums(sumsBytes);
  const manifest = check.manifest(sums);
  const listed = new Set([RELEASE_MANIFEST, ...sums.keys(), ...(manifest?.assets ?? []).map(({ name }) => name)]);
  const isForeign = (name: string) => NOT_ASSETS.includes(name) || resolve(folder, name) === resolve(signers ?? '');
  const names = stats.isDirectory()
    ? new Set([...listed, ...readdirSync(folder).filter((name) => !isForeign(name))])
    : [basename(path)];
  for (const name of [...names].sort(compareText)) {
    if (!listed.has(name)) check.report('release-file-unlisted', name, 'is no part of the release');
    else if (name !== RELEASE_MANIFEST) check.asset(name, sums, manifest);
  }
  return { ok: !fails(diagnostics), diagnostics, folder, verified, manifest, signer };
}

/** The verified archives that hold a plugin in the standard's own layout: each a zip with `plugin.json` at its root. */
export function portableArchives({ folder, verified, manifest }: Verification) {
  return (manifest?.plugins ?? []).flatMap(({ name, version, targets }) => {
    const asset = own(targets, 'portable')?.assets.find((candidate) => verified.includes(candidate));
    return asset === undefined ? [] : [{ name, version, path: join(folder, asset) }];
  });
}

class ReleaseCheck {
  readonly diagnostics: Diagnostic[] = [];
  readonly verified: string[] = [];

  constructor(readonly folder: string) {}

  report(code: Code, name: string, clause: string, details?: Details): undefined {
    const path = displayPath(join(this.folder, name));
    this.diagnostics.push(diagnostic(code, `${name} ${clause}.`, { path, ...details }));
  }

  sumsBytes(): Buffer | undefined {
    const file = this.#file(SUMS_FILE, `A release has its ${SUMS_FILE} and ${RELEASE_MANIFEST} beside the archives.`);
    if (file && file.size > LIMITS.parsedFileBytes) return this.report('release-invalid', SUMS_FILE, 'is too large');
    return file?.read();
  }

  signature(sums: Buffer, signers: string | undefined): string | undefined {
    const path = join(this.folder, SIGNATURE_FILE);
    const isSigned = regularFile(path) !== undefined;
    if (signers === undefined) {
      return isSigned ? this.report('signature-unchecked', SIGNATURE_FILE, 'was not checked') : undefined;
    }
    if (!isSigned)
      return this.report('signature-invalid', SIGNATURE_FILE, 'is missing, so nobody vouches for these files');
    const result = checkSignature(sums, path, signers);
    return 'signer' in result ? result.signer : this.report('signature-invalid', SIGNATURE_FILE, result.fault);
  }

  sums(bytes: Buffer): Map<string, string> {
    const { sums, badLines } = parseSums(new TextDecoder().decode(bytes));
    const [line] = badLines;
    if (line) this.report('release-invalid', SUMS_FILE, 'has a line that is not one SHA-256 and a new name', { line });
    return sums;
  }

  manifest(sums: ReadonlyMap<string, string>): ReleaseManifest | undefined {
    const file = this.asset(RELEASE_MANIFEST, sums);
    if (!file) return undefined;
    if (file.size > MAX_MANIFEST_BYTES) return this.report('release-invalid', RELEASE_MANIFEST, 'is too large');
    const parsed = parseReleaseManifest(new TextDecoder().decode(file.read()));
    if ('manifest' in parsed) return parsed.manifest;
    return this.report('release-invalid', RELEASE_MANIFEST, parsed.fault, { hint: parsed.hint });
  }

  /** The file, when its bytes are those that the sums and the manifest both give. */
  asset(name: string, sums: ReadonlyMap<string, string>, manifest?: ReleaseManifest): PluginFile | undefined {
    const file = this.#file(name);
    if (!file) return undefined;
    const claims = new Map([[SUMS_FILE, sums.get(name)]]);
    if (manifest) claims.set(RELEASE_MANIFEST, manifest.assets.find((asset) => asset.name === name)?.sha256);
    const actual = sha256(file);
    for (const [list, claimed] of claims) {
      if (claimed === undefined) return this.report('release-file-unlisted', name, `is not listed in ${list}`);
      if (claimed === actual) continue;
      return this.report('release-file-changed', name, `has the SHA-256 ${actual}, and ${list} gives ${claimed}`);
    }
    this.verified.push(name);
    return file;
  }

  #file(name: string, hint?: string): PluginFile | undefined {
    return regularFile(join(this.folder, name)) ?? this.report('release-file-missing', name, 'is missing', { hint });
  }
}
