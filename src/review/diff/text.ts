import { structuredPatch } from 'diff';
import { sha256 } from '../../base/tree/digest.js';
import { type PluginFile, textOf } from '../../base/tree/file.js';
import { isSameFile } from '../../emit/output/output-folder.js';
import { neutral } from './details.js';
import type { PluginChange } from './model.js';

/** Past these, a diff is slow to make and no use to read. */
const LARGEST_BYTES = 1024 * 1024;
const MOST_EDITS = 2000;

/** How a file's content differs, or `undefined` when it does not. A missing file counts as empty. */
export function contentChange(
  old: PluginFile | undefined,
  next: PluginFile | undefined,
): Pick<PluginChange, 'details' | 'patch'> | undefined {
  if (old && next && isSameFile(old, next)) return undefined;
  const wasExecutable = old?.executable ?? false;
  const details =
    next && next.executable !== wasExecutable
      ? [neutral(next.executable ? 'has a run bit' : 'no longer has a run bit')]
      : [];
  if (old && next && old.size === next.size && sha256(old) === sha256(next)) return { details };
  const noted = (note: string) => ({ details: [...details, neutral(note)] });

  const [before, after] = [old, next].map(diffableText);
  if (before === undefined || after === undefined)
    return noted(`is not shown: ${next?.size ?? 0} bytes, binary or too large`);
  if (before === after) return old && next ? noted('differs only in line ends or a byte order mark') : { details };
  const hunks = old
    ? structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MOST_EDITS })?.hunks
    : [wholly(after)];
  if (!hunks) return noted(`is not shown: over ${MOST_EDITS} lines differ`);
  const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: body }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...body,
  ]);
  return { details, patch: lines.join('\n') };
}

function diffableText(file: PluginFile | undefined): string | undefined {
  if (!file) return '';
  const text = file.size > LARGEST_BYTES ? undefined : textOf(file);
  return text?.includes('\0') ? undefined : text?.replaceAll('\r\n', '\n');
}

function wholly(text: string) {
  const lines = text.replace(/\n$/, '').split('\n');
  return { oldStart: 0, oldLines: 0, newStart: 1, newLines: lines.length, lines: lines.map((line) => `+${line}`) };
}
