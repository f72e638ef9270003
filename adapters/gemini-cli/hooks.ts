import { asString, quote } from '../../src/adapter/data.js';
import {
  type AnswerShape,
  type HookFormat,
  type NativeEvent,
  positiveNumber,
  stringMap,
  VALUE,
} from '../../src/adapter/dialects.js';
import { BLOCK, CONTEXT, event as claudeEvent, matcherGroup } from '../claude-code/hooks.js';
import { tools } from './tools.js';

export const ROOT = '${extensionPath}';

export const DENY: AnswerShape = { marks: { decision: 'deny' }, value: 'reason' };

const event = ({ input, ...rest }: NativeEvent) =>
  claudeEvent({ input: { timestamp: 'time', ...input }, denyingExits: 'above-one', plainOutput: 'notice', ...rest });

const TOOL_CALL = {
  tool_name: 'tool',
  tool_input: 'input',
  'mcp_context.server_name': 'server',
  'mcp_context.tool_name': 'serverTool',
} as const;

/** Less than a shell needs to start a script, and so most likely meant as seconds. */
const SHORTEST_TIMEOUT_MS = 300;
const MATCHED_EXACTLY = ['SessionStart', 'SessionEnd', 'PreCompress'];

export const hook: HookFormat = {
  events: {
    SessionStart: event({
      is: 'session-start',
      input: { source: 'cause' },
      causes: { startup: 'startup', resume: 'resume', clear: 'clear' },
      answers: { context: [CONTEXT] },
    }),
    SessionEnd: event({ is: 'session-end', input: { reason: 'cause' } }),
    BeforeAgent: event({
      is: 'prompt',
      input: { prompt: 'prompt' },
      answers: { deny: [DENY, BLOCK], context: [CONTEXT] },
    }),
    BeforeTool: event({
      is: 'before-tool',
      input: TOOL_CALL,
      answers: {
        deny: [DENY, BLOCK],
        ask: [{ marks: { decision: 'ask' }, value: 'systemMessage' }],
        rewrite: [{ value: 'hookSpecificOutput.tool_input' }],
      },
      // After a question, `gemini -p` waits for ever.
      asksUnreliably: true,
    }),
    AfterTool: event({
      is: 'after-tool',
      input: { ...TOOL_CALL, 'tool_response.llmContent': 'result' },
      answers: { deny: [DENY, BLOCK], context: [CONTEXT] },
      hidesResult: true,
      otherAnswers: ['hookSpecificOutput.tailToolCallRequest'],
    }),
    AfterAgent: event({
      is: 'stop',
      input: { prompt: 'prompt', prompt_response: 'answer', stop_hook_active: 'repeated' },
      answers: { deny: [DENY, BLOCK] },
      otherAnswers: ['hookSpecificOutput.clearContext'],
    }),
    PreCompress: event({
      is: 'compact',
      input: { trigger: 'cause' },
      caveat: 'Gemini CLI fires it whenever it considers compressing, even on a first short turn.',
    }),
  },
  otherBlockingEvents: ['BeforeModel', 'AfterModel', 'BeforeToolSelection'],
  tools,
  loading: {
    otherEvents: ['Notification'],
    types: { command: ['command'] },
    values: { matcher: VALUE.text },
    voidsAll: () => false,
    misreads(name, { timeout }, matcher) {
      if (timeout !== undefined && (positiveNumber(timeout) ?? 0) <= SHORTEST_TIMEOUT_MS)
        return `Its "timeout" counts milliseconds, and must be a number well above ${SHORTEST_TIMEOUT_MS}.`;
      return MATCHED_EXACTLY.includes(name) && !/^(?:\w*|\*)$/.test(matcher.trim())
        ? `A matcher of ${name} is one exact word, so ${quote(matcher)} matches nothing.`
        : undefined;
    },
  },
  matching: 'search',
  handler: {
    keys: ['command', 'timeout', 'env'],
    read({ command, timeout, env }) {
      const milliseconds = positiveNumber(timeout);
      return { command: asString(command), env: stringMap(env), timeoutSeconds: milliseconds && milliseconds / 1000 };
    },
  },
  defaultTimeoutSeconds: 60,
  variables: {
    GEMINI_PROJECT_DIR: 'project',
    GEMINI_CWD: 'project',
    GEMINI_SESSION_ID: 'session',
    CLAUDE_PROJECT_DIR: 'project',
  },
  placeholders: { [ROOT]: 'root', '${workspacePath}': 'project', '${/}': 'separator', '${pathSeparator}': 'separator' },
  document: {
    file: 'hooks/hooks.json',
    root: ROOT,
    entry: (handler) => matcherGroup({ ...handler, timeoutSeconds: handler.timeoutSeconds * 1000 }),
  },
};
