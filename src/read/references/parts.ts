import { groupBy, unique, uniqueBy } from '../../base/lists.js';
import { escapeRegExp } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { AgentRole, NamedKind } from '../../model/contract/names.js';
import { partKey } from '../../model/ledger.js';
import type { Plugin } from '../../model/plugin.js';
import { neutralParts } from '../parts/read.js';
import type { Finder, NamedPart, NameInText, Passage } from './passage.js';

const NAME = '\\w(?:[\\w-]|[:.](?=\\w)){0,200}';
const ENDS = '(?![\\w/=-]|[:.]\\w)';
const TYPED = new RegExp(`(?<![^\\s\`("'*])([/$])(${NAME})${ENDS}`, 'g');
const KIND_WORD = /(?:(?<![`*])[`*]+)? (?:sub-?)?(agent|skill|command)\b/g;

/** Finds where a text names a skill, command or agent of its plugin, or a client's built-in agent. */
export function partFinder(plugin: Plugin, pluginNames: readonly string[], adapters: readonly Adapter[]): Finder {
  const lookUp = partLookup(plugin, adapters);
  const anyPlugin = pluginNames.map(escapeRegExp).join('|');
  const qualifier = new RegExp(`^(?:${anyPlugin}):`);
  const find = (name: string, kinds: readonly NamedKind[]) => {
    const unqualified = lookUp(name.replace(qualifier, ''), kinds);
    return unqualified.length > 0 ? unqualified : lookUp(name, kinds);
  };
  const qualified = new RegExp(`(?<![\\w/$.:@-])(?:${anyPlugin}):${NAME}${ENDS}`, 'g');

  const keys = unique(adapters.flatMap(({ names }) => names?.tools?.agent?.args?.agent ?? []));
  const argument = new RegExp(
    `\\b(${keys.map(escapeRegExp).join('|') || '(?!)'})([\`"'*]{0,3} ?[:=] ?[\`"'*]{0,3})(${NAME})${ENDS}`,
    'g',
  );
  const roles = new Map(
    adapters.flatMap(({ names }) =>
      Object.entries(names?.agents ?? {}).map(([role, name]) => [name, role as AgentRole]),
    ),
  );

  const asArguments: Finder = (passage) =>
    passage.matches(argument).flatMap(({ 1: key = '', 2: gap = '', 3: written = '', index }): NameInText[] => {
      const [parts, role] = [find(written, ['agent']), roles.get(written)];
      const meaning =
        parts.length > 0 ? ({ is: 'part', form: 'called', parts } as const) : role && ({ is: 'agent', role } as const);
      const value = meaning && { ...meaning, written, offset: index + key.length + gap.length };
      return value ? [{ is: 'agent-argument', written: key, offset: index }, value] : [];
    });

  const asCalled: Finder = (passage) =>
    passage.matches(qualified).flatMap(({ 0: written, index: offset }) => {
      const isAgent =
        /^[`*]* (?:\w+ )?(?:sub-?)?agent/.test(passage.after(offset + written.length)) ||
        /\b(?:[Dd]ispatch|[Ss]pawn|agent)\w*\W+(?:the\W+)?$/.test(passage.before(offset));
      const parts = find(written, isAgent ? ['agent', 'skill', 'command'] : ['skill', 'command', 'agent']);
      return parts.length > 0 ? [{ is: 'part', form: 'called', parts, written, offset }] : [];
    });

  const asTyped: Finder = (passage) => {
    const found = passage.matches(TYPED).flatMap(({ 0: written, 1: sign, 2: name = '', index: offset }) => {
      const parts = find(name, sign === '$' ? ['skill'] : ['skill', 'command']);
      return parts.length > 0 ? [{ is: 'part', form: 'typed', parts, written, offset } as const] : [];
    });
    const sure = new Set(found.filter((name) => isSurelyTyped(passage, name)).map(({ written }) => written));
    return found.filter(
      ({ written, offset }) =>
        written.includes(':') || (sure.has(written) && !isPathOrVariable(passage, written, offset)),
    );
  };

  const inProse: Finder = (passage) =>
    passage.matches(KIND_WORD).flatMap(({ 0: ending, 1: kind, index }) => {
      const written = /(?<![^\s`*(])[\w-]+$/.exec(passage.before(index).slice(-70))?.[0] ?? '';
      const parts = written.includes('-') || !ending.startsWith(' ') ? lookUp(written, [kind as NamedKind]) : [];
      return parts.length > 0 ? [{ is: 'part', form: 'plain', parts, written, offset: index - written.length }] : [];
    });

  return (passage) => [asArguments, asCalled, asTyped, inProse].flatMap((finder) => finder(passage));
}

/** `/status` is as likely a URL's path or the client's own command, and `$name` a variable. */
function isSurelyTyped(passage: Passage, { written, offset }: { written: string; offset: number }): boolean {
  if (written.includes('-')) return true;
  const isNamedSo = /^[`*]* (?:slash )?(?:command|skill)\b/.test(passage.after(offset + written.length));
  return (
    isNamedSo ||
    (written.startsWith('/') &&
      /\b(?:run|runs|running|use|invoke|invokes|type|types) [`*"]*$/i.test(passage.before(offset)))
  );
}

function isPathOrVariable(passage: Passage, written: string, offset: number): boolean {
  const before = passage.before(offset);
  if (written.startsWith('$')) return passage.isInBlock(offset);
  const near = `${before.slice(-20)} ${passage.after(offset + written.length).slice(0, 30)}`;
  if (/(?<![<[])\b(?:path|route|endpoint|URL)\b/.test(near) && !/\b(?:run|use) `?$/i.test(before)) return true;
  return /\b(?:GET|POST|PUT|PATCH|DELETE|cd) `?$|\]\($/.test(before) || passage.settingAt(offset) === 'other-block';
}

/** The parts that have a name, in the order of `kinds`. */
function partLookup(plugin: Plugin, adapters: readonly Adapter[]) {
  const { commands, agents } = neutralParts(plugin, adapters);
  const known = [
    ...plugin.skills.map(({ name }) => ({ kind: 'skill' as const, name, alias: name })),
    ...[...commands, ...agents].flatMap(({ kind, name, ownName = name }) =>
      [name, ownName].map((alias) => ({ kind, name, alias })),
    ),
  ];
  const byAlias = groupBy(known, ({ alias }) => alias);
  return (alias: string, kinds: readonly NamedKind[]): NamedPart[] => {
    const found = kinds.flatMap((wanted) => byAlias.get(alias)?.filter(({ kind }) => kind === wanted) ?? []);
    return uniqueBy(found, partKey).map(({ kind, name }) => ({ kind, name }));
  };
}
