import { readFileSync, statSync } from 'node:fs';
import { lineBreakOf } from '../../../base/text/frontmatter.js';
import { MATRIX_BLOCK } from '../../../base/tree/digest.js';
import { writeAtomically } from '../../../install/safe-write.js';
import { PlugportError } from '../../../model/diagnostics/error.js';

/** Where the marked block's content lies. Bytes are read as they are, so all outside it survives. */
export function findBlock(file: string): { bytes: Buffer; start: number; end: number } {
  if (statSync(file).isDirectory())
    throw new PlugportError('usage', `${file} is a folder.`, { hint: 'Give --readme a Markdown file.' });
  const bytes = readFileSync(file);
  const opening = bytes.indexOf(MATRIX_BLOCK.start);
  const end = bytes.indexOf(MATRIX_BLOCK.end, opening);
  if (opening < 0 || end < 0)
    throw new PlugportError('readme-block-missing', `${file} has no place marked for the matrix.`, { path: file });
  return { bytes, start: opening + MATRIX_BLOCK.start.length, end };
}

export function refreshBlock(file: string, markdown: string): void {
  const { bytes, start, end } = findBlock(file);
  const block = `\n\n${markdown.trim()}\n\n`.replaceAll('\n', lineBreakOf(bytes.toString()));
  writeAtomically(file, Buffer.concat([bytes.subarray(0, start), Buffer.from(block), bytes.subarray(end)]));
}
