import { posix } from 'node:path';
import { unique } from '../base/lists.js';
import { slug, unusedName } from '../base/text/words.js';
import { CONFINED_FOLDER, COULD_NOT_START, type ConfinedStart } from '../model/confinement.js';
import type { Draft } from '../model/contract/draft.js';
import { translated } from '../model/ledger.js';
import { literalsOf, renderTemplate } from '../model/template.js';
import { simpleCommands } from '../read/parts/shell.js';

export const THROUGH_WRAPPER = translated('It starts through the wrapper that confines it.');

export const startScript = (key: string) => `${CONFINED_FOLDER}/${key}.sh`;

/** Beside the bundle, where the plugin sees nothing. */
export const memoFolder = (bundle: string) => posix.join(bundle, '..', '.plugport-memos');

type Defaulted = 'programs' | 'failsWith';

/** Hands a program to the wrapper. Gives the absolute path of the script that the client is to start in its place. */
export function confine(
  { confined, context }: Pick<Draft, 'confined'> & { context: Pick<Draft['context'], 'confinedAt'> },
  start: Omit<ConfinedStart, Defaulted> & Partial<Pick<ConfinedStart, Defaulted>>,
): string {
  const key = unusedName(slug(`${start.kind} ${start.name}`, start.kind), (candidate) => confined.has(candidate));
  confined.set(key, { programs: programsOf(start), failsWith: COULD_NOT_START, ...start });
  return posix.join(context.confinedAt as string, startScript(key));
}

/** Its command, and those of the script that it gives a shell. */
function programsOf({ command, args }: Pick<ConfinedStart, 'command' | 'args'>): string[] {
  const script = literalsOf(args[0] ?? []).join('') === '-c' ? renderTemplate(args[1] ?? []) : '';
  const words = [renderTemplate(command), ...simpleCommands(script).flatMap(([first]) => first ?? [])];
  return unique(words.filter((word) => /^\w[\w.+-]*$/.test(word)));
}
