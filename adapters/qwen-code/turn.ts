import { eventsIn } from '../../src/adapter/data.js';
import { builtInCalls, chatCompletions, type TurnDriver, type Wording } from '../../src/adapter/probing.js';
import { withoutCall } from '../gemini-cli/turn.js';
import { tools } from './hooks.js';
import { program } from './program.js';

export const envWithModel = (origin: string) => ({
  QWEN_CODE_NO_RELAUNCH: 'true',
  QWEN_USAGE_STATISTICS_ENABLED: 'false',
  OPENAI_API_KEY: 'dummy',
  OPENAI_BASE_URL: `${origin}/v1`,
  OPENAI_MODEL: 'mock',
});

interface ResultEvent {
  message: { content: { tool_use_id?: string; is_error?: boolean }[] };
}

const wording: Wording = {
  serverEnded: /^MCP tool execution may have completed before the connection failed/,
  hasFailed: ({ id }, printed) =>
    eventsIn<ResultEvent>(printed, { type: 'user' })
      .flatMap(({ message }) => message.content)
      .some((part) => part.tool_use_id === id && part.is_error),
  unframe(text, { input: { command } }) {
    const start = `Command: ${command}\n`;
    if (!text.startsWith(start)) return withoutCall(text);
    return text
      .slice(start.length)
      .replace(
        /^Directory: .*\nOutput: |\nError: \(none\)(?=\nExit Code)|\nExit Code: .*\nSignal: .*\nProcess Group.*/g,
        '',
      );
  },
};

export const turn: TurnDriver = {
  protocol: chatCompletions,
  ...builtInCalls(tools),
  mcp: tools.mcp,
  wording,
  deferredTools: (told) => [...told.matchAll(/^- "(mcp__[^"]+)": /gm)].map(([, name = '']) => name),
  skill: (plugin, name) => `/${plugin}:${name}`,
  useSkill: (plugin, name, args) => ({ name: 'skill', input: { skill: `${plugin}:${name}`, ...(args && { args }) } }),
  command: (_, name) => `/${name}`,
  run: (sandbox, origin, { prompt }) =>
    sandbox.run([program.command, '--auth-type', 'openai', '--yolo', '-o', 'stream-json', `--prompt=${prompt}`], {
      env: envWithModel(origin),
    }),
};
