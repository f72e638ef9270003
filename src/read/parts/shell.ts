import { requirePackage } from '../../base/require-package.js';
import { escapeRegExp } from '../../base/text/words.js';

export type Quote = '' | '"' | "'";

/** The quote that is open at the end of a stretch of shell text. */
export function openQuote(text: string): Quote {
  // `$(` starts afresh, even inside double quotes.
  const outer: Quote[] = [];
  let quote: Quote = '';
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (quote === "'") quote = character === "'" ? '' : quote;
    else if (character === '\\') index++;
    else if (character === '(' && (quote === '' || text[index - 1] === '$')) {
      outer.push(quote);
      quote = '';
    } else if (character === ')' && quote === '') quote = outer.pop() ?? '';
    else if (character === '"') quote = quote === '' ? '"' : '';
    else if (character === "'" && quote === '') quote = "'";
  }
  return quote;
}

/** Appends text that must stand outside any quotes. */
export function appendUnquoted(command: string, text: string): string {
  const quote = openQuote(command);
  return command + quote + text + quote;
}

/** Appends a variable so that the shell takes its value as text, whatever it holds. */
export function appendVariable(command: string, name: string): string {
  return openQuote(command) === '"' ? `${command}\${${name}}` : appendUnquoted(command, `"\${${name}}"`);
}

/** Puts double quotes around each bare path that starts with one of the placeholders or variables. */
export function quotePaths(command: string, folders: readonly string[]): string {
  if (folders.length === 0) return command;
  const starts = folders.map((folder) => escapeRegExp(folder) + (folder.endsWith('}') ? '' : '\\b'));
  // The whole path, since PowerShell starts a new argument after a closing quote.
  const path = new RegExp(`(?<!\\\\)(?:${starts.join('|')})(?:[\\w./@+-]|\\$\\{(?:/|pathSeparator)\\})*`, 'g');
  return command.replace(path, (found, offset) => {
    const before = command.slice(0, offset);
    // In a here-document, quotes would be text.
    return openQuote(before) || /(?<!<)<<(?!<)/.test(before) ? found : `"${found}"`;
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
