import { requirePackage } from '../../base/require-package.js';
import { escapeRegExp } from '../../base/text/words.js';

export type Quote = '' | '"' | "'";

/** Shell text that is written piece by piece. It reads each piece once, and so knows which quote is open at its end. */
export class ShellText {
  text = '';
  openQuote: Quote = '';
  /** `$(` starts afresh, even inside double quotes. */
  readonly #outerQuotes: Quote[] = [];
  #previous = '';
  #isEscaped = false;

  append(text: string): this {
    for (const character of text) {
      this.#read(character);
      this.#previous = character;
    }
    this.text += text;
    return this;
  }

  /** Appends text that must stand outside any quotes. */
  appendUnquoted(text: string): this {
    return this.append(this.openQuote + text + this.openQuote);
  }

  /** Appends a variable so that the shell takes its value as text, whatever it holds. */
  appendVariable(name: string): this {
    return this.openQuote === '"' ? this.append(`\${${name}}`) : this.appendUnquoted(`"\${${name}}"`);
  }

  #read(character: string): void {
    const quote = this.openQuote;
    if (this.#isEscaped) this.#isEscaped = false;
    else if (quote === "'") this.openQuote = character === "'" ? '' : quote;
    else if (character === '\\') this.#isEscaped = true;
    else if (character === '(' && (quote === '' || this.#previous === '$')) {
      this.#outerQuotes.push(quote);
      this.openQuote = '';
    } else if (character === ')' && quote === '') this.openQuote = this.#outerQuotes.pop() ?? '';
    else if (character === '"') this.openQuote = quote === '' ? '"' : '';
    else if (character === "'" && quote === '') this.openQuote = "'";
  }
}

/** The quote that is open at the end of a stretch of shell text. */
export const openQuote = (text: string): Quote => new ShellText().append(text).openQuote;

/** Puts double quotes around each bare path that starts with one of the placeholders or variables. */
export function quotePaths(command: string, folders: readonly string[]): string {
  if (folders.length === 0) return command;
  const starts = folders.map((folder) => escapeRegExp(folder) + (folder.endsWith('}') ? '' : '\\b'));
  // The whole path, since PowerShell starts a new argument after a closing quote.
  const path = new RegExp(`(?<!\\\\)(?:${starts.join('|')})(?:[\\w./@+-]|\\$\\{(?:/|pathSeparator)\\})*`, 'g');
  // In a here-document, quotes would be text.
  const hereDocument = /(?<!<)<<(?!<)/.exec(command)?.index ?? command.length;
  const before = new ShellText();
  return command.replace(path, (found, offset) => {
    before.append(command.slice(before.text.length, offset));
    return before.openQuote || offset > hereDocument ? found : `"${found}"`;
  });
}

/** The words of each command in shell text, with every variable written as `${NAME}`. None if it cannot be read. */
export function simpleCommands(text: string): string[][] {
  const { parse } = requirePackage<typeof import('shell-quote')>('shell-quote');
  const commands: string[][] = [[]];
  try {
    let isRedirection = false;
    for (const entry of parse(
      text.replace(/\\?\n/g, (end) => (end === '\n' ? ';' : ' ')),
      (name) => `\${${name}}`,
    )) {
      const operator = typeof entry === 'object' && 'op' in entry && entry.op !== 'glob' ? entry.op : undefined;
      if (typeof entry === 'string' && !isRedirection) commands.at(-1)?.push(entry);
      isRedirection = /[<>]/.test(operator ?? '');
      if (operator && !isRedirection) commands.push([]);
    }
  } catch {
    return [];
  }
  return commands.filter((words) => words.length > 0);
}
