import type { SpawnSyncOptions } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runProgramSync } from '../base/process/run-program.js';
import { makeScratch, removeScratch } from '../base/scratch.js';
import { DiskFile } from '../base/tree/disk.js';
import { textOf } from '../base/tree/file.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { SUMS_FILE } from './release-manifest.js';

/** Keeps a signature that the key made for something else, such as a commit, from counting for a release. */
const SIGNATURE_NAMESPACE = 'plugport-release';
const BARE_PUBLIC_KEY = /^(?=(?:sk-)?(?:ssh|ecdsa)-[\w@.-]+ AAAA)/gm;

function sshKeygen(args: readonly string[], options: SpawnSyncOptions = {}) {
  const result = runProgramSync('ssh-keygen', args, options);
  if (!result || result.status === null) {
    const cause = result ? (result.error?.message ?? 'it was ended') : 'it is not on PATH';
    throw new PlugportError('signing-failed', `Cannot run ssh-keygen: ${cause}.`, {
      hint: 'Install OpenSSH 8.2 or later, and put ssh-keygen on PATH.',
    });
  }
  return { ok: result.status === 0, stdout: result.stdout, stderr: result.stderr.trim().replace(/\s+/g, ' ') };
}

export function assertKeyFile(path: string): void {
  if (statSync(path).isDirectory()) throw new PlugportError('usage', `${path} is a folder, not a key file.`, { path });
}

/** Writes `<file>.sig`. The terminal stays attached, for a passphrase or a hardware key. */
export function signFile(file: string, key: string): void {
  const args = ['-q', '-Y', 'sign', '-f', resolve(key), '-n', SIGNATURE_NAMESPACE, resolve(file)];
  const { ok, stderr } = sshKeygen(args, { stdio: ['inherit', 'pipe', 'pipe'] });
  if (!ok) throw new PlugportError('signing-failed', `ssh-keygen cannot sign with ${key}: ${stderr}`, { path: key });
}

/** Who signed `content`, or why the signature does not count. `signers` holds allowed signers or bare public keys. */
export function checkSignature(
  content: Buffer,
  signature: string,
  signers: string,
): { signer: string } | { fault: string } {
  assertKeyFile(signers);
  const listed = textOf(new DiskFile(signers)) ?? '';
  if (!/ AAAA/.test(listed)) {
    throw new PlugportError('usage', `${signers} lists no SSH public key in UTF-8 text.`, {
      path: signers,
      hint: 'Give it a line such as "you@example.com ssh-ed25519 AAAA…", or name a .pub file.',
    });
  }
  const scratch = makeScratch();
  try {
    const allowed = join(scratch, 'allowed');
    writeFileSync(allowed, `${listed.replaceAll('\r', '').replace(BARE_PUBLIC_KEY, '* ')}\n`);
    const inputs = ['-f', allowed, '-s', resolve(signature)];
    const namespace = ['-n', SIGNATURE_NAMESPACE];
    const principals = sshKeygen(['-Y', 'find-principals', ...inputs]).stdout.split(/\r?\n/);
    for (const principal of principals.filter(Boolean)) {
      const { ok, stdout } = sshKeygen(['-Y', 'verify', ...inputs, ...namespace, '-I', principal], { input: content });
      if (ok) return { signer: principal === '*' ? keyIn(stdout) : principal };
    }
    const alone = sshKeygen(['-Y', 'check-novalidate', ...namespace, '-s', resolve(signature)], { input: content });
    return {
      fault: alone.ok
        ? `was made with ${keyIn(alone.stdout)}, which ${signers} does not allow`
        : `is no signature of this ${SUMS_FILE}`,
    };
  } finally {
    removeScratch(scratch);
  }
}

const keyIn = (verdict: string) => /SHA256:\S+/.exec(verdict)?.[0] ?? 'a key';
