import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { trailingDocument } from '../../src/adapter/data.js';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import { type ListedServer, type MockModel, messages, toolsUnder, withMockModel } from '../../src/adapter/probing.js';
import { configure, openclaw, turn } from './turn.js';

interface SkillReport {
  skills: { name: string; source: string }[];
}

const TOOL_PREFIX_LENGTH = 30;

const toolPrefix = (server: string) => `${server.replace(/[^\w-]/g, '-').slice(0, TOOL_PREFIX_LENGTH)}__`;

export const probe: Probe = {
  turn,
  async add(sandbox, plugins) {
    for (const { name, folder } of plugins) {
      const isListed = existsSync(join(dirname(folder), 'marketplace.json'));
      const source = isListed ? [name, '--marketplace', dirname(folder)] : [folder];
      await openclaw(sandbox, 'plugins', 'install', ...source, '--force', '--accept-capabilities');
    }
  },

  observe: (sandbox, plugins) =>
    withMockModel(messages.end, async (model) => {
      await configure(sandbox, model.origin);
      const { skills } = trailingDocument<SkillReport>((await openclaw(sandbox, 'skills', 'list', '--json')).stdout);
      const servers = plugins.flatMap((plugin) => plugin.servers);
      return {
        skills: skills.filter(({ source }) => source === 'openclaw-extra').map(({ name }) => ({ name })),
        servers: servers.length > 0 ? await startServers(sandbox, servers, model) : [],
        seesOnlyTools: true,
      };
    }),
};

/** Only a turn of the agent starts a plugin's servers. One that offers no tool and logs no failure goes unseen. */
async function startServers(sandbox: Sandbox, servers: string[], model: MockModel) {
  const { stderr } = await openclaw(sandbox, 'agent', '--local', '--agent', 'main', '-m', 'hi', '--json');
  const prefixes = servers.map(toolPrefix);
  const offered = [...new Set(model.requests.flatMap(messages.tools))];
  return servers.flatMap((name): ListedServer[] => {
    const tools = toolsUnder(toolPrefix(name), prefixes, offered);
    if (tools.length > 0) return [{ name, status: 'connected', tools }];
    const error = stderr.split('\n').find((line) => line.includes(`failed to start server "${name}"`));
    return error ? [{ name, status: 'failed', tools, error }] : [];
  });
}
