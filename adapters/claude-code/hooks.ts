import { asString, asStrings, type JsonObject } from '../../src/adapter/data.js';
import {
  type AnswerShape,
  type Answers,
  type HookDocument,
  type HookFormat,
  type HookScript,
  type NativeEvent,
  positiveNumber,
  stringMap,
  VALUE,
} from '../../src/adapter/dialects.js';
import { tools } from './tools.js';

export const ROOT = '${CLAUDE_PLUGIN_ROOT}';
export const DATA = '${CLAUDE_PLUGIN_DATA}';

export const BLOCK: AnswerShape = { marks: { decision: 'block' }, value: 'reason' };
export const CONTEXT: AnswerShape = { value: 'hookSpecificOutput.additionalContext' };
export const REWRITE: AnswerShape = { value: 'hookSpecificOutput.updatedInput' };
export const HALT_OR_NOTICE: Answers = {
  halt: [{ marks: { continue: false }, value: 'stopReason' }],
  notice: [{ value: 'systemMessage' }],
};

export const permission = (decision: string): AnswerShape => ({
  marks: { 'hookSpecificOutput.permissionDecision': decision },
  value: 'hookSpecificOutput.permissionDecisionReason',
});

/** An event with the input and the answers that all of them have. Several clients follow this protocol. */
export function event({ input, answers, ...rest }: NativeEvent): NativeEvent {
  return {
    input: { session_id: 'session', transcript_path: 'transcript', cwd: 'project', hook_event_name: 'event', ...input },
    answers: { ...HALT_OR_NOTICE, ...answers },
    echo: 'hookSpecificOutput.hookEventName',
    ...rest,
  };
}

const TOOL_CALL = { tool_name: 'tool', tool_input: 'input', tool_use_id: 'call' } as const;
const STOP = { stop_hook_active: 'repeated', last_assistant_message: 'answer' } as const;

/** What the clients that follow this protocol have in common. */
export const EVENTS = {
  SessionStart: event({
    is: 'session-start',
    input: { source: 'cause' },
    causes: { startup: 'startup', resume: 'resume', clear: 'clear', compact: 'compact' },
    answers: { context: [CONTEXT] },
    plainOutput: 'context',
  }),
  SessionEnd: event({ is: 'session-end', input: { reason: 'cause' } }),
  UserPromptSubmit: event({
    is: 'prompt',
    input: { prompt: 'prompt' },
    answers: { deny: [BLOCK], context: [CONTEXT] },
    plainOutput: 'context',
  }),
  PreToolUse: event({
    is: 'before-tool',
    input: TOOL_CALL,
    answers: {
      deny: [permission('deny'), BLOCK],
      ask: [permission('ask'), permission('defer')],
      allow: [permission('allow')],
      rewrite: [REWRITE],
      context: [CONTEXT],
    },
  }),
  PostToolUse: event({
    is: 'after-tool',
    input: { ...TOOL_CALL, 'tool_response.stdout': 'result' },
    answers: { deny: [BLOCK], context: [CONTEXT] },
  }),
  Stop: event({ is: 'stop', input: STOP, answers: { deny: [BLOCK] } }),
  SubagentStop: event({ is: 'subagent-stop', input: { ...STOP, agent_type: 'agent' }, answers: { deny: [BLOCK] } }),
  PreCompact: event({ is: 'compact', input: { trigger: 'cause' }, answers: { deny: [BLOCK] } }),
};

const specific = (...keys: string[]) => keys.map((key) => `hookSpecificOutput.${key}`);

/** One of the common events, with what only this client takes from it. */
export function extended(base: NativeEvent, answers: Answers, otherAnswers: readonly string[] = []): NativeEvent {
  return { ...base, answers: { ...base.answers, ...answers }, otherAnswers };
}

const own = (base: NativeEvent, answers: Answers, ...otherAnswers: string[]) =>
  extended(base, answers, [...otherAnswers, 'terminalSequence']);

const events = {
  ...EVENTS,
  // The variable names a file, whose lines set variables for later shell commands.
  SessionStart: own(
    EVENTS.SessionStart,
    {},
    'CLAUDE_ENV_FILE',
    ...specific('initialUserMessage', 'sessionTitle', 'watchPaths', 'reloadSkills'),
  ),
  UserPromptSubmit: own(EVENTS.UserPromptSubmit, {}, ...specific('sessionTitle', 'suppressOriginalPrompt')),
  PreToolUse: own(EVENTS.PreToolUse, {
    allow: [permission('allow'), { marks: { decision: 'approve' }, value: 'reason' }],
  }),
  PostToolUse: own(EVENTS.PostToolUse, {}, ...specific('updatedToolOutput', 'updatedMCPToolOutput')),
  Stop: own(EVENTS.Stop, { context: [CONTEXT] }),
  SubagentStop: own(EVENTS.SubagentStop, { context: [CONTEXT] }),
};

export const matcherGroup: HookDocument['entry'] = ({ command, matcher, timeoutSeconds }) => ({
  matcher,
  hooks: [{ type: 'command', command, timeout: timeoutSeconds }],
});

export const plainScript = ({ command, timeout }: JsonObject): HookScript => ({
  command: asString(command),
  timeoutSeconds: positiveNumber(timeout),
});

/** `if` holds a permission rule, such as `Bash(git push:*)`. */
function condition(rule = ''): HookScript['condition'] {
  const [, tool, glob] = /^([^(]+)(?:\((.*)\))?$/s.exec(rule) ?? [];
  return tool ? { tool, glob: glob?.replace(/:\*$/, '*') } : undefined;
}

export const hook = {
  events,
  otherBlockingEvents: [
    'PermissionRequest',
    'UserPromptExpansion',
    'PostToolBatch',
    'TaskCreated',
    'TaskCompleted',
    'TeammateIdle',
    'ConfigChange',
    'WorktreeCreate',
    'Elicitation',
    'ElicitationResult',
    'PreModelSwitch',
  ],
  tools,
  moreTools: { shell: ['PowerShell', 'Monitor'] },
  loading: {
    otherEvents: [
      'Setup',
      'PermissionDenied',
      'PostToolUseFailure',
      'Notification',
      'MessageDisplay',
      'SubagentStart',
      'StopFailure',
      'InstructionsLoaded',
      'CwdChanged',
      'DirectoryAdded',
      'FileChanged',
      'WorktreeRemove',
      'PostCompact',
      'PostModelSwitch',
    ],
    types: { command: ['command'], http: ['url'], mcp_tool: ['tool'], prompt: ['prompt'], agent: ['prompt'] },
    values: {
      matcher: VALUE.text,
      timeout: VALUE.positive,
      args: VALUE.texts,
      async: VALUE.flag,
      if: VALUE.text,
      shell: VALUE.oneOf('bash', 'powershell'),
    },
    argsBeside: 'command',
    conditionKey: 'if',
    voidsAll: (name) => name === 'PreToolUse' || name === 'PermissionRequest',
  },
  matching: 'names',
  handler: {
    keys: ['command', 'args', 'commandWindows', 'shell', 'timeout', 'async', 'if', 'env'],
    otherKeys: ['asyncRewake', 'once'],
    read: (handler) => ({
      ...plainScript(handler),
      ...(handler.shell === 'powershell' && { command: undefined }),
      args: Array.isArray(handler.args) ? asStrings(handler.args) : undefined,
      windowsCommand: asString(handler.shell === 'powershell' ? handler.command : handler.commandWindows),
      env: stringMap(handler.env),
      background: handler.async === true || undefined,
      condition: condition(asString(handler.if)),
    }),
  },
  defaultTimeoutSeconds: 600,
  variables: { CLAUDE_PLUGIN_ROOT: 'root', CLAUDE_PLUGIN_DATA: 'data', CLAUDE_PROJECT_DIR: 'project' },
  input: (name) => ({ variable: `CLAUDE_PLUGIN_OPTION_${name.toUpperCase()}`, placeholder: `\${user_config.${name}}` }),
  document: { file: 'hooks/hooks.json', root: ROOT, entry: matcherGroup },
} satisfies HookFormat;
