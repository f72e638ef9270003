import { escapeRegExp, sentenceList } from '../../base/text/words.js';
import type { Draft } from '../../model/contract/draft.js';
import type { HookFormat, NativeEvent } from '../../model/contract/hook-format.js';
import type { McpNaming } from '../../model/contract/part-formats.js';
import { type Change, degraded, dropped } from '../../model/ledger.js';
import type { Hook } from '../../model/vocabulary.js';
import { quickPattern } from '../../read/parts/quick-pattern.js';
import { builtInTools, watchedTools } from '../../read/parts/tools.js';

export interface MatcherTranslation {
  draft: Draft;
  hook: Hook;
  guest: HookFormat;
  guestEvent: NativeEvent;
  host: HookFormat;
  hostEvent: NativeEvent;
}

interface Translated {
  matcher?: string;
  changes: Change[];
}

/** The matcher to declare, and what it misses. It may be wider than the original, which the bridge tests again. */
export function translateMatcher(translation: MatcherTranslation): Translated {
  const { event } = translation.hook;
  if (event === 'session-start') return { changes: causeGaps(translation) };
  return event === 'before-tool' || event === 'after-tool' ? toolMatcher(translation) : { changes: [] };
}

function causeGaps({ draft, hook, guestEvent, hostEvent }: MatcherTranslation): Change[] {
  const pattern = hook.pattern === undefined ? undefined : quickPattern(hook.pattern);
  if (!pattern) return [];
  const wanted = Object.entries(guestEvent.causes ?? {}).flatMap(([word, cause]) =>
    pattern.test(word) ? [cause] : [],
  );
  const missing = wanted.filter((cause) => !Object.values(hostEvent.causes ?? {}).includes(cause));
  if (missing.length === wanted.length) return [dropped(`No session start in ${draft.label} fits its matcher.`)];
  return missing.length > 0 ? [degraded(`${draft.label} does not fire it on ${sentenceList(missing, 'or')}.`)] : [];
}

/** The branches of a pattern that is a plain list, such as `^(Edit|Write)$` or `Bash|mcp__.*`. */
function branchesOf(pattern: string): string[] | undefined {
  const list = /^\^?\((?:\?:)?([^()]*)\)\$?$/.exec(pattern)?.[1] ?? pattern;
  return /[()[\]]/.test(list) ? undefined : list.split('|').map((branch) => branch.replace(/^\^|\$$/g, ''));
}

/** What a hook is for: built-in tools, MCP tools, and names that only its own client has. `undefined` for any tool. */
function wantedTools({ hook, guest, guestEvent }: MatcherTranslation) {
  const { only, matches, tools = guest.tools } = guestEvent;
  if (only) return { builtIn: only.filter((tool) => tool !== 'mcp'), mcp: only.includes('mcp'), unknown: [] };
  const pattern = hook.pattern === undefined || matches ? undefined : quickPattern(hook.pattern);
  const branches = pattern && branchesOf(hook.pattern as string);
  if (!branches) return undefined;

  const { prefix, separator = '' } = tools.mcp;
  const named = (expression: RegExp) =>
    builtInTools(tools).flatMap(([tool, names]) => (names.some((name) => expression.test(name)) ? [tool] : []));
  const isMcp = (branch: string) => (prefix ? branch.startsWith(prefix) : branch.includes(separator));
  const others = branches.filter((branch) => !isMcp(branch));
  if (!others.every((branch) => /^\w+$/.test(branch))) return undefined;
  const covered = named(pattern).flatMap((tool) => guest.moreTools?.[tool] ?? []);
  const unknown = others.filter((branch) => named(new RegExp(branch)).length === 0 && !covered.includes(branch));
  // Where a matcher is searched for, a word may be part of an MCP tool's name.
  const mayBeMcp = unknown.length > 0 && !hook.pattern?.startsWith('^');
  return { builtIn: named(pattern), mcp: others.length < branches.length || mayBeMcp, unknown };
}

function toolMatcher(translation: MatcherTranslation): Translated {
  const { draft, hook, host, hostEvent } = translation;
  const wanted = wantedTools(translation);
  if (!wanted) return { changes: [] };

  const { builtIn, mcp } = hostEvent.tools ?? watchedTools(host);
  const names = wanted.builtIn.flatMap((tool) => builtIn[tool]?.names ?? []).map(escapeRegExp);
  const anyMcpTool = mcp.prefix ? `${escapeRegExp(mcp.prefix)}.*` : `.*${mcp.separator}.*`;
  const branches = [...new Set(names), ...(wanted.mcp ? [anyMcpTool] : [])];
  const missing = [...wanted.builtIn.filter((tool) => !builtIn[tool]), ...wanted.unknown];
  if (branches.length === 0) return { changes: [dropped(`${draft.label} has no tool that it matches.`)] };

  const changes =
    missing.length > 0 ? [degraded(`${draft.label} has no ${sentenceList(missing, 'or')} tool for it to match.`)] : [];
  if (wanted.mcp && hook.pattern && mcp.separator === undefined) {
    changes.push(
      degraded(`${draft.label} does not name an MCP tool's server, so it matches by the tool's name alone.`),
    );
  }
  return { matcher: host.matching === 'whole' ? branches.join('|') : `^(${branches.join('|')})$`, changes };
}

/** The servers that a matcher names, in its own dialect's spelling. */
export function serversNamedIn(matcher: string, { prefix, separator }: McpNaming): string[] {
  if (!prefix || !separator) return [];
  return [...matcher.matchAll(new RegExp(`${prefix}([\\w-]+?)${separator}`, 'g'))].map(([, server = '']) => server);
}
