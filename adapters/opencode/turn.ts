import { eventsIn } from '../../src/adapter/data.js';
import { builtInCalls, chatCompletions, type TurnDriver, type Wording } from '../../src/adapter/probing.js';
import { tools } from './formats.js';
import { program } from './program.js';

export const env = { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' };

export function envWithModel(origin: string) {
  const options = { baseURL: `${origin}/v1`, apiKey: 'dummy' };
  const mock = { npm: '@ai-sdk/openai-compatible', options, models: { m: {} } };
  return { ...env, OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: 'mock/m', provider: { mock } }) };
}

interface ToolEvent {
  part: { callID: string; state: { status: string; metadata?: { exit?: number } } };
}

const wording: Wording = {
  excuse: (text) =>
    text === 'ripgrep execution failed'
      ? 'To load a skill with no network, OpenCode needs ripgrep on PATH.'
      : undefined,
  hasFailed: ({ id }, printed) =>
    eventsIn<ToolEvent>(printed, { type: 'tool_use' }).some(
      ({ part: { callID, state } }) => callID === id && (state.status === 'error' || Boolean(state.metadata?.exit)),
    ),
  unframe: (text, { name }) => (name === 'read' ? text.replace(/^<path>.*<\/path>\n|^\d+: /gm, '') : text),
};

export const turn: TurnDriver = {
  protocol: chatCompletions,
  ...builtInCalls(tools, { shell: { description: 'A step' } }),
  mcp: tools.mcp,
  wording,
  skill: (_, name) => `/${name}`,
  useSkill: (_, name) => ({ name: 'skill', input: { name } }),
  command: (plugin, name) => `/${plugin}:${name}`,
  run(sandbox, origin, { prompt, invokes }) {
    // `run` takes a command by a flag, and would quote an argument that holds a space.
    const [first = '', ...words] = prompt.split(' ');
    const message = invokes ? ['--command', first.slice(1), '--', ...words] : ['--', first, ...words];
    const flags = ['--format', 'json', '--title', 'test', '--auto'];
    return sandbox.run([program.command, 'run', ...flags, ...message], { env: envWithModel(origin) });
  },
};
