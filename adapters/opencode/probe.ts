import { join } from 'node:path';
import { ensureDir, outputJson } from 'fs-extra/esm';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import {
  announcement,
  chatCompletions,
  type Listed,
  listedAt,
  type RunningProcess,
  serverStatus,
  splitQualified,
  toolsUnder,
  withMockModel,
} from '../../src/adapter/probing.js';
import { quietEnv, type Relative } from './family.js';
import { envWithModel, turnOf } from './turn.js';

type Api = <Result>(path: string, body?: object) => Promise<Result>;

const toolPrefix = (server: string) => `${server.replace(/[^\w-]/g, '_')}_`;

export const probeOf = (client: Relative): Probe => ({
  turn: turnOf(client),
  async add(sandbox, plugins) {
    await markDependenciesInstalled(client, sandbox);
    for (const { folder } of plugins)
      await sandbox.run([client.program.command, 'plugin', folder, '-g'], { env: quietEnv(client) });
  },

  observe: (sandbox, plugins) =>
    withMockModel(chatCompletions.end, async ({ origin, requests }) => {
      const server = sandbox.start([client.program.command, 'serve', '--hostname', '127.0.0.1', '--port', '0'], {
        env: envWithModel(client, origin),
      });
      try {
        const api = await connect(server);
        const skills = await api<{ name: string; location: string }[]>('/skill');
        const commands = await api<{ name: string; source: string }[]>('/command');
        const agents = await api<{ name: string; native?: boolean }[]>('/agent');
        const servers = await api<Record<string, { status: string; error?: string }>>('/mcp');

        // No listing has the servers' tools, so they are read from what the client sends to its model.
        const session = await api<{ id: string }>('/session', { title: 'probe' });
        await api(`/session/${session.id}/message`, { parts: [{ type: 'text', text: 'hi' }] });
        const prefixes = Object.keys(servers).map(toolPrefix);
        const offered = [...new Set(requests.flatMap(chatCompletions.tools))];

        const unqualified = ({ name }: Listed) => splitQualified(name, plugins)[0] ?? { name };
        return {
          skills: skills.flatMap(({ name, location }) => listedAt(name, location, plugins)),
          commands: commands.flatMap(({ name, source }) => (source === 'command' ? splitQualified(name, plugins) : [])),
          agents: agents.filter(({ native }) => !native).map(unqualified),
          servers: Object.entries(servers).map(([key, { status, error }]) => ({
            ...(splitQualified(key, plugins, '-')[0] ?? { name: key }),
            status: serverStatus(status),
            tools: toolsUnder(toolPrefix(key), prefixes, offered),
            error,
          })),
        };
      } finally {
        await server.stop();
      }
    }),
});

/** Offline, the client otherwise stalls on installing its plugin API into its config folder. */
async function markDependenciesInstalled({ id, pluginApi }: Relative, sandbox: Sandbox): Promise<void> {
  const config = join(sandbox.home, '.config', id);
  await ensureDir(join(config, 'node_modules'));
  const lock = { packages: { '': { dependencies: { [pluginApi]: '*' } } } };
  await outputJson(join(config, 'package-lock.json'), lock);
}

async function connect(server: RunningProcess): Promise<Api> {
  const origin = await announcement(server, /listening on (http:\S+)/);
  return async <Result>(path: string, body?: object) => {
    const post = body && {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await fetch(origin + path, post);
    if (!response.ok) throw new Error(`The client answered ${path} with ${response.status}: ${await response.text()}`);
    return (await response.json()) as Result;
  };
}
