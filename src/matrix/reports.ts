import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PlugportError } from '../diagnostics/error.js';
import { writeAtomically } from '../install/safe-write.js';
import { OUTPUT_MARKER } from '../model/settings.js';
import { displayPath } from '../text/display-path.js';
import { formatJson } from '../text/json.js';
import { sha256 } from '../tree/digest.js';
import { textFile } from '../tree/file.js';
import { makeFolder } from '../write/files.js';
import { outputRecordFile, readOutputRecord } from '../write/output-record.js';
import { renderBadge } from './badge.js';
import type { Matrix } from './file.js';
import { renderHtml } from './html.js';
import { renderMarkdown } from './markdown.js';
import { findBlock, refreshBlock } from './readme.js';

export interface ReportOptions {
  /** The folder for the report files. */
  out?: string;
  /** A Markdown file whose marked block is refreshed. */
  readme?: string;
}

/** Each report's name, with what tells one that any release of plugport wrote from a file of the user's. */
export type ReportSigns = Record<string, RegExp>;

export const MATRIX_REPORTS: ReportSigns = {
  'matrix.json': /"formatVersion":\s*\d+,\s*"plugins":/,
  'matrix.md': /plugport is the bundle built for the client/,
  'matrix.html': /: tested targets<\/title>/,
  'badge.svg': /aria-label="plugport: /,
};

export const CONFORMANCE_REPORTS: ReportSigns = {
  'conformance.json': /"formatVersion":\s*\d+,\s*"rules":/,
  'conformance.md': /through plugport|^No client was tested/,
};

/** Fails before a long run, rather than after it. */
export function assertWritable({ out, readme }: ReportOptions, reports: ReportSigns): void {
  if (readme !== undefined) findBlock(readme);
  if (out === undefined) return;
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new PlugportError('output-refused', `The output folder ${out} is a file.`, { path: out });
  }
  for (const [name, sign] of Object.entries(reports)) {
    const path = join(out, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || (stats.isFile() && (stats.size === 0 || sign.test(readFileSync(path, 'utf8'))))) continue;
    const hint = 'Move it, or give --out another folder.';
    throw new PlugportError('output-refused', `A report would replace ${path}, which plugport did not write.`, {
      path,
      hint,
    });
  }
}

/** Writes the files beside whatever the folder holds, and gives their paths. */
export function writeReports(
  { out, readme }: ReportOptions,
  contents: Record<string, string>,
  markdown: string,
): string[] {
  const written: string[] = [];
  if (out !== undefined) {
    makeFolder(out);
    markAsOutput(out, contents);
    for (const [name, text] of Object.entries(contents)) {
      writeAtomically(join(out, name), text);
      written.push(join(out, name));
    }
  }
  if (readme !== undefined) refreshBlock(readme, markdown);
  return [...written, ...(readme === undefined ? [] : [readme])].map(displayPath);
}

/** Marked, a folder never ships, so a report does not change the digest that it is about. One in other use is left as it is. */
function markAsOutput(out: string, contents: Record<string, string>): void {
  const marker = join(out, OUTPUT_MARKER);
  const earlier = existsSync(marker) ? readFileSync(marker, 'utf8') : '';
  const { files = [], isFromLaterRelease } = readOutputRecord(textFile(earlier));
  if (isFromLaterRelease || (readdirSync(out).length > 0 && !earlier.includes('"plugport test"'))) return;
  const sums = Object.entries(contents).map(([name, text]) => [name, sha256(textFile(text))] as const);
  writeAtomically(marker, outputRecordFile('test', new Map([...files, ...sums])).read());
}

export function writeMatrix(options: ReportOptions, matrix: Matrix): string[] {
  const markdown = renderMarkdown(matrix);
  const contents = {
    'matrix.json': formatJson(matrix),
    'matrix.md': markdown,
    'matrix.html': renderHtml(matrix),
    'badge.svg': renderBadge(matrix),
  };
  return writeReports(options, contents, markdown);
}
