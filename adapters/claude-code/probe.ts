import { findEvent } from '../../src/adapter/data.js';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import { addThroughCatalogs, serverStatus, splitQualified, toolsUnder } from '../../src/adapter/probing.js';
import { program } from './program.js';
import { turn } from './turn.js';

interface InitEvent {
  skills: string[];
  slash_commands: string[];
  agents: string[];
  tools: string[];
  mcp_servers: { name: string; status: string }[];
}

interface ContextReport {
  context_usage: { skills?: { name: string }[] };
}

const environment = ({ startLimitMs }: Sandbox) => ({
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  // Otherwise the session starts before a slow server has answered.
  MCP_CONNECTION_NONBLOCKING: '0',
  MCP_CONNECT_TIMEOUT_MS: String(startLimitMs),
});

const claude = (sandbox: Sandbox, ...args: string[]) =>
  sandbox.run([program.command, ...args], { env: environment(sandbox) });
const toolPrefix = (serverId: string) => `mcp__${serverId.replace(/[^\w-]/g, '_')}__`;

export const probe: Probe = {
  turn,
  add: (sandbox, plugins) =>
    addThroughCatalogs(sandbox, plugins, {
      catalogFile: '.claude-plugin/marketplace.json',
      addMarketplace: (folder) => claude(sandbox, 'plugin', 'marketplace', 'add', folder),
      install: (id) => claude(sandbox, 'plugin', 'install', id),
    }),

  async observe(sandbox, plugins) {
    // A built-in command starts a session without calling a model.
    const session = ['-p', '/context', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'];
    const { stdout } = await claude(sandbox, ...session);
    const init = findEvent<InitEvent>(stdout, { type: 'system', subtype: 'init' });
    // The init event leaves out the skills that only the model may invoke.
    const { skills: offered = [] } = findEvent<ContextReport>(stdout, { type: 'assistant' }).context_usage;
    const modelOnly = offered.map(({ name }) => name).filter((name) => !init.slash_commands.includes(name));

    const fromPlugins = (names: string[]) => names.flatMap((name) => splitQualified(name, plugins));
    const prefixes = init.mcp_servers.map(({ name }) => toolPrefix(name));
    return {
      skills: fromPlugins([...init.skills, ...modelOnly]),
      // The skills cannot be taken out: a command that only the user may start is listed as both.
      commands: fromPlugins(init.slash_commands),
      agents: fromPlugins(init.agents),
      servers: init.mcp_servers.flatMap(({ name: id, status }) =>
        splitQualified(id.replace(/^plugin:/, ''), plugins).map((server) => ({
          ...server,
          status: serverStatus(status),
          tools: toolsUnder(toolPrefix(id), prefixes, init.tools),
        })),
      ),
    };
  },
};
