import { asObject, asString } from '../../src/adapter/data.js';
import {
  type AnswerShape,
  type Answers,
  type HookFormat,
  type NativeEvent,
  positiveNumber,
  type Tools,
  VALUE,
} from '../../src/adapter/dialects.js';

export const ROOT = '${CURSOR_PLUGIN_ROOT}';

export const tools: Tools = {
  builtIn: {
    shell: { names: ['Shell'], args: { command: 'command' } },
    read: { names: ['Read'], args: { path: 'file_path' } },
    write: { names: ['Write'], args: { path: 'file_path', content: 'content' } },
    edit: { names: ['Write'], args: { path: 'file_path', new: 'content' } },
    grep: { names: ['Grep'], args: { folder: 'file_path' } },
    fetch: { names: ['WebFetch'], args: { url: 'url' } },
    search: { names: ['WebSearch'] },
    agent: { names: ['Task'] },
  },
  mcp: { prefix: 'MCP:' },
};

const DEFAULT_LOOP_LIMIT = 5;
const CONTEXT: AnswerShape = { value: 'additional_context' };

/** Cursor shows a reason only from `user_message`. */
const permission = (word: string): AnswerShape[] => [
  { marks: { permission: word }, value: 'agent_message', copy: 'user_message' },
  { marks: { permission: word }, value: 'user_message' },
];

const event = ({ input, ...rest }: NativeEvent): NativeEvent => ({
  input: {
    hook_event_name: 'event',
    conversation_id: 'session',
    session_id: 'session',
    'workspace_roots.0': 'project',
    transcript_path: 'transcript',
    ...input,
  },
  startsIn: 'root',
  ...rest,
});

const guard = (native: Omit<NativeEvent, 'is'>, more?: Answers) =>
  event({
    is: 'before-tool',
    answers: { deny: permission('deny'), ask: permission('ask'), ...more },
    plainOutput: 'deny',
    ...native,
  });

const stop = (is: 'stop' | 'subagent-stop') =>
  event({
    is,
    input: { loop_count: 'repeats', subagent_type: 'agent' },
    constants: { status: 'completed' },
    answers: { deny: [{ value: 'followup_message' }] },
    startsIn: undefined,
  });

const TOOL_CALL = { tool_name: 'tool', tool_input: 'input', tool_use_id: 'call' } as const;
const MCP_CALL = { tool_name: 'serverTool', tool_input: 'inputText', mcp_server_name: 'server' } as const;

export const hook: HookFormat = {
  events: {
    sessionStart: event({
      is: 'session-start',
      input: {},
      constants: { is_background_agent: false },
      causes: { startup: 'startup' },
      answers: { context: [CONTEXT] },
      otherAnswers: ['env'],
    }),
    sessionEnd: event({ is: 'session-end', input: { reason: 'cause' } }),
    beforeSubmitPrompt: event({
      is: 'prompt',
      input: { prompt: 'prompt' },
      constants: { attachments: [] },
      answers: { deny: [{ marks: { continue: false }, value: 'user_message' }], context: [CONTEXT] },
    }),
    // Asked to ask here, Cursor runs the tool.
    preToolUse: guard(
      { input: TOOL_CALL, fixedArguments: ['content'], asksUnreliably: true },
      { rewrite: [{ value: 'updated_input' }], context: [CONTEXT] },
    ),
    postToolUse: event({
      is: 'after-tool',
      input: { ...TOOL_CALL, tool_output: 'result' },
      answers: { context: [CONTEXT] },
      otherAnswers: ['updated_mcp_tool_output'],
    }),
    stop: stop('stop'),
    subagentStop: stop('subagent-stop'),
    preCompact: event({ is: 'compact', input: { trigger: 'cause' }, answers: { notice: [{ value: 'user_message' }] } }),

    beforeShellExecution: guard({ only: ['shell'], matches: 'command', input: { command: 'command', cwd: 'project' } }),
    beforeMCPExecution: guard({ only: ['mcp'], input: MCP_CALL }),
    beforeReadFile: guard({
      only: ['read'],
      input: { file_path: 'path' },
      elsewhere: 'Its script gets the path of the file, but not its content.',
    }),
    afterShellExecution: event({
      is: 'after-tool',
      only: ['shell'],
      matches: 'command',
      input: { command: 'command', output: 'result' },
    }),
    afterMCPExecution: event({ is: 'after-tool', only: ['mcp'], input: { ...MCP_CALL, result_json: 'result' } }),
    afterFileEdit: event({
      is: 'after-tool',
      only: ['write', 'edit'],
      input: { file_path: 'path' },
      elsewhere: 'Its script gets the path of the file, but not the edits.',
    }),
  },
  otherBlockingEvents: ['beforeTabFileRead', 'subagentStart'],
  tools,
  moreTools: { fetch: ['Fetch'] },
  loading: {
    otherEvents: ['postToolUseFailure', 'afterTabFileEdit', 'afterAgentResponse', 'afterAgentThought', 'workspaceOpen'],
    types: { command: ['command'], prompt: ['prompt'] },
    defaultType: 'command',
    values: { matcher: VALUE.text, timeout: VALUE.positive, failClosed: VALUE.flag, loop_limit: VALUE.whole },
    takesLoneHandlers: true,
    voidsAll: () => true,
    // Matcher groups mark a file of Claude Code, which Cursor translates by itself.
    isForeign: ({ hooks }) =>
      Object.values(asObject(hooks))
        .flat()
        .some((entry) => Array.isArray(asObject(entry).hooks)),
    refuses: ({ version }) => (typeof version === 'number' ? undefined : '"version": 1 must stand beside "hooks".'),
    misreads: (_, { type }) => (type === 'prompt' ? 'A plugin\'s handler of type "prompt" is never run.' : undefined),
  },
  matching: 'search',
  handler: {
    keys: ['command', 'timeout', 'failClosed', 'loop_limit'],
    read: ({ command, timeout, failClosed, loop_limit: limit = DEFAULT_LOOP_LIMIT }, event) => ({
      command: asString(command),
      timeoutSeconds: positiveNumber(timeout),
      failsClosed: failClosed === true || undefined,
      loopLimit: event?.endsWith('stop') ? positiveNumber(limit) : undefined,
    }),
  },
  defaultTimeoutSeconds: 60,
  variables: {
    CURSOR_PLUGIN_ROOT: 'root',
    CURSOR_PROJECT_DIR: 'project',
    CLAUDE_PLUGIN_ROOT: 'root',
    CLAUDE_PROJECT_DIR: 'project',
  },
  document: {
    file: 'hooks/hooks.json',
    field: 'hooks',
    root: ROOT,
    header: { version: 1 },
    entry: ({ event, command, matcher, timeoutSeconds }) => ({
      command,
      matcher,
      timeout: timeoutSeconds,
      // Only the script's own client may limit how often it refuses a stop.
      loop_limit: event.endsWith('stop') ? null : undefined,
    }),
  },
};
