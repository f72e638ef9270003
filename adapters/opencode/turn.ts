import { eventsIn } from '../../src/adapter/data.js';
import { chatTurn, type Wording } from '../../src/adapter/probing.js';
import { quietEnv, type Relative, variableOf } from './family.js';
import { tools } from './formats.js';

export function envWithModel(client: Relative, origin: string) {
  const options = { baseURL: `${origin}/v1`, apiKey: 'dummy' };
  const mock = { npm: '@ai-sdk/openai-compatible', options, models: { m: {} } };
  const settings = JSON.stringify({ model: 'mock/m', provider: { mock } });
  return { ...quietEnv(client), [variableOf(client, 'CONFIG_CONTENT')]: settings };
}

interface ToolEvent {
  part: { callID: string; state: { status: string; metadata?: { exit?: number } } };
}

const wording: Wording = {
  excuse: (text) =>
    text === 'ripgrep execution failed'
      ? 'To load a skill with no network, the client needs ripgrep on PATH.'
      : undefined,
  hasFailed: ({ id }, printed) =>
    eventsIn<ToolEvent>(printed, { type: 'tool_use' }).some(
      ({ part: { callID, state } }) => callID === id && (state.status === 'error' || Boolean(state.metadata?.exit)),
    ),
  unframe: (text, { name }) => (name === 'read' ? text.replace(/^<path>.*<\/path>\n|^\d+: /gm, '') : text),
};

export const turnOf = (client: Relative) =>
  chatTurn(tools, {
    required: { shell: { description: 'A step' } },
    wording,
    skill: (_, name) => `/${name}`,
    useSkill: (_, name) => ({ name: 'skill', input: { name } }),
    command: (plugin, name) => `/${plugin}:${name}`,
    run(sandbox, origin, { prompt, invokes }) {
      // `run` takes a command by a flag, and would quote an argument that holds a space.
      const [first = '', ...words] = prompt.split(' ');
      const message = invokes ? ['--command', first.slice(1), '--', ...words] : ['--', first, ...words];
      const flags = ['--format', 'json', '--title', 'test', '--auto'];
      return sandbox.run([client.program.command, 'run', ...flags, ...message], { env: envWithModel(client, origin) });
    },
  });
