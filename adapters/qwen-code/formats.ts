import { type Change, dropped } from '../../src/model/ledger.js';
import type { PartFormats, Tools } from '../../src/parts/formats.js';
import type { HookFormat } from '../../src/parts/hook-format.js';
import type { NeutralPart } from '../../src/parts/vocabulary.js';
import { asText } from '../../src/text/json.js';
import { quote } from '../../src/text/words.js';
import { BLOCK, hook as claude, EVENTS, event, matcherGroup, permission, ROOT } from '../claude-code/hooks.js';
import { commandSyntax, IMPORT, TEMPLATE_VARIABLE } from '../gemini-cli/formats.js';
import { DENY } from '../gemini-cli/hooks.js';

const tools: Tools = {
  builtIn: {
    shell: { names: ['run_shell_command', 'Bash'], args: { command: 'command' } },
    read: { names: ['read_file'], args: { path: 'file_path' } },
    write: { names: ['write_file'], args: { path: 'file_path', content: 'content' } },
    edit: { names: ['edit'], args: { path: 'file_path', old: 'old_string', new: 'new_string' } },
    glob: { names: ['glob'], args: { folder: 'path' } },
    grep: { names: ['grep_search'], args: { folder: 'path' } },
    list: { names: ['list_directory'], args: { folder: 'path' } },
    fetch: { names: ['web_fetch'], args: { url: 'url' } },
    search: { names: ['web_search'] },
    todo: { names: ['todo_write'] },
    agent: { names: ['agent'], args: { agent: 'subagent_type' } },
    skill: { names: ['skill'], args: { skill: 'skill' } },
    question: { names: ['ask_user_question'] },
    notebook: { names: ['notebook_edit'], args: { path: 'notebook_path' } },
  },
  mcp: { prefix: 'mcp__', separator: '__', serverName: (_, server) => server.replace(/[^\w-]/g, '_') },
};

// From here on, a timeout is read as milliseconds.
const MILLISECONDS = 1000;

const hook: HookFormat = {
  events: {
    ...EVENTS,
    SessionEnd: { ...EVENTS.SessionEnd, caveat: 'Qwen Code does not fire it after `qwen -p`.' },
    // Given new arguments, Qwen Code runs the tool with the old ones.
    PreToolUse: event({
      is: 'before-tool',
      input: EVENTS.PreToolUse.input,
      answers: {
        deny: [permission('deny'), DENY, BLOCK],
        ask: [permission('ask'), { marks: { decision: 'ask' }, value: 'reason' }],
      },
    }),
    PostToolUse: { ...EVENTS.PostToolUse, input: { ...EVENTS.PreToolUse.input, 'tool_response.llmContent': 'result' } },
    PreCompact: event({ is: 'compact', input: EVENTS.PreCompact.input }),
  },
  otherBlockingEvents: ['PermissionRequest', 'UserPromptExpansion', 'PostToolBatch', 'TodoCreated', 'TodoCompleted'],
  tools,
  matching: 'search',
  handler: {
    keys: claude.handler.keys,
    read(handler) {
      const { timeoutSeconds: timeout, ...script } = claude.handler.read(handler);
      return { ...script, timeoutSeconds: timeout && timeout >= MILLISECONDS ? timeout / 1000 : timeout };
    },
  },
  defaultTimeoutSeconds: 60,
  variables: { QWEN_PROJECT_DIR: 'project', GEMINI_PROJECT_DIR: 'project' },
  placeholders: { [ROOT]: 'root' },
  document: {
    file: 'hooks/hooks.json',
    field: 'hooks',
    root: ROOT,
    entry: ({ timeoutSeconds: seconds, ...handler }) =>
      matcherGroup({ ...handler, timeoutSeconds: seconds < MILLISECONDS ? seconds : seconds * 1000 }),
  },
};

const usualFolder = (home: string) => (plugin: string) => `${home}/.qwen/extensions/${plugin}`;

const REFUSED_NAMES = /^(?:.|.{51,}|self|system|user|model|tool|config|default|main)$/i;
const SHORTEST_PROMPT = 10;

function limit(part: NeutralPart): Change | undefined {
  if (part.kind !== 'agent') return undefined;
  const { fields, body } = part.document;
  const skips = (what: string) => dropped(`Qwen Code skips an agent ${what}.`);
  if (!fields.name || !fields.description) return skips('with no name or no description');
  if (REFUSED_NAMES.test(asText(fields.name))) return skips(`named ${quote(asText(fields.name))}`);
  return body.trim().length < SHORTEST_PROMPT
    ? skips(`whose prompt is under ${SHORTEST_PROMPT} characters`)
    : undefined;
}

export const formats: PartFormats = {
  limit,
  command: {
    file: (name) => `commands/${name.replaceAll(':', '/')}.md`,
    nested: true,
    keys: { argumentHint: 'argument-hint', userOnly: 'disable-model-invocation' },
    syntax: { ...commandSyntax('Qwen Code'), usualFolder: usualFolder('$HOME') },
  },
  agent: {
    file: (name) => `agents/${name}.md`,
    refusedNames: new RegExp(`${REFUSED_NAMES.source}|^(?:general-purpose|explore)$`),
    syntax: { usualFolder: usualFolder('~'), breaks: TEMPLATE_VARIABLE },
    tools,
    keys: { deniedTools: 'disallowedTools' },
    models: /^qwen/,
    shortestPrompt: SHORTEST_PROMPT,
    otherKeys: ['approvalMode', 'runConfig', 'background'],
  },
  hook,
  rule: {
    syntax: { usualFolder: usualFolder('~') },
    declaredBy: { field: 'contextFileName', lists: 'files' },
    imports: IMPORT,
    context: { file: 'QWEN.md' },
  },
};
