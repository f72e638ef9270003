import { asObject, type JsonObject, sentenceList, shellWord, textOf } from '../../src/adapter/data.js';
import type { PartFormats, Tool, Tools } from '../../src/adapter/dialects.js';
import { type Change, type Draft, degraded, textFile, translated } from '../../src/adapter/index.js';
import { type Agent, mcpToolName } from '../../src/adapter/loose-agents.js';
import readingSource from './reading-shell.mjs?raw';
import guardSource from './role-guard.mjs?raw';

export const PROMPT_KEY = 'developer_instructions';
export const ROOT = '${PLUGIN_ROOT}';

const GUARD = '.plugport/codex/role-guard';
export const LIMITS = `${GUARD}/limits.json`;
export const GUARD_HOOKS = `${GUARD}/hooks.json`;

/** All that Codex takes from a role beside its prompt. It reads the other keys of a configuration, and ignores them. */
const OWN_KEYS = [
  'model',
  'model_reasoning_effort',
  'model_reasoning_summary',
  'model_verbosity',
  'personality',
  'service_tier',
  'nickname_candidates',
  'features',
  'skills',
];

/** What the guard can withhold, as the role is told of it. */
const GUARDED: Partial<Record<Tool, string>> = {
  shell: 'run programs',
  read: 'read files',
  grep: 'search in files',
  glob: 'list files',
  write: 'create files',
  edit: 'edit files',
  agent: 'start other agents',
  question: 'ask the user',
  search: 'use the web',
};
const READERS = { read: 'cat, head, tail, nl, wc, sed -n', grep: 'grep, rg', glob: 'ls, find' };
/** Codex has one tool for each pair. */
const ALIKE: Partial<Record<Tool, Tool>> = { list: 'glob', fetch: 'search' };
/** Another agent would do what a read-only one may not. */
const CHANGES_FILES: readonly Tool[] = ['shell', 'write', 'edit', 'agent'];

export const agentFormat = (tools: Tools): NonNullable<PartFormats['agent']> => ({
  // Unlike an author's file, which Codex does not load and this one stands in for.
  file: (name) => `${name}.role.toml`,
  syntax: { root: ROOT },
  tools,
  // Documented, and read from an author's role. Codex gives a role the sandbox of its parent all the same.
  readOnly: [{ sandbox_mode: 'read-only' }],
  otherKeys: ['model_reasoning_effort', 'features', 'skills', 'mcp_servers'],
  models: /^gpt-(?:5\.5|\d(?:\.\d)?-(?:astra|sol|terra|luna))$/,
  loose: {
    promptKey: PROMPT_KEY,
    name: (plugin, agent) => `${plugin}:${agent}`,
    ownKeys: OWN_KEYS,
    guard: (draft, agent, name) => guard(draft, agent, name, tools),
  },
});

function guard(draft: Draft, agent: Agent, name: string, { mcp }: Tools) {
  const whole = agent.tools?.filter(({ scoped }) => !scoped);
  const granted = whole?.flatMap(({ tools }) => tools.map((tool) => ALIKE[tool] ?? tool));
  const refused = [
    ...agent.deniedTools.flatMap(({ tools }) => tools.map((tool) => ALIKE[tool] ?? tool)),
    ...(agent.readOnly ? CHANGES_FILES : []),
  ];
  const denied = (Object.keys(GUARDED) as Tool[]).filter(
    (tool) => refused.includes(tool) || granted?.includes(tool) === false,
  );

  const serverTools = (references: Agent['deniedTools']) =>
    references.flatMap(({ mcp: tool }) => (tool && mcpToolName(tool, mcp, draft.name)?.replace(/[^\w*]/g, '_')) ?? []);
  const isUnnamed = agent.deniedTools.some((tool) => tool.mcp && serverTools([tool]).length === 0);
  const limits = {
    denied,
    servers: whole && serverTools(whole),
    deniedServers: isUnnamed ? [`${mcp.prefix}*`] : serverTools(agent.deniedTools),
    notice: noticeOf(denied),
  };
  const others = JSON.parse(textOf(draft.files.get(LIMITS)) ?? '{}');
  draft.putJson(LIMITS, { ...asObject(others), [name]: limits });

  const needsNoShell = (['shell', 'read', 'grep', 'glob'] as const).every((tool) => denied.includes(tool));
  const fields: JsonObject = {
    sandbox_mode: CHANGES_FILES.every((tool) => denied.includes(tool)) ? 'read-only' : undefined,
    ...(needsNoShell && { features: { shell_tool: false } }),
  };
  return { fields, notice: limits.notice, changes: gapsIn(agent, denied) };
}

function noticeOf(denied: readonly Tool[]): string {
  if (denied.length === 0) return 'Some tools are withheld from you.';
  const readers = Object.entries(READERS).flatMap(([tool, programs]) =>
    denied.includes(tool as Tool) ? [] : programs,
  );
  const notice = `You may not ${sentenceList(
    denied.flatMap((tool) => GUARDED[tool] ?? []),
    'or',
  )}.`;
  return denied.includes('shell') && readers.length > 0
    ? `${notice} The shell takes only ${readers.join(', ')}, with plain or quoted words and pipes.`
    : notice;
}

function gapsIn({ tools = [], deniedTools }: Agent, denied: readonly Tool[]): Change[] {
  const written = (references: Agent['deniedTools']) => sentenceList(references.map((tool) => tool.written));
  const [scoped, scopedDenials] = [tools.filter((tool) => tool.scoped), deniedTools.filter((tool) => tool.scoped)];
  const unknown = tools.filter((tool) => !tool.scoped && !tool.mcp && tool.tools.length === 0);
  const unguarded = deniedTools.filter((tool) => !tool.mcp && tool.tools.every((each) => each === 'skill'));
  const lists = (wanted: Tool) => tools.some((tool) => tool.tools.includes(wanted));
  const isWider = !denied.includes('search') && lists('fetch') !== lists('search');
  return [
    degraded('Codex limits no role, so a hook does. Until the user has trusted that hook, the role has every tool.'),
    translated('The hook needs Node.'),
    denied.includes('search') && degraded('No hook sees a web search, so it is only told not to use the web.'),
    isWider && degraded('Codex has one tool to search the web and to fetch a page, so its restriction is wider.'),
    scoped.length > 0 && degraded(`Codex cannot allow just ${written(scoped)}, so it goes without.`),
    scopedDenials.length > 0 &&
      degraded(`Codex cannot deny just ${written(scopedDenials)}, so the whole tool is denied.`),
    unknown.length > 0 && degraded(`It goes without ${written(unknown)}, which Codex has no name for.`),
    unguarded.length > 0 && degraded(`Codex has no name for ${written(unguarded)}, so nothing like it is denied.`),
  ].filter((change) => change !== false);
}

/**
 * Gives the hook document that guards the bundle's roles, if one is restricted. A script passes over every call that
 * is not theirs, so that those cost no start of Node, and need none.
 */
export function writeGuard(draft: Draft): JsonObject | undefined {
  if (!draft.files.has(LIMITS)) return undefined;
  const script = [
    '#!/bin/sh',
    "# Generated by plugport: hands the tool calls of this plugin's roles to guard.mjs.",
    'input=$(cat)',
    `case $input in *'"agent_type"'*${shellWord(JSON.stringify(`${draft.name}:`).slice(0, -1))}*)`,
    `  printf '%s' "$input" | node "$(dirname -- "$0")/guard.mjs" || exit 2`,
    'esac',
    '',
  ];
  draft.files.set(`${GUARD}/guard.sh`, textFile(script.join('\n'), true));
  draft.files.set(`${GUARD}/guard.mjs`, textFile(guardSource));
  draft.files.set(`${GUARD}/reading-shell.mjs`, textFile(readingSource));
  const handler = {
    type: 'command',
    command: `sh "${ROOT}/${GUARD}/guard.sh"`,
    commandWindows: `node "${ROOT}/${GUARD}/guard.mjs"`,
  };
  return { hooks: { PreToolUse: [{ hooks: [handler] }] } };
}
