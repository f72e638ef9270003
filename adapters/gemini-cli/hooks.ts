import type { HookFormat, NativeEvent, Shape } from '../../src/parts/hook-format.js';
import { positiveNumber, stringMap } from '../../src/parts/read-hooks.js';
import { asString } from '../../src/text/json.js';
import { BLOCK, CONTEXT, event as claudeEvent, matcherGroup } from '../claude-code/hooks.js';
import { tools } from './tools.js';

export const ROOT = '${extensionPath}';

export const DENY: Shape = { marks: { decision: 'deny' }, value: 'reason' };

const event = ({ input, ...rest }: NativeEvent) =>
  claudeEvent({ input: { timestamp: 'time', ...input }, denyingExits: 'above-one', plainOutput: 'notice', ...rest });

const TOOL_CALL = {
  tool_name: 'tool',
  tool_input: 'input',
  'mcp_context.server_name': 'server',
  'mcp_context.tool_name': 'serverTool',
} as const;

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
      answers: { deny: [DENY, BLOCK], rewrite: [{ value: 'hookSpecificOutput.tool_input' }] },
    }),
    AfterTool: event({
      is: 'after-tool',
      input: { ...TOOL_CALL, 'tool_response.llmContent': 'result' },
      answers: { deny: [DENY, BLOCK], context: [CONTEXT] },
      elsewhere: "A denial reaches the model beside the tool's result, and does not hide it.",
    }),
    AfterAgent: event({
      is: 'stop',
      input: { prompt: 'prompt', prompt_response: 'answer', stop_hook_active: 'repeated' },
      answers: { deny: [DENY, BLOCK] },
    }),
    PreCompress: event({
      is: 'compact',
      input: { trigger: 'cause' },
      caveat: 'Gemini CLI fires it whenever it considers compressing, even on a first short turn.',
    }),
  },
  otherBlockingEvents: ['BeforeModel', 'AfterModel', 'BeforeToolSelection'],
  tools,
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
