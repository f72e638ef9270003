import type { Sandbox } from '../../src/adapter/index.js';
import type { TurnDriver } from '../../src/adapter/probing.js';
import { chatCompletions, connectJsonRpc, contentLengthFraming } from '../../src/adapter/probing.js';
import { program } from './program.js';

const environment = (sandbox: Sandbox, origin: string) => ({
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
  COPILOT_MODEL: 'mock',
  COPILOT_PROVIDER_BASE_URL: `${origin}/v1`,
  XDG_CACHE_HOME: sandbox.cache,
});

/** `-p` sends a slash command as it is, so the client is asked to expand it as its terminal interface does. */
async function expand(sandbox: Sandbox, origin: string, typed: string): Promise<string> {
  const [name = '', ...words] = typed.slice(1).split(' ');
  const headless = sandbox.start([program.command, '--headless', '--stdio'], { env: environment(sandbox, origin) });
  try {
    const rpc = connectJsonRpc(headless, contentLengthFraming);
    const provider = { type: 'openai', baseUrl: `${origin}/v1` };
    const session = { model: 'mock', provider, workingDirectory: sandbox.project, enableConfigDiscovery: true };
    const { sessionId } = await rpc.request<{ sessionId: string }>('session.create', session);
    await rpc.request('session.skills.list', { sessionId });
    const invocation = { sessionId, name, input: words.join(' ') };
    return (await rpc.request<{ prompt: string }>('session.commands.invoke', invocation)).prompt;
  } finally {
    await headless.stop();
  }
}

export const turn: TurnDriver = {
  protocol: chatCompletions,
  shell: (command) => ({ name: 'bash', input: { command, description: 'A check' } }),
  write: (path) => ({ name: 'create', input: { path, file_text: 'text' } }),
  command: (plugin, name) => `/${plugin}:${name}`,
  async run(sandbox, origin, { prompt: typed }) {
    const prompt = typed.startsWith('/') ? await expand(sandbox, origin, typed) : typed;
    return sandbox.run([program.command, '-p', prompt, '--allow-all-tools'], { env: environment(sandbox, origin) });
  },
};
