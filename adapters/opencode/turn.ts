import { chatCompletions, type TurnDriver } from '../../src/adapter/probing.js';
import { program } from './program.js';

export const env = { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' };

export function envWithModel(origin: string) {
  const options = { baseURL: `${origin}/v1`, apiKey: 'dummy' };
  const mock = { npm: '@ai-sdk/openai-compatible', options, models: { m: {} } };
  return { ...env, OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: 'mock/m', provider: { mock } }) };
}

export const turn: TurnDriver = {
  protocol: chatCompletions,
  shell: (command) => ({ name: 'bash', input: { command, description: 'A check' } }),
  write: (path) => ({ name: 'write', input: { filePath: path, content: 'text' } }),
  command: (plugin, name) => `/${plugin}:${name}`,
  run(sandbox, origin, { prompt }) {
    // `run` takes a command by a flag, and would quote an argument that holds a space.
    const [first = '', ...words] = prompt.split(' ');
    const message = first.startsWith('/') ? ['--command', first.slice(1), ...words] : [first, ...words];
    return sandbox.run([program.command, 'run', '--title', 'test', ...message], { env: envWithModel(origin) });
  },
};
