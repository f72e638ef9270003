import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { displayPath } from '../../../base/text/display-path.js';
import { lineBreakOf } from '../../../base/text/frontmatter.js';
import { formatJson, mapValues } from '../../../base/text/json.js';
import { MATRIX_BLOCK } from '../../../base/tree/digest.js';
import { type Files, type PluginFile, textFile, textOf } from '../../../base/tree/file.js';
import { makeFolder } from '../../../emit/output/files.js';
import { addReports, assertRoomForReports } from '../../../emit/output/output-folder.js';
import { writeAtomically } from '../../../install/safe-write.js';
import type { Diagnostic } from '../../../model/diagnostics/diagnostic.js';
import { PlugportError } from '../../../model/diagnostics/error.js';
import { TRANSCRIPT_FOLDER } from '../../scenario/transcripts.js';
import type { Matrix } from '../file.js';
import { renderBadge } from './badge.js';
import { renderHtml } from './html.js';
import { JUNIT_SIGNATURE, renderJunit } from './junit.js';
import { renderMarkdown } from './markdown.js';

export interface ReportOptions {
  /** The folder for the report files. */
  out?: string;
  /** A Markdown file whose marked block is refreshed. */
  readme?: string;
  /** A file for the results as JUnit XML. */
  junit?: string;
}

export interface WrittenReports {
  /** From the working folder. */
  files: string[];
  /** What became of the files that were there. */
  notes: Diagnostic[];
}

const RENDERERS = {
  'matrix.json': formatJson,
  'matrix.md': renderMarkdown,
  'matrix.html': renderHtml,
  'badge.svg': renderBadge,
};

/** What tells each report, as any release has written it, from a user's file of the same name. */
const SIGNATURES: Record<string, RegExp> = {
  'matrix.json': /^\s*\{\s*"formatVersion":\s*1,\s*"plugins":/,
  'matrix.md': /^Native is the untouched portable package; /m,
  'matrix.html': /: tested targets<\/title>/,
  'badge.svg': /^<svg [^>]* aria-label="plugport: /,
  'conformance.json': /^\s*\{\s*"formatVersion":\s*1,\s*"rules":/,
  'conformance.md': /^(?:Clients that keep all \d+ required rules|No client was tested\.)/,
};

const isReport = (name: string, file: PluginFile) => SIGNATURES[name]?.test(textOf(file) ?? '') === true;

/** Fails before a long run, rather than after it. */
export function assertWritable({ out, readme, junit }: ReportOptions, names = Object.keys(RENDERERS)): void {
  if (junit !== undefined) assertReplaceable(junit);
  if (readme !== undefined) findBlock(readme);
  if (out === undefined) return;
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new PlugportError('output-refused', `The output folder ${out} is a file.`, { path: out });
  }
  assertRoomForReports(out, names, isReport);
}

/** Writes the files beside whatever the folder holds, and `markdown` into the README. */
export async function writeReports(
  { out, readme }: ReportOptions,
  contents: Record<string, string>,
  markdown: string,
  transcripts?: Files,
): Promise<WrittenReports> {
  const reports = new Map(Object.entries(contents).map(([name, text]) => [name, textFile(text)]));
  const all = new Map([...reports, ...(transcripts ?? [])]);
  const notes = out === undefined ? [] : await addReports(out, all, isReport, transcripts && TRANSCRIPT_FOLDER);
  const written = out === undefined ? [] : [...reports.keys()].map((name) => join(out, name));
  if (readme !== undefined) refreshBlock(readme, markdown);
  return { files: [...written, ...(readme === undefined ? [] : [readme])].map(displayPath), notes };
}

/** `transcripts` replace those of earlier runs. A merge has none, and leaves them. */
export async function writeMatrix(
  options: ReportOptions,
  matrix: Matrix,
  transcripts?: Files,
): Promise<WrittenReports> {
  if (matrix.plugins.length === 0) return { files: [], notes: [] };
  const contents = mapValues(RENDERERS, (render) => render(matrix));
  return writeReports(options, contents, renderMarkdown(matrix), transcripts);
}

/** Gives the file's path from the working folder. */
export function writeJunit(file: string, matrix: Matrix, errors: readonly Diagnostic[]): string {
  assertReplaceable(file);
  makeFolder(dirname(file));
  writeAtomically(file, renderJunit(matrix, errors));
  return displayPath(file);
}

function assertReplaceable(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && (stats.size === 0 || JUNIT_SIGNATURE.test(startOf(path))))) return;
  throw new PlugportError('output-refused', `${path} is in the way, and plugport did not write it.`, {
    path,
    hint: 'Move it, or give --junit another file.',
  });
}

const startOf = (path: string) => readFileSync(path).subarray(0, 200).toString();

/** Where the marked block's content lies. Bytes are read as they are, so all outside it survives. */
function findBlock(file: string): { bytes: Buffer; start: number; end: number } {
  if (statSync(file).isDirectory())
    throw new PlugportError('usage', `${file} is a folder.`, { hint: 'Give --readme a Markdown file.' });
  const bytes = readFileSync(file);
  const opening = bytes.indexOf(MATRIX_BLOCK.start);
  const end = bytes.indexOf(MATRIX_BLOCK.end, opening);
  if (opening < 0 || end < 0)
    throw new PlugportError('readme-block-missing', `${file} has no place marked for the matrix.`, { path: file });
  return { bytes, start: opening + MATRIX_BLOCK.start.length, end };
}

function refreshBlock(file: string, markdown: string): void {
  const { bytes, start, end } = findBlock(file);
  const block = `\n\n${markdown.trim()}\n\n`.replaceAll('\n', lineBreakOf(bytes.toString()));
  writeAtomically(file, Buffer.concat([bytes.subarray(0, start), Buffer.from(block), bytes.subarray(end)]));
}
