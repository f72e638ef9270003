import { quote, sentenceList } from '../base/text/words.js';
import { PlugportError } from '../model/diagnostics/error.js';

/** What stood on the command line for each flag, by its name. */
export type GivenFlags = Readonly<Record<string, string[] | undefined>>;

/** One option of a command: how it is written and explained, and the value that the command gets. */
export interface Flag<Value = unknown> {
  /** By syntax, such as `--out <dir>`. */
  help: Record<string, string>;
  read(given: GivenFlags): Value;
}

export const flagName = (syntax: string) => syntax.slice(2).replace(/ .*/, '');

export function toggle(syntax: string, help: string): Flag<boolean> {
  return { help: { [syntax]: help }, read: (given) => flagName(syntax) in given };
}

/** Two toggles for one option, which is missing when neither is given. */
export function onOrOff(on: [string, string], off: [string, string]): Flag<boolean | undefined> {
  const read = (given: GivenFlags) => {
    const [isOn, isOff] = [on, off].map(([syntax]) => flagName(syntax) in given);
    if (isOn && isOff) refuse(on[0], `does not go with ${off[0]}`);
    return isOn || (isOff ? false : undefined);
  };
  return { help: Object.fromEntries([on, off]), read };
}

/** A toggle that makes the command do something else, to which only `companions` apply. */
export function mode(syntax: string, help: string, companions: Record<string, Flag>): Flag<boolean> {
  const read = (given: GivenFlags) => {
    if (!(flagName(syntax) in given)) return false;
    const allowed = [syntax, ...Object.keys(helpOf(companions))].map(flagName);
    const stray = Object.keys(given).find((name) => !allowed.includes(name));
    if (stray) throw new PlugportError('usage', `--${stray} does not go with ${syntax}.`, { hint: 'Leave it out.' });
    return true;
  };
  return { help: { [syntax]: help }, read };
}

export function text(syntax: string, help: string): Flag<string | undefined> {
  return valued(syntax, help, (values) => single(syntax, values));
}

/** Comma-separated, or repeated. */
export function list(syntax: string, help: string): Flag<string[] | undefined> {
  return valued(syntax, help, (values) => {
    const items = values.flatMap((value) => value.split(',').map((item) => item.trim())).filter(Boolean);
    return items.length > 0 ? items : refuse(syntax, 'needs a value');
  });
}

export function choice<const T extends string>(syntax: string, choices: readonly T[], help: string) {
  return valued(syntax, help, (values) => {
    const value = single(syntax, values) as T;
    return choices.includes(value)
      ? value
      : refuse(syntax, `takes ${sentenceList(choices, 'or')}, not ${quote(value)}`);
  });
}

export function amount(syntax: string, help: string): Flag<number | undefined> {
  return valued(syntax, help, (values) => {
    const value = single(syntax, values);
    if (/^[1-9]\d{0,3}$/.test(value)) return Number(value);
    return refuse(syntax, `takes a whole number from 1 to 9999, not ${quote(value)}`);
  });
}

export function repeated(syntax: string, help: string): Flag<string[] | undefined> {
  return valued(syntax, help, (values) => values);
}

/** Several flags as one option, which holds those that were given. */
export function group<Value>(flags: Record<string, Flag<Value | undefined>>): Flag<Record<string, Value>> {
  return { help: helpOf(flags), read: (given) => valuesOf(flags, given) };
}

export function helpOf(flags: Record<string, Flag>): Record<string, string> {
  return Object.assign({}, ...Object.values(flags).map(({ help }) => help));
}

export function valuesOf<Value>(flags: Record<string, Flag<Value | undefined>>, given: GivenFlags) {
  const entries = Object.entries(flags).map(([key, flag]) => [key, flag.read(given)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Record<string, Value>;
}

function valued<Value>(syntax: string, help: string, parse: (values: string[]) => Value): Flag<Value | undefined> {
  const read = ({ [flagName(syntax)]: values }: GivenFlags) => values && parse(values);
  return { help: { [syntax]: help }, read };
}

function single(syntax: string, [value, ...more]: string[]): string {
  if (more.length > 0) refuse(syntax, 'is given more than once');
  return value || refuse(syntax, 'needs a value');
}

function refuse(syntax: string, fault: string): never {
  throw new PlugportError('usage', `--${flagName(syntax)} ${fault}.`);
}
