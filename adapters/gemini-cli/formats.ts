import { asString, type Json, type JsonObject } from '../../src/adapter/data.js';
import { builtInTools, type NeutralPart, type PartFormats, type PromptSyntax } from '../../src/adapter/dialects.js';
import { type Change, degraded, dropped } from '../../src/adapter/index.js';
import { hook, ROOT } from './hooks.js';
import { tools } from './tools.js';

/** Text whose braces balance, down to a depth that no real command passes. */
const balanced = (depth: number): string => (depth === 0 ? '[^{}]*' : `(?:[^{}]|\\{${balanced(depth - 1)}\\})*`);

export const commandSyntax = (client: string): PromptSyntax => ({
  arguments: '{{args}}',
  shell: {
    pattern: new RegExp(`!\\{(${balanced(6)})\\}`),
    write: (command) => `!{${command}}`,
    quotesArguments: true,
    note: `${client} asks the user before it runs its shell commands.`,
  },
  file: { pattern: /@\{([^{}]+)\}/, write: (path) => `@{${path}}` },
  breaks: /(?<=[!@])(?=\{)|(?<=\{\{)(?=args\}\})/,
});

/** An agent fails to start over a `${name}` that the client has no value for. */
export const TEMPLATE_VARIABLE = /(?<=\$)(?=\{\w+\})/;

export const IMPORT = /(?<!\S)@([./a-zA-Z]\S*)/;

const AGENT_KEYS = 'kind name description display_name tools mcp_servers model temperature max_turns timeout_mins';
const OTHER_TOOLS =
  /^(?:\*|(?:mcp|discovered_tool|tracker)_.+|(?:enter|exit)_plan_mode|get_internal_docs|update_topic|complete_task|read_mcp_resource|list_mcp_resources)$/;

/** The schema of an agent is closed, and a file that breaks it is skipped. */
function loadsAgent(fields: JsonObject, path: string): boolean {
  if (fields.kind === 'remote') return true;
  const {
    name,
    description,
    tools: listed = [],
    kind = 'local',
    temperature = 0,
    max_turns = 1,
    timeout_mins = 1,
  } = fields;
  const isTool = (item: Json) =>
    typeof item === 'string' &&
    (OTHER_TOOLS.test(item) || builtInTools(tools).some(([, names]) => names.includes(item)));
  return (
    !path.includes('/_') &&
    Object.entries(fields).every(([key, value]) => AGENT_KEYS.split(' ').includes(key) && value !== null) &&
    kind === 'local' &&
    typeof temperature === 'number' &&
    [max_turns, timeout_mins].every((most) => Number.isInteger(most) && Number(most) > 0) &&
    /^[a-z0-9_-]+$/.test(asString(name) ?? '') &&
    Boolean(asString(description)) &&
    Array.isArray(listed) &&
    listed.every(isTool)
  );
}

const OTHER_EVENTS = ['Notification', ...(hook.otherBlockingEvents ?? [])];

/** Its agents and hooks lie where Claude Code's do, and are often written for that client. */
function limit(part: NeutralPart): Change | undefined {
  if (part.kind === 'agent' && !loadsAgent(part.document.fields, part.file)) {
    return dropped('Its frontmatter breaks the schema of Gemini CLI, which skips it.');
  }
  if (part.kind !== 'hook') return undefined;
  if (!part.event && !OTHER_EVENTS.includes(part.nativeEvent))
    return dropped(`Gemini CLI has no event ${part.nativeEvent}.`);
  const variable = /\$\{(\w*PLUGIN_ROOT)\}/.exec(part.command ?? '')?.[1];
  return variable && !part.env?.[variable] ? degraded(`Gemini CLI leaves ${variable} empty.`) : undefined;
}

export const formats: PartFormats = {
  limit,
  command: {
    file: (name) => `commands/${name.replaceAll(':', '/')}.toml`,
    nested: true,
    syntax: { ...commandSyntax('Gemini CLI'), usualFolder: (plugin) => `$HOME/.gemini/extensions/${plugin}` },
  },
  agent: {
    file: (name) => `agents/${name}.md`,
    refusedNames: /^(?:generalist|codebase_investigator|cli_help|browser_agent)$/,
    otherKeys: ['mcp_servers', 'temperature', 'timeout_mins', 'agent_card_url'],
    syntax: { root: ROOT, breaks: TEMPLATE_VARIABLE },
    tools,
    keys: { maxTurns: 'max_turns' },
    models: /^gemini-/,
  },
  hook,
  rule: {
    syntax: { usualFolder: (plugin) => `~/.gemini/extensions/${plugin}` },
    declaredBy: { field: 'contextFileName', lists: 'files' },
    imports: IMPORT,
    context: { file: 'GEMINI.md' },
  },
};
