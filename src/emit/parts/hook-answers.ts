import { posix } from 'node:path';
import { groupBy, unique } from '../../base/lists.js';
import { oncePer } from '../../base/once.js';
import { sentenceList } from '../../base/text/words.js';
import { type Files, textOf } from '../../base/tree/file.js';
import type { AnswerShape, NativeEvent, Verb } from '../../model/contract/hook-format.js';
import { type Change, degraded, translated } from '../../model/ledger.js';

/** What happens instead, in a client that lacks an answer. A denial that is lost is a matter of its own. */
const INSTEAD: Record<Exclude<Verb, 'deny'>, string> = {
  ask: 'where its script would ask the user, it denies',
  allow: 'where its script would approve a call, the usual permissions decide',
  rewrite: "where its script would change a tool's arguments, it denies",
  context: 'context that its script adds does not reach the model',
  halt: 'where its script would end the turn, the turn goes on',
  notice: 'what its script tells the user goes to standard error',
};

const IMPORT = /^[ \t]*(?:from|import|source|\.) [^\n]{1,200}|\b(?:require\(|from )["']\.[^"'\n]{1,200}/gm;
const MODULE_ENDING = /\.(?:[cm]?[jt]s|(?:ba)?sh|py)$/;

/** A script's text, and that of each file of the plugin which it seems to import, since an answer may be built there. */
export function withImports(script: string, files: Files): string {
  const known = textsWithImports(files);
  const text = known.get(script) ?? readWithImports(script, files);
  known.set(script, text);
  return text;
}

/** Every target asks. */
const textsWithImports = oncePer((_: Files) => new Map<string, string>());

function readWithImports(script: string, files: Files): string {
  const modules = groupBy(
    [...files].filter(([path]) => MODULE_ENDING.test(path)),
    ([path]) => posix.basename(path).replace(MODULE_ENDING, ''),
  );
  const texts = [script];
  for (const text of texts) {
    const imports = unique(text.match(IMPORT) ?? []).join(' ');
    for (const name of imports.match(/[\w-]+/g) ?? []) {
      for (const [, file] of modules.get(name) ?? []) texts.push(textOf(file) ?? '');
      modules.delete(name);
    }
  }
  return texts.join('\n');
}

/** The answers of a script that another client does not take. Those that its text has words for degrade the hook. */
export function answerGaps(label: string, script: string, guest: NativeEvent, host: NativeEvent): Change[] {
  const gives = (verb: Verb) => guest.answers?.[verb]?.some((shape) => hasWordsFor(script, shape)) === true;
  const lacking = (Object.keys(INSTEAD) as (keyof typeof INSTEAD)[]).filter(
    (verb) => guest.answers?.[verb] && !takes(host, verb),
  );
  const certain = lacking.filter(gives).map((verb) => INSTEAD[verb]);
  const possible = lacking.filter((verb) => !gives(verb)).map((verb) => INSTEAD[verb]);

  const { fixedArguments } = host;
  if (fixedArguments && guest.answers?.rewrite) {
    const effect = `where its script would change a call's ${sentenceList(fixedArguments, 'or')}, it denies`;
    (gives('rewrite') ? certain : possible).push(effect);
  }
  const unknown = (guest.otherAnswers ?? []).filter((path) => namesKey(script, lastStep(path))).map(lastStep);
  if (unknown.length > 0) certain.push(`its script's ${sentenceList(unknown)} has no effect`);

  const sentence = (effects: string[]) => `In ${label}, ${effects.join('; ')}.`;
  return [
    ...(certain.length > 0 ? [degraded(sentence(certain))] : []),
    ...(possible.length > 0 ? [translated(sentence(possible))] : []),
  ];
}

/** At a stop, the bridge says context as a refusal, and a halt by not refusing. */
function takes({ is, answers = {}, asksUnreliably, contextWaitsFor }: NativeEvent, verb: Verb): boolean {
  if (verb === 'ask' && asksUnreliably) return false;
  if (answers[verb] || (verb === 'context' && contextWaitsFor)) return true;
  return is.endsWith('stop') && (verb === 'halt' || (verb === 'context' && answers.deny !== undefined));
}

const lastStep = (path: string) => path.slice(path.lastIndexOf('.') + 1);

function hasWordsFor(script: string, { marks, value }: AnswerShape): boolean {
  if (!marks) return value.split('.').every((step) => script.includes(step));
  return Object.entries(marks).every(([path, mark]) =>
    typeof mark === 'string'
      ? script.includes(lastStep(path)) && new RegExp(`["']${mark}\\\\?["']`).test(script)
      : new RegExp(`\\b${lastStep(path)}\\W{1,6}${mark}\\b`, 'i').test(script),
  );
}

/** An everyday word such as `env` counts only where it stands as a key. */
function namesKey(script: string, key: string): boolean {
  return /^[a-z]+$/.test(key) ? new RegExp(`["'{]\\s?${key}\\\\?["']?\\s?:`).test(script) : script.includes(key);
}
