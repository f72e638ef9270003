import { escapeRegExp } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Plugin } from '../../model/plugin.js';
import { serverNameIn } from '../parts/tools.js';
import type { Finder, NameInText, Passage } from './passage.js';

const MARKED = /^mcp_/;

/** A server that a plugin or an account brings has a name of that kind in one client only. */
const FOREIGN = /(?<![\w-])(mcp__)(plugin_|claude_ai_)?[\w-]{1,80}?__(?:[\w-]*[^\W_]|\*)(?![\w<{$])/g;

/** Finds the names of MCP tools, in the spelling of any client. */
export function mcpToolFinder(plugin: Plugin, pluginNames: readonly string[], adapters: readonly Adapter[]): Finder {
  const namings = adapters.flatMap(({ names, dialect }) => [names?.mcp, dialect?.formats?.agent?.tools.mcp]);
  const starts = new Map<string, { server: string; separator: string }>();
  for (const naming of namings) {
    if (!naming?.separator) continue;
    const { prefix, separator } = naming;
    for (const { name: server } of plugin.servers) {
      for (const name of pluginNames)
        starts.set(prefix + serverNameIn(naming, name, server) + separator, { server, separator });
    }
  }
  // The longest first, since one server's name may start with another's.
  const anyStart = [...starts.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp(
    `(?<![\\w./@:-])(${anyStart.join('|')})(\\*|[A-Za-z](?:[\\w-]*[^\\W_])?(?:[_-]\\*)?)(?![\\w/<{]|\\.\\w)`,
    'g',
  );
  const otherNames = new Set([
    ...pluginNames,
    ...[...plugin.skills, ...plugin.parts, ...plugin.servers].map(({ name }) => name),
  ]);

  const findOwn = (passage: Passage) =>
    passage.matches(pattern).flatMap(({ 0: written, 1: start = '', 2: tool = '', index: offset }) => {
      const { server = '', separator = '' } = starts.get(start) ?? {};
      const isName =
        MARKED.test(start) || (!otherNames.has(written) && looksLikeTool(passage, offset, written, tool, separator));
      return isName
        ? [{ is: 'mcp-tool', server, tool: tool === '*' ? undefined : tool, written, offset } as const]
        : [];
    });

  return (passage) => {
    const own = starts.size > 0 ? findOwn(passage) : [];
    const offsets = new Set(own.map(({ offset }) => offset));
    const foreign = passage
      .matches(FOREIGN)
      .filter(({ index }) => !offsets.has(index) && !passage.isInBlock(index))
      .map(
        ({ 0: written, 1: prefix = '', 2: origin, index: offset }): NameInText => ({
          is: 'foreign-tool',
          prefix,
          ofOneClient: origin !== undefined,
          written,
          offset,
        }),
      );
    return [...own, ...foreign];
  };
}

/** With no prefix, `db-query` or `db/query` is as likely a package or a path. */
function looksLikeTool(passage: Passage, offset: number, written: string, tool: string, separator: string): boolean {
  const after = passage.after(offset + written.length);
  if (!passage.before(offset).endsWith('`') || !after.startsWith('`')) return false;
  return (
    /^` (?:MCP )?tool\b/.test(after) ||
    (separator !== '/' && (separator === '__' || /^[a-z\d]+(?:_[a-z\d]+)+$/.test(tool)))
  );
}
