import { isObject } from '../../src/adapter/data.js';
import type { HookFormat, NativeEvent, PartFormats, RuleFormat, Tools } from '../../src/adapter/dialects.js';
import { degraded } from '../../src/adapter/index.js';
import { GENERATED_FOLDER } from '../../src/adapter/layouts.js';
import { permission, plainScript } from '../claude-code/hooks.js';

export const tools: Tools = {
  builtIn: {
    shell: { names: ['Bash'], args: { command: 'command' } },
    read: { names: ['Read', 'ReadMediaFile'], args: { path: 'path' } },
    write: { names: ['Write'], args: { path: 'path', content: 'content' } },
    edit: { names: ['Edit'], args: { path: 'path', old: 'old_string', new: 'new_string' } },
    glob: { names: ['Glob'], args: { folder: 'path' } },
    grep: { names: ['Grep'], args: { folder: 'path' } },
    fetch: { names: ['FetchURL'], args: { url: 'url' } },
    search: { names: ['WebSearch'] },
    todo: { names: ['TodoList'] },
    agent: { names: ['Agent', 'AgentSwarm'], args: { agent: 'subagent_type' } },
    skill: { names: ['Skill'], args: { skill: 'skill' } },
    question: { names: ['AskUserQuestion'] },
  },
  mcp: {
    prefix: 'mcp__',
    separator: '__',
    serverName: (plugin, server) => `plugin-${plugin.replaceAll('.', '-')}_${server}`.replace(/[^A-Za-z\d-]+/g, '_'),
  },
};

const LONGEST_TIMEOUT = 600;
const deny = [permission('deny')];
const TOOL_CALL = { tool_name: 'tool', tool_input: 'input', tool_call_id: 'call' } as const;

const event = ({ input, ...rest }: NativeEvent): NativeEvent => ({
  input: { session_id: 'session', cwd: 'project', hook_event_name: 'event', ...input },
  startsIn: 'root',
  ...rest,
});

const hook: HookFormat = {
  events: {
    SessionStart: event({
      is: 'session-start',
      input: { source: 'cause' },
      causes: { startup: 'startup', resume: 'resume' },
      contextWaitsFor: 'UserPromptSubmit',
    }),
    SessionEnd: event({
      is: 'session-end',
      input: { reason: 'cause' },
      caveat: 'Kimi Code does not fire it after `kimi -p`.',
    }),
    UserPromptSubmit: event({
      is: 'prompt',
      input: { 'prompt.*.text': 'prompt' },
      constants: { 'prompt.0.type': 'text' },
      answers: { deny, context: [{ value: 'message' }, { value: 'hookSpecificOutput.message' }] },
      plainOutput: 'context',
    }),
    PreToolUse: event({ is: 'before-tool', input: TOOL_CALL, answers: { deny } }),
    PostToolUse: event({
      is: 'after-tool',
      input: { ...TOOL_CALL, tool_output: 'result' },
      caveat: "Kimi Code does not wait for it, and gives it only the first 2,000 characters of a tool's result.",
    }),
    Stop: event({
      is: 'stop',
      input: { stop_hook_active: 'repeated' },
      answers: { deny },
      caveat: 'Kimi Code lets it refuse only one stop in a turn, and fires it for subagents too.',
    }),
    SubagentStop: event({ is: 'subagent-stop', input: { agent_name: 'agent', response: 'answer' } }),
    PreCompact: event({ is: 'compact', input: { trigger: 'cause' } }),
  },
  tools,
  matching: 'search',
  handler: { keys: ['event', 'command', 'timeout'], read: plainScript },
  defaultTimeoutSeconds: 30,
  variables: { KIMI_PLUGIN_ROOT: 'root' },
  document: {
    file: 'kimi.plugin.json',
    field: 'hooks',
    isList: true,
    root: '.',
    entry: ({ eventName: event, matcher, command, timeoutSeconds }) => ({
      event,
      matcher,
      command,
      timeout: Math.min(timeoutSeconds, LONGEST_TIMEOUT),
    }),
  },
  limits: ({ timeoutSeconds = 0 }) =>
    timeoutSeconds > LONGEST_TIMEOUT ? [degraded(`Kimi Code ends it after ${LONGEST_TIMEOUT} s.`)] : [],
};

export const RULES_FILE = `${GENERATED_FOLDER}/kimi-code/rules.md`;

const inWords: RuleFormat['inWords'] = (field, value, plugin) => {
  if (field === 'skillInstructions')
    return `Whenever you use a skill of the plugin ${plugin}, also follow this:\n\n${value}`;
  return isObject(value) ? `At the start of the session, load the skill ${value.skill}, and follow it.` : undefined;
};

export const formats: PartFormats = {
  command: {
    file: (name) => `commands/${name}.md`,
    declaredBy: { field: 'commands', lists: 'files' },
    syntax: { arguments: '$ARGUMENTS', breaks: /(?<=\$)(?=ARGUMENTS)/ },
  },
  agent: {
    file: (name) => `agents/${name}.md`,
    declaredBy: { field: 'agents', lists: 'folders' },
    refusedNames: /_|--|-$|^(?:agent|coder|explore|plan)$/,
    syntax: { breaks: /(?<=\$)(?=\{(?:base_prompt|plugin_sections|cwd|cwd_listing|os|shell|now|skills|agents_md)\})/ },
    tools,
    keys: { deniedTools: 'disallowedTools' },
    otherKeys: ['whenToUse', 'override', 'subagents'],
  },
  hook,
  rule: { syntax: {}, inWords, context: { file: RULES_FILE, maxBytes: 32_768 } },
  skill: { invocation: (_, skill) => `/skill:${skill}` },
};
