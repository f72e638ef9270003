import type { Sandbox } from '../../src/adapter/index.js';
import { chatCompletions, connectJsonRpc, contentLengthFraming, type TurnDriver } from '../../src/adapter/probing.js';
import { program } from './program.js';

export const environment = (sandbox: Sandbox, origin: string) => ({
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
  COPILOT_MODEL: 'mock',
  COPILOT_PROVIDER_BASE_URL: `${origin}/v1`,
  XDG_CACHE_HOME: sandbox.cache,
});

export type SessionCall = <Result>(method: string, params?: object) => Promise<Result>;

/** Lends a session of the headless client. Naming a provider of one's own replaces the login. */
export async function withSession<T>(
  sandbox: Sandbox,
  origin: string,
  use: (call: SessionCall) => Promise<T>,
): Promise<T> {
  const headless = sandbox.start([program.command, '--headless', '--stdio'], { env: environment(sandbox, origin) });
  try {
    const rpc = connectJsonRpc(headless, contentLengthFraming);
    const provider = { type: 'openai', baseUrl: `${origin}/v1` };
    const session = { model: 'mock', provider, workingDirectory: sandbox.project, enableConfigDiscovery: true };
    const { sessionId } = await rpc.request<{ sessionId: string }>('session.create', session);
    return await use((method, params) => rpc.request(`session.${method}`, { sessionId, ...params }));
  } finally {
    await headless.stop();
  }
}

/** `-p` sends a slash command as it is, so the client is asked to expand it as its terminal interface does. */
function expand(sandbox: Sandbox, origin: string, typed: string): Promise<string> {
  const [name = '', ...words] = typed.slice(1).split(' ');
  return withSession(sandbox, origin, async (call) => {
    await call('skills.list');
    return (await call<{ prompt: string }>('commands.invoke', { name, input: words.join(' ') })).prompt;
  });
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
