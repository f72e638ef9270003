import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { outputJson } from 'fs-extra/esm';
import { trailingDocument } from '../../src/adapter/data.js';
import type { Probe, ProbedPlugin, Sandbox } from '../../src/adapter/index.js';
import {
  chatCompletions,
  type ListedServer,
  type MockModel,
  toolsUnder,
  withMockModel,
} from '../../src/adapter/probing.js';
import { program } from './program.js';

interface SkillReport {
  skills: { name: string; source: string }[];
}

const TOOL_PREFIX_LENGTH = 30;

// `allow` keeps the built-in plugins from loading, but a turn would still look through them all.
const WITHOUT_BUILT_INS = { OPENCLAW_DISABLE_BUNDLED_PLUGINS: '1' };

function openclaw(sandbox: Sandbox, ...args: string[]) {
  const env = { NODE_COMPILE_CACHE: join(sandbox.cache, 'openclaw'), ...(args[0] === 'agent' && WITHOUT_BUILT_INS) };
  return sandbox.run([program.command, ...args], { env });
}
const pluginId = ({ name }: ProbedPlugin) => name.toLowerCase().replace(/[^a-z0-9]+/g, '-');
const toolPrefix = (server: string) => `${server.replace(/[^\w-]/g, '-').slice(0, TOOL_PREFIX_LENGTH)}__`;

export const probe: Probe = {
  async add(sandbox, plugins) {
    for (const { name, folder } of plugins) {
      const isListed = existsSync(join(dirname(folder), 'marketplace.json'));
      const source = isListed ? [name, '--marketplace', dirname(folder)] : [folder];
      await openclaw(sandbox, 'plugins', 'install', ...source, '--force', '--accept-capabilities');
    }
  },

  observe: (sandbox, plugins) =>
    withMockModel(chatCompletions.end, async (model) => {
      await configure(sandbox, plugins, model.origin);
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
  const offered = [...new Set(model.requests.flatMap(chatCompletions.tools))];
  return servers.flatMap((name): ListedServer[] => {
    const tools = toolsUnder(toolPrefix(name), prefixes, offered);
    if (tools.length > 0) return [{ name, status: 'connected', tools }];
    const error = stderr.split('\n').find((line) => line.includes(`failed to start server "${name}"`));
    return error ? [{ name, status: 'failed', tools, error }] : [];
  });
}

async function configure(sandbox: Sandbox, plugins: readonly ProbedPlugin[], origin: string): Promise<void> {
  const file = join(sandbox.home, '.openclaw', 'openclaw.json');
  const installed = JSON.parse(await readFile(file, 'utf8')) as { plugins?: object };
  const mock = {
    baseUrl: `${origin}/v1`,
    apiKey: 'dummy',
    api: 'openai-completions',
    models: [{ id: 'm', name: 'm' }],
  };
  await outputJson(file, {
    ...installed,
    // The built-in plugins would slow the start, and their skills look like anyone else's.
    plugins: { ...installed.plugins, allow: plugins.map(pluginId), slots: { memory: 'none' } },
    models: { providers: { mock } },
    agents: { defaults: { model: { primary: 'mock/m' } } },
    // With tool search on, the request leaves out the servers' tools.
    tools: { toolSearch: false },
  });
}
