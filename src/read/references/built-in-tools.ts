import { groupBy } from '../../base/lists.js';
import { escapeRegExp } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Plugin } from '../../model/plugin.js';
import type { Tool } from '../../model/vocabulary.js';
import type { Finder, NameInText } from './passage.js';

interface NativeTool {
  name: string;
  tool?: Tool;
  client: Adapter;
}

/** Such a name is also a word, as `Read` is. */
const WORD = /^[A-Z]?[a-z]+$|^[A-Z]+$/;
/** Such a name may as well be a tool of an MCP server or of a model's API. */
const COMMON = /^[a-z]+$|^(?:read|write|create|list|web|grep|search|file|apply|notebook)_/;
/** Such a name may as well be a method or a type. */
const IDENTIFIER = /(?:Search|Create|Update|Get|Delete|Stop|Output|Command)$/;

const LIST_STEP = '[`*]*(?:,? (?:and|or) |, |/)[`*]*';
const OTHERS_BEFORE = `(?:[A-Z]\\w+${LIST_STEP}){0,6}`;
const THEN_TOOL = `(?:${LIST_STEP}[A-Z]\\w+){0,6}[\`*]* tools?\\b`;
const CALLED_TOOL = new RegExp(`^(?:${THEN_TOOL}|\` calls?\\b)`);
/** "Read tool output with care" names no tool, and "the Read tool" does. */
const INTRODUCED = new RegExp(
  `(?:\\b(?:[Tt]he|[Uu]se|[Uu]sing|via|with|native|built-in|your) \\**${OTHERS_BEFORE}|\`)$`,
);
const USED = new RegExp(
  `\\b(?:[Uu]se|[Uu]sing|[Cc]alls?|[Cc]reate|[Pp]refer|via|with|never|NEVER|tool) [(\`*]*${OTHERS_BEFORE}$`,
);
const FORBIDDEN = new RegExp(`(?:\\b(?:not|NOT|[Nn]ever|NEVER)|n't) (?:use |call )?(?:the )?[\`*]*${OTHERS_BEFORE}$`);

/** Finds the names of clients' own tools. */
export function builtInToolFinder(plugin: Plugin, adapters: readonly Adapter[]): Finder {
  const byName = groupBy(adapters.flatMap(toolsOf), ({ name }) => name);
  if (byName.size === 0) return () => [];
  const names = [...byName.keys()].map((name) => escapeRegExp(name) + (WORD.test(name) ? `(?=${THEN_TOOL}|\`)` : ''));
  const pattern = new RegExp(`\\b(?:${names.join('|')})\\b(?!-\\w|\\.\\w|/[a-z])`, 'g');

  /** `doubtful` counts only on a line that surely names a tool. */
  const judge = (name: string, before: string, after: string, isInDialect: boolean) => {
    if (/(?:[.:@$-]|\b[a-z]+\/|[^\w`]\/)$/.test(before)) return undefined;
    const isCode = before.endsWith('`') && after.startsWith('`');
    const isCalledTool = CALLED_TOOL.test(after);
    if (COMMON.test(name)) {
      if (!isCode) return undefined;
      if (isInDialect) return isCalledTool || !WORD.test(name) ? 'sure' : 'doubtful';
      return isCalledTool && plugin.servers.length === 0 ? 'sure' : undefined;
    }
    const isSure = WORD.test(name)
      ? isCalledTool && INTRODUCED.test(before)
      : isInDialect || isCalledTool || !IDENTIFIER.test(name) || USED.test(before);
    return isSure ? 'sure' : isCode ? 'doubtful' : undefined;
  };

  return (passage) => {
    const { text, is, dialect, subject = '' } = passage.source;
    const found = passage.matches(pattern).flatMap(({ 0: written, index: offset }) => {
      const owners = (byName.get(written) ?? []).filter(
        ({ client }) => !client.names?.isAmbiguous || client.id === dialect,
      );
      if (owners.length === 0) return [];
      const [before, after] = [passage.before(offset), passage.after(offset + written.length)];
      const verdict = judge(
        written,
        before,
        after,
        owners.some(({ client }) => client.id === dialect),
      );
      if (!verdict || passage.isInBlock(offset)) return [];
      return [{ written, offset, owners, before, after, verdict, line: offset - before.length }];
    });
    const sureLines = new Set(found.flatMap(({ verdict, line }) => (verdict === 'sure' ? [line] : [])));
    // Where the author says whose tool it is, the text is right in every client.
    const described =
      is === 'attachment' && found.length > 0
        ? adapters.filter(({ label }) => subject.includes(label) || text.includes(label))
        : [];

    return found.flatMap(({ written, offset, owners, before, after, line }): NameInText[] => {
      const isAttributed = owners.some(
        ({ client }) => described.includes(client) || (before + after).includes(client.label),
      );
      if (!sureLines.has(line) || isAttributed) return [];
      const quoted = owners.some(({ client }) => subject.includes(client.label));
      return [{ is: 'tool', tool: owners.at(-1)?.tool, forbidden: FORBIDDEN.test(before), written, offset, quoted }];
    });
  };
}

function toolsOf(client: Adapter): NativeTool[] {
  const { tools = {}, otherTools = [] } = client.names ?? {};
  return [
    ...Object.entries(tools).flatMap(([tool, { names }]) =>
      names.map((name) => ({ name, tool: tool as Tool, client })),
    ),
    ...otherTools.map((name) => ({ name, client })),
  ];
}
