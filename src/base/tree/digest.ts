import { chunksOf } from './chunks.js';
import { type Files, type PluginFile, sortedFiles, textFile, textOf } from './file.js';

export const MATRIX_BLOCK = { start: '<!-- plugport:matrix:start -->', end: '<!-- plugport:matrix:end -->' };

// Loading `node:crypto` would be a tenth of a run that hashes nothing.
const newHash = () => process.getBuiltinModule('node:crypto').createHash('sha256');

export function sha256(file: PluginFile): string {
  const hash = newHash();
  for (const chunk of chunksOf(file)) hash.update(chunk);
  return hash.digest('hex');
}

/** Identifies content: `v1-` and a SHA-256 over each file's path, run bit and bytes. */
export function digestOf(files: Files): string {
  const hash = newHash();
  for (const [path, file] of sortedFiles(files)) {
    const content = /^readme(?:\.md)?$/i.test(path) ? withoutMatrix(file) : file;
    hash.update(`${file.executable ? 'x' : '-'} ${sha256(content)} ${path}\0`);
  }
  return `v1-${hash.digest('hex')}`;
}

// The block reports on this digest, so it cannot be part of it.
function withoutMatrix(readme: PluginFile): PluginFile {
  const text = textOf(readme) ?? '';
  const start = text.indexOf(MATRIX_BLOCK.start);
  const end = text.indexOf(MATRIX_BLOCK.end, start);
  return start < 0 || end < 0 ? readme : textFile(text.slice(0, start + MATRIX_BLOCK.start.length) + text.slice(end));
}

export const shortDigest = (digest: string) => digest.slice(0, 15);
