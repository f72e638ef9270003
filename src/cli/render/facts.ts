// The same fact often holds for several targets and parts, in words that differ only in their names. It is said once.

import { groupBy, unique } from '../../base/lists.js';
import { count, escapeRegExp, quote, sample, sentenceList } from '../../base/text/words.js';
import type { Diagnostic } from '../../model/diagnostics/diagnostic.js';
import { output } from './terminal.js';

/** One thing that is said of one part in one target. */
export interface Statement {
  target: string;
  name: string;
  text: string;
  /** Statements are one fact only if this is the same too. */
  topic: string;
}

export interface SharedFact<T> {
  first: T;
  members: T[];
  targets: string[];
  names: string[];
  text: string;
}

export const firstSentence = (text: string) => /^.*?\.(?= [A-Z]|$)/s.exec(text)?.[0] ?? text;

const wholeWord = (word: string) => new RegExp(`(?<![\\w-])${escapeRegExp(word)}(?![\\w-])`, 'g');

function forAnyClient(text: string, target: string): string {
  const label = output.labels.get(target);
  if (!label) return text;
  const general = text.replace(wholeWord(label), 'the client').replaceAll(`overrides.${target}`, 'overrides.<target>');
  return general.replace(/(?<=^|\. )(?:the|A conforming) client/g, 'The client');
}

/** Only where it stands as a name, since a part may be called "help". */
const forAnyPart = (text: string, name: string) =>
  name ? text.replace(new RegExp(`(?<=["/:$]|/skill )${escapeRegExp(name)}(?![\\w:-])`, 'g'), '<name>') : text;

/** Each fact holds for every one of its names in every one of its targets. */
export function factsAmong<T extends Statement>(statements: readonly T[]): SharedFact<T>[] {
  const byWords = groupBy(
    statements,
    ({ topic, text, target, name }) => `${topic} ${forAnyPart(forAnyClient(text, target), name)}`,
  );
  return [...byWords.values()].flatMap((group) => {
    const perTarget = [...groupBy(group, ({ target }) => target).values()];
    const byNames = groupBy(perTarget, (each) => JSON.stringify(each.map(({ name }) => name)));
    return [...byNames.values()].map((same) => {
      const [[first]] = same;
      const [targets, names] = [same.map(([{ target }]) => target), unique(same[0].map(({ name }) => name))];
      const text = targets.length > 1 ? forAnyClient(first.text, first.target) : first.text;
      const isSameText = same[0].every((each) => each.text === first.text);
      return { first, members: same.flat(), targets, names, text: isSameText ? text : forAnyPart(text, first.name) };
    });
  });
}

export const partsText = (kind: string, names: readonly string[], shown = (name: string) => name) =>
  names.length === 1
    ? `${kind} ${shown(names[0] as string)}`
    : `${count(names.length, kind)} (${sample(names.map(shown))})`;

/** Findings about several targets or parts as one, in the place of the first. `--verbose` keeps them apart. */
export function mergedDiagnostics(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  if (output.verbose) return [...diagnostics];
  const statements = diagnostics.flatMap((found) => {
    const { code, severity, target, part, message, path, line } = found;
    if (!target) return [];
    if (!part)
      return { found, target, name: '', text: message, whole: message, topic: `${severity} ${code} ${path}:${line}` };
    const [, verdict = '', reason = ''] =
      /^ ([^.]*)\. (.*)/s.exec(message.slice(message.indexOf(quote(part.name)) + quote(part.name).length)) ?? [];
    return {
      found,
      target,
      name: part.name,
      text: firstSentence(reason),
      whole: reason,
      topic: `${verdict}: ${part.kind}`,
    };
  });
  const merged = new Map(factsAmong(statements).map((fact) => [fact.first.found, asDiagnostic(fact)]));
  return diagnostics.flatMap((found) => (found.target ? (merged.get(found) ?? []) : found));
}

function asDiagnostic(fact: SharedFact<Statement & { found: Diagnostic; whole: string }>): Diagnostic {
  const { first, members, targets, names } = fact;
  const { found, target, topic } = first;
  if (members.length === 1) return found;
  // What follows the first sentence is left out only where it differs.
  const [whole, other] = factsAmong(members.map((member) => ({ ...member, text: member.whole })));
  const { text } = other ? fact : (whole ?? fact);
  const hint = targets.length > 1 ? forAnyClient(found.hint, target) : found.hint;
  const where = `For ${sentenceList(targets)}`;
  if (!found.part) {
    const said = text.replace(/^In the client, (.)/, (_, letter) => letter.toUpperCase());
    return { ...found, hint, message: `${where}: ${said}` };
  }
  const verdict = topic.slice(0, topic.indexOf(':'));
  const plural = names.length > 1 ? verdict.replace(/^is/, 'are').replace('needs its', 'need their') : verdict;
  return { ...found, hint, message: `${where}, ${partsText(found.part.kind, names, quote)} ${plural}. ${text}` };
}
