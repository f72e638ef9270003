import { homedir } from 'node:os';
import { resolve, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Colors } from 'picocolors/types.js';
import { requirePackage } from '../../base/require-package.js';
import { printable } from '../../base/text/printable.js';
import { escapeRegExp } from '../../base/text/words.js';
import { isTerminal, toStderr } from './streams.js';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Whether a line of progress can be drawn over. */
export const isLive = isTerminal('stderr') && TERM !== 'dumb';

// Coloured text goes to both streams, so a redirect of either turns it off.
const hasColor = !NO_COLOR && (FORCE_COLOR ? !/^(?:0|false)$/.test(FORCE_COLOR) : isLive && isTerminal('stdout'));

/** Loading the library sets up the standard output's stream, which plain text can do without. */
export const color: Pick<Colors, 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan'> = hasColor
  ? requirePackage<typeof import('picocolors')>('picocolors').createColors(true)
  : { bold: String, dim: String, red: String, green: String, yellow: String, cyan: String };

/** Set once for a run, from its command line. */
export const output = { verbose: false, labels: new Map<string, string>() };

/** The same JSON value, with the characters that a terminal would act on escaped. */
export function terminalJson(value: unknown): string {
  return JSON.stringify(value, null, 2).split('\n').map(printable).join('\n');
}

/** Aligns rows under a dim header. Cells must be printable already. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const width = (cell = '') => stripVTControlCharacters(cell).length;
  const widths = header.map((title, column) =>
    rows.reduce((widest, row) => Math.max(widest, width(row[column])), title.length),
  );
  const line = (cells: readonly string[]) =>
    cells
      .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - width(cell)))
      .join('  ')
      .trimEnd();
  return [color.dim(line(header)), ...rows.map(line)].join('\n');
}

/** Joins the blocks that have something to say, with a blank line between them. */
export function blocks(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

export function mark(ok: boolean): string {
  return ok ? color.green('✓') : color.red('✗');
}

/** A report's path for a person, who would rather read `/tmp/x` than `../../../tmp/x`. */
export function shownPath(path: string): string {
  return printable(path.startsWith('../../') ? resolve(path) : path);
}

export function showProgress(message: string): void {
  toStderr(`${color.dim(printable(message))}\n`);
}

export const canAsk = () => isTerminal('stderr') && process.stdin.isTTY;

export async function confirm(message: string): Promise<boolean> {
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message, initialValue: false, output: process.stderr })) === true;
}

/** Empty when the user cancels. */
export async function askSecretly(message: string): Promise<string> {
  const prompts = await import('@clack/prompts');
  const answer = await prompts.password({ message, output: process.stderr });
  return typeof answer === 'string' ? answer : '';
}

/** A text with the home folder as `~`, safe for the terminal. */
export function homely(text: string): string {
  const home = homedir();
  return printable(
    home.length > 1 ? text.replace(new RegExp(`(?<=^|\\s)${escapeRegExp(home + sep)}`, 'g'), `~${sep}`) : text,
  );
}
