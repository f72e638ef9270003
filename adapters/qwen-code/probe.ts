import { findEvent } from '../../src/adapter/data.js';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import { type Listed, type ListedServer, serverStatus, toolsUnder } from '../../src/adapter/probing.js';
import { parseExtensionList } from './extension-list.js';
import { program } from './program.js';
import { envWithModel, turn } from './turn.js';

interface SessionStartEvent {
  tools: string[];
  mcp_servers: { name: string; status: string }[];
}

// A session needs a provider, though a built-in command never calls it.
const env = envWithModel('http://127.0.0.1:9');

const qwen = (sandbox: Sandbox, ...args: string[]) => sandbox.run([program.command, ...args], { env });
const toolPrefix = (server: string) => `mcp__${server.replace(/[^\w-]/g, '_')}__`;

export const probe: Probe = {
  turn,
  async add(sandbox, plugins) {
    for (const { folder } of plugins) await qwen(sandbox, 'extensions', 'install', folder, '--consent');
  },

  async observe(sandbox, plugins) {
    const { stdout } = await qwen(sandbox, 'extensions', 'list');
    const extensions = parseExtensionList(stdout).filter(({ name }) => plugins.some((plugin) => plugin.name === name));
    const under = (heading: string): Listed[] =>
      extensions.flatMap(({ name: plugin, sections }) =>
        (sections.get(heading) ?? []).map((name) => ({ name, plugin })),
      );

    const servers = under('MCP servers');
    return {
      skills: under('Skills'),
      commands: under('Commands').map((command) => ({ ...command, name: command.name.replace(/^\//, '') })),
      agents: under('Agents'),
      servers: servers.length > 0 ? await startServers(sandbox, servers) : [],
    };
  },
};

async function startServers(sandbox: Sandbox, servers: readonly Listed[]): Promise<ListedServer[]> {
  const { stdout } = await qwen(sandbox, '--auth-type', 'openai', '-o', 'stream-json', '-p', '/stats');
  const init = findEvent<SessionStartEvent>(stdout, { type: 'system', subtype: 'init' });
  const prefixes = servers.map(({ name }) => toolPrefix(name));
  return servers.map((server) => {
    const tools = toolsUnder(toolPrefix(server.name), prefixes, init.tools);
    const isRespelled = !toolPrefix(server.name).includes(server.name);
    return {
      ...server,
      status: serverStatus(init.mcp_servers.find(({ name }) => name === server.name)?.status ?? ''),
      // The tools of a server whose name was respelled end in a hash.
      tools: isRespelled ? tools.map((tool) => tool.replace(/_[a-z0-9]+$/, '')) : tools,
    };
  });
}
