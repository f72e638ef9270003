import { LIMITS } from '../../base/limits.js';
import { oncePer } from '../../base/once.js';
import { sha256 } from '../../base/tree/digest.js';
import type { PluginFile } from '../../base/tree/file.js';

/** A file's SHA-256, worked out once however many bundles hold the file. */
export const digestOfFile = oncePer((file: PluginFile) => sha256(file));

export function isSameFile(a: PluginFile, b: PluginFile): boolean {
  const sameRunBit = a.executable === b.executable || process.platform === 'win32';
  return sameRunBit && a.size === b.size && digestOfFile(a) === digestOfFile(b);
}

/** Whether a file is as it was written. The CRLF that git may check it out with is no edit. */
export function isAsWritten(file: PluginFile, digest: string | undefined): boolean {
  if (digestOfFile(file) === digest) return true;
  if (digest === undefined || file.size > LIMITS.parsedFileBytes) return false;
  const bytes = Buffer.from(file.read().toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return sha256({ executable: false, size: bytes.length, read: () => bytes }) === digest;
}
