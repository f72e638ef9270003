import { posix } from 'node:path';
import { mapValues } from '../../base/text/json.js';
import { firstLine } from '../../base/tree/chunks.js';
import type { Files } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import type { StdioServer } from '../../model/server.js';
import { ROOT_PLACEHOLDER } from '../../model/standard.js';
import { pathBelow, renderTemplate } from '../../model/template.js';

/** One command that a server or hook runs. Its text names the plugin's folder as the standard does. */
export interface Invocation {
  words: readonly string[];
  env: Readonly<Record<string, string>>;
  /** Where it starts, if that is in the plugin. */
  cwd?: string;
  files: Files;
}

export function invocationOf({ command, args, env, cwd }: StdioServer, files: Files): Invocation {
  return {
    words: [command, ...args].map((template) => renderTemplate(template)),
    env: mapValues(env, (template) => renderTemplate(template)),
    cwd: cwd ? pathBelow('root', cwd) : '',
    files,
  };
}

/** The path in the plugin that a word names, whether or not anything is there. */
export function pathOf({ cwd }: Pick<Invocation, 'cwd'>, word: string): string | undefined {
  const isRooted = `${word}/`.startsWith(`${ROOT_PLACEHOLDER}/`);
  const [folder, below] = isRooted ? ['', `.${word.slice(ROOT_PLACEHOLDER.length)}`] : [cwd, word];
  return folder === undefined || /^[/~]|\$/.test(below) ? undefined : insidePath(posix.join(folder, below));
}

/** A program's name, without its folder or its ending on Windows. */
export const programName = (word = '') => posix.basename(word).replace(/\.(?:exe|cmd)$/i, '');

/** The words as the system runs them: a script of the plugin comes after the interpreter of its `#!` line. */
export function withInterpreter(invocation: Invocation): readonly string[] {
  const { words, files } = invocation;
  const script = words[0]?.includes('/') ? files.get(pathOf(invocation, words[0]) ?? '') : undefined;
  const line = script && /^#!\s*(?:\S*\/env\s+(?:-S\s*)?)?(\S.*)/.exec(firstLine(script))?.[1];
  return line ? [...line.trim().split(/\s+/), ...words] : words;
}

export interface WrittenFlag {
  name: string;
  value?: string;
  /** As written: one word, or two. */
  words: readonly string[];
}

/** Splits the flags at the start of `words` from the rest. `valued` matches those that take the next word. */
export function leadingFlags(
  words: readonly string[],
  valued: RegExp,
): { flags: WrittenFlag[]; rest: readonly string[] } {
  const flags: WrittenFlag[] = [];
  let rest = words;
  while (rest[0]?.startsWith('-')) {
    const [name = '', inline] = rest[0].split(/=(.*)/s);
    const takesNext = inline === undefined && valued.test(name);
    flags.push({ name, value: takesNext ? rest[1] : inline, words: rest.slice(0, takesNext ? 2 : 1) });
    rest = rest.slice(takesNext ? 2 : 1);
  }
  return { flags, rest };
}
