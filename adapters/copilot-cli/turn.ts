import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { eventsIn } from '../../src/adapter/data.js';
import type { Sandbox } from '../../src/adapter/index.js';
import {
  builtInCalls,
  chatCompletions,
  connectJsonRpc,
  contentLengthFraming,
  type TurnDriver,
  type Wording,
} from '../../src/adapter/probing.js';
import { program } from './program.js';
import { tools } from './tools.js';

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
    const rpc = connectJsonRpc(headless, { framing: contentLengthFraming });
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

interface ToolEnd {
  data: { toolCallId: string; success: boolean };
}

const wording: Wording = {
  blocked: /^Denied by preToolUse hook/,
  shellFailed: /^<shellId: \S+ completed with exit code (?!0>)/m,
  hasFailed: ({ id }, printed) =>
    eventsIn<ToolEnd>(printed, { type: 'tool.execution_complete' }).some(
      ({ data }) => data.toolCallId === id && !data.success,
    ),
  unframe: (text) => text.replace(/^Denied by preToolUse hook: |^MCP server '[^']*': |\n?<shellId: [^>]*>/g, ''),
};

const calls = builtInCalls(tools, { shell: { description: 'A step' } });

export const turn: TurnDriver = {
  protocol: chatCompletions,
  ...calls,
  write(path, content) {
    // The other clients make the folder themselves.
    mkdirSync(dirname(path), { recursive: true });
    return calls.write(path, content);
  },
  mcp: tools.mcp,
  wording,
  skill: (plugin, name) => `/${plugin}:${name}`,
  useSkill: (_, skill) => ({ name: 'skill', input: { skill } }),
  command: (plugin, name) => `/${plugin}:${name}`,
  async run(sandbox, origin, { prompt: typed, invokes }) {
    const prompt = invokes ? await expand(sandbox, origin, typed) : typed;
    return sandbox.run([program.command, `--prompt=${prompt}`, '--allow-all', '--output-format', 'json'], {
      env: environment(sandbox, origin),
    });
  },
};
