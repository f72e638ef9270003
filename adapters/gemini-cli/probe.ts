import { join } from 'node:path';
import { outputJson } from 'fs-extra/esm';
import { trailingDocument } from '../../src/adapter/data.js';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import {
  generateContent,
  type Listed,
  type ListedServer,
  serverStatus,
  toolsUnder,
  withMockModel,
} from '../../src/adapter/probing.js';
import { program } from './program.js';
import { env, runWithModel, turn } from './turn.js';

interface ActiveExtension {
  name: string;
  isActive: boolean;
  skills?: { name: string }[];
  agents?: { name: string }[];
  mcpServers?: Record<string, unknown>;
}

const settings = { security: { auth: { selectedType: 'gemini-api-key' } }, privacy: { usageStatisticsEnabled: false } };

const toolPrefix = (server: string) => `mcp_${server.replace(/[^\w.:-]/g, '_')}_`;
const writeSettings = (sandbox: Sandbox) => outputJson(join(sandbox.home, '.gemini', 'settings.json'), settings);

export const probe: Probe = {
  turn,
  async add(sandbox, plugins) {
    await writeSettings(sandbox);
    for (const { folder } of plugins) {
      await sandbox.run([program.command, 'extensions', 'install', folder, '--consent', '--skip-settings'], { env });
    }
  },

  async observe(sandbox, plugins) {
    const extensions = await listExtensions(sandbox);
    const loaded = plugins.flatMap(({ name: plugin }) =>
      extensions
        .filter(({ name, isActive }) => isActive && name === plugin.replaceAll('.', '-'))
        .map((extension) => ({ ...extension, plugin })),
    );
    const servers = loaded.flatMap(({ plugin, mcpServers = {} }) =>
      Object.keys(mcpServers).map((name) => ({ name, plugin })),
    );
    return {
      skills: loaded.flatMap(({ plugin, skills = [] }) => skills.map(({ name }) => ({ name, plugin }))),
      agents: loaded.flatMap(({ plugin, agents = [] }) => agents.map(({ name }) => ({ name, plugin }))),
      servers:
        servers.length > 0
          ? await startServers(
              sandbox,
              servers,
              plugins.flatMap(({ hanging = [] }) => hanging),
            )
          : [],
    };
  },
};

async function listExtensions(sandbox: Sandbox): Promise<ActiveExtension[]> {
  const stderrFile = join(sandbox.temp, 'extensions.json');
  const { stderr } = await sandbox.run([program.command, 'extensions', 'list', '-o', 'json'], { env, stderrFile });
  return trailingDocument(stderr);
}

async function startServers(
  sandbox: Sandbox,
  servers: readonly Listed[],
  hanging: readonly string[],
): Promise<ListedServer[]> {
  // A turn waits ten minutes for a server that hangs. `mcp list` starts it too, and gives up sooner.
  const answering = servers.filter(({ name }) => !hanging.includes(name));
  const tools = answering.length > 0 ? await offeredTools(sandbox, answering) : [];
  const prefixes = servers.map(({ name }) => toolPrefix(name));
  const withTools = servers.map((server) => ({
    ...server,
    tools: toolsUnder(toolPrefix(server.name), prefixes, tools),
  }));
  // Tools prove a connection. Only a server without any is worth another start of the client.
  const statuses = withTools.every((server) => server.tools.length > 0) ? undefined : await listStatuses(sandbox);
  return withTools.map((server) => ({
    ...server,
    status: server.tools.length > 0 ? 'connected' : serverStatus(statuses?.get(server.name) ?? ''),
  }));
}

/** No listing has tools, so they are read from what the client sends to its model. */
function offeredTools(sandbox: Sandbox, servers: readonly Listed[]): Promise<string[]> {
  const allowed = servers.map(({ name }) => `--allowed-mcp-server-names=${name}`);
  return withMockModel(generateContent.end, async ({ origin, requests }) => {
    await runWithModel(sandbox, origin, ...allowed, '-p', 'hi');
    return generateContent.tools(requests[0] ?? {});
  });
}

async function listStatuses(sandbox: Sandbox): Promise<Map<string, string>> {
  const { stdout, stderr } = await sandbox.run([program.command, 'mcp', 'list'], { env });
  const rows = `${stdout}\n${stderr}`.matchAll(/^\S+ (.+?) \(from [^)]+\): .* - (\w+)$/gm);
  return new Map([...rows].map(([, name = '', status = '']) => [name, status]));
}
