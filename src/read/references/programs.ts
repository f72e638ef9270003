import { escapeRegExp } from '../../base/text/words.js';
import { filesUnder } from '../../base/tree/file.js';
import type { Plugin } from '../../model/plugin.js';
import type { Finder, Passage } from './passage.js';

export const BIN_FOLDER = 'bin';

/** What may stand before the program of a shell command. */
const COMMAND_START =
  /(?:^\s*(?:\$ )?|`|(?:[|;]|&&|\$\()\s*)(?:(?:if|then|else|do|while|!|exec|env|time|xargs|which|command -v|\w+=\S*) +)*$/;

/** Finds where a program of the plugin's `bin/` is run by its bare name. */
export function programFinder({ files }: Plugin): Finder {
  const names = [...filesUnder(files, BIN_FOLDER)].filter(
    ([name, file]) => /^\w[\w.-]*$/.test(name) && file.executable,
  );
  if (names.length === 0) return () => [];
  const pattern = new RegExp(
    `(?<![\\w./-])(?:${names.map(([name]) => escapeRegExp(name)).join('|')})(?![\\w/=:(-]|\\.\\w)`,
    'g',
  );
  return (passage) =>
    passage
      .matches(pattern)
      .filter(({ 0: name, index }) => isRun(passage, name, index))
      .map(({ 0: written, index: offset }) => ({ is: 'program', written, offset }));
}

function isRun(passage: Passage, name: string, offset: number): boolean {
  const [setting, before, after] = [
    passage.settingAt(offset),
    passage.before(offset),
    passage.after(offset + name.length),
  ];
  const isToldToRun = /\b(?:run|runs|running|execute|call|use|using|with) `?$/i.test(before);
  if (setting === 'shell-block') return COMMAND_START.test(before) && !/^\s*#/.test(before);
  // Alone in backticks, it may be anything else of that name, such as the plugin.
  if (setting === 'inline-code')
    return (
      COMMAND_START.test(before) &&
      (!/`$/.test(before) ||
        !/^`/.test(after) ||
        /!`$/.test(before) ||
        (isToldToRun && !/^` (?:skill|agent|plugin|server)/.test(after)))
    );
  return setting === 'prose' && (/^ --?\w/.test(after) || (/\b(?:run|execute) $/i.test(before) && /[\W_]/.test(name)));
}
