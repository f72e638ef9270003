import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PlugportError } from '../diagnostics/error.js';
import { OUTPUT_MARKER } from '../model/settings.js';
import { displayPath } from '../text/display-path.js';
import { formatJson } from '../text/json.js';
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

/** Fails before a long run, rather than after it. */
export function assertWritable({ out, readme }: ReportOptions): void {
  if (readme !== undefined) findBlock(readme);
  if (out !== undefined && statSync(out, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new PlugportError('output-refused', `The output folder ${out} is a file.`, { path: out });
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
    mkdirSync(out, { recursive: true });
    // Marked, the folder never ships, so a report does not change the digest that it is about.
    if (readdirSync(out).length === 0)
      writeFileSync(join(out, OUTPUT_MARKER), formatJson({ formatVersion: 1, writtenBy: 'plugport test' }));
    for (const [name, text] of Object.entries(contents)) {
      writeFileSync(join(out, name), text);
      written.push(join(out, name));
    }
  }
  if (readme !== undefined) refreshBlock(readme, markdown);
  return [...written, ...(readme === undefined ? [] : [readme])].map(displayPath);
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
