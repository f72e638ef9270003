import { type HookFormat, type Tools, VALUE } from '../../src/adapter/dialects.js';
import {
  BLOCK,
  hook as claude,
  EVENTS,
  event,
  extended,
  matcherGroup,
  permission,
  ROOT,
} from '../claude-code/hooks.js';
import { DENY } from '../gemini-cli/hooks.js';

export const tools: Tools = {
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

export const hook: HookFormat = {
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
    PostToolUse: {
      ...extended(EVENTS.PostToolUse, { deny: undefined }, ['hookSpecificOutput.artifacts']),
      input: { ...EVENTS.PreToolUse.input, 'tool_response.llmContent': 'result' },
    },
    UserPromptSubmit: extended(EVENTS.UserPromptSubmit, { deny: [BLOCK, DENY] }),
    // Told to halt at a stop, Qwen Code goes on.
    Stop: extended(EVENTS.Stop, { deny: [BLOCK, DENY], halt: undefined }),
    SubagentStop: extended(EVENTS.SubagentStop, { deny: [BLOCK, DENY], halt: undefined }),
    PreCompact: extended(EVENTS.PreCompact, { deny: undefined }, ['hookSpecificOutput.additionalContext']),
  },
  otherBlockingEvents: ['PermissionRequest', 'UserPromptExpansion', 'PostToolBatch', 'TodoCreated', 'TodoCompleted'],
  tools,
  moreTools: { shell: ['monitor'] },
  loading: {
    otherEvents: [
      'PostToolUseFailure',
      'Notification',
      'MessageDisplay',
      'SubagentStart',
      'PostCompact',
      'SessionDelete',
      'PermissionDenied',
      'StopFailure',
      'InstructionsLoaded',
    ],
    types: { command: ['command'], http: ['url'], prompt: ['prompt'] },
    values: { matcher: VALUE.text },
    takesBareEvents: true,
    takesForeignToolNames: true,
    voidsAll: () => false,
  },
  matching: 'search',
  handler: {
    keys: claude.handler.keys,
    read(handler) {
      const { timeoutSeconds: timeout, ...script } = claude.handler.read(handler);
      return { ...script, timeoutSeconds: timeout && timeout >= MILLISECONDS ? timeout / 1000 : timeout };
    },
  },
  defaultTimeoutSeconds: 60,
  variables: { QWEN_PROJECT_DIR: 'project', GEMINI_PROJECT_DIR: 'project', CLAUDE_PROJECT_DIR: 'project' },
  placeholders: { [ROOT]: 'root' },
  document: {
    file: 'hooks/hooks.json',
    field: 'hooks',
    root: ROOT,
    entry: ({ timeoutSeconds: seconds, ...handler }) =>
      matcherGroup({ ...handler, timeoutSeconds: seconds < MILLISECONDS ? seconds : seconds * 1000 }),
  },
};
