import { asString, asStrings } from '../../src/adapter/data.js';
import {
  type AnswerShape,
  type Fact,
  type HookFormat,
  type NativeEvent,
  positiveNumber,
  stringMap,
  VALUE,
} from '../../src/adapter/dialects.js';
import { BLOCK, permission, REWRITE } from '../claude-code/hooks.js';
import { pascalCaseTools, tools } from './tools.js';

const CONTEXT: AnswerShape = { value: 'additionalContext' };
const decision = (word: string): AnswerShape[] => [
  { marks: { permissionDecision: word }, value: 'permissionDecisionReason' },
  permission(word),
];

const event = ({ input, ...rest }: NativeEvent): NativeEvent => ({
  input: { sessionId: 'session', timestamp: 'milliseconds', cwd: 'project', ...input },
  startsIn: 'root',
  ...rest,
});

const TOOL_CALL = { toolName: 'tool', toolArgs: 'input' } as const;
const STOP = { transcriptPath: 'transcript', stop_hook_active: 'repeated' } as const;

const camelCase = {
  sessionStart: event({
    is: 'session-start',
    input: { source: 'cause' },
    causes: { new: 'startup', resume: 'resume' },
    answers: { context: [CONTEXT] },
  }),
  sessionEnd: event({ is: 'session-end', input: { reason: 'cause' } }),
  userPromptSubmitted: event({
    is: 'prompt',
    input: { prompt: 'prompt' },
    answers: { deny: [BLOCK], context: [CONTEXT] },
  }),
  preToolUse: event({
    is: 'before-tool',
    input: TOOL_CALL,
    answers: {
      deny: decision('deny'),
      ask: decision('ask'),
      allow: decision('allow'),
      rewrite: [{ value: 'modifiedArgs' }, REWRITE],
      context: [CONTEXT],
    },
    denyingExits: 'nonzero',
  }),
  postToolUse: event({
    is: 'after-tool',
    input: { ...TOOL_CALL, 'toolResult.textResultForLlm': 'result' },
    constants: { 'toolResult.resultType': 'success' },
    answers: { context: [CONTEXT] },
    otherAnswers: ['modifiedResult'],
  }),
  agentStop: event({
    is: 'stop',
    input: STOP,
    constants: { stopReason: 'end_turn' },
    answers: { deny: [BLOCK] },
    denyingExits: 'none',
  }),
  subagentStop: event({
    is: 'subagent-stop',
    input: { ...STOP, agentName: 'agent' },
    answers: { deny: [BLOCK] },
    otherAnswers: ['modifiedResponse'],
    denyingExits: 'none',
  }),
  preCompact: event({ is: 'compact', input: { transcriptPath: 'transcript', trigger: 'cause' } }),
};

/** The same event in its other spelling, which selects another payload. */
function pascalCase({ input, constants = {}, ...rest }: NativeEvent): NativeEvent {
  const respell = <T>(fields: Readonly<Record<string, T>>) =>
    Object.fromEntries(Object.entries(fields).map(([path, value]) => [snakeCase(path), value]));
  const more: Record<string, Fact> = { hook_event_name: 'event', timestamp: 'time' };
  return { ...rest, input: { ...respell(input), ...more }, constants: respell(constants), tools: pascalCaseTools };
}

const snakeCase = (path: string) =>
  path.replace('toolArgs', 'toolInput').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const hook = {
  events: {
    ...camelCase,
    SessionStart: pascalCase(camelCase.sessionStart),
    SessionEnd: pascalCase(camelCase.sessionEnd),
    UserPromptSubmit: pascalCase(camelCase.userPromptSubmitted),
    PreToolUse: pascalCase(camelCase.preToolUse),
    PostToolUse: pascalCase(camelCase.postToolUse),
    Stop: pascalCase(camelCase.agentStop),
    SubagentStop: pascalCase(camelCase.subagentStop),
    PreCompact: pascalCase(camelCase.preCompact),
  },
  otherBlockingEvents: ['permissionRequest', 'PermissionRequest'],
  tools,
  loading: {
    otherEvents: [
      'postToolUseFailure',
      'subagentStart',
      'errorOccurred',
      'notification',
      'userPromptTransformed',
    ].flatMap((name) => [name, name.charAt(0).toUpperCase() + name.slice(1)]),
    types: { command: ['bash', 'powershell', 'command', 'exec'], http: ['url'], prompt: ['prompt'] },
    defaultType: 'command',
    values: { timeoutSec: VALUE.positive, timeout: VALUE.positive },
    argsBeside: 'exec',
    takesLoneHandlers: true,
    voidsAll: (_, level) => level === 'handler',
    refuses: ({ version = 1 }) => (version === 1 ? undefined : '"version" must be 1.'),
  },
  matching: 'whole',
  handler: {
    keys: ['bash', 'command', 'exec', 'args', 'powershell', 'cwd', 'env', 'timeoutSec', 'timeout'],
    read: (handler) => ({
      command: asString(handler.bash ?? handler.command ?? handler.exec),
      args: handler.exec === undefined ? undefined : asStrings(handler.args),
      windowsCommand: asString(handler.powershell),
      cwd: asString(handler.cwd),
      env: stringMap(handler.env),
      timeoutSeconds: positiveNumber(handler.timeoutSec ?? handler.timeout),
    }),
  },
  defaultTimeoutSeconds: 30,
  variables: {
    PLUGIN_ROOT: 'root',
    COPILOT_PLUGIN_ROOT: 'root',
    COPILOT_PLUGIN_DATA: 'data',
    COPILOT_PROJECT_DIR: 'project',
    CLAUDE_PLUGIN_ROOT: 'root',
    CLAUDE_PLUGIN_DATA: 'data',
    CLAUDE_PROJECT_DIR: 'project',
  },
  document: {
    file: 'hooks/hooks.json',
    field: 'hooks',
    root: '${PLUGIN_ROOT}',
    header: { version: 1 },
    entry: ({ command, matcher, timeoutSeconds }) => ({
      type: 'command',
      matcher,
      command,
      timeoutSec: timeoutSeconds,
    }),
  },
} satisfies HookFormat;
