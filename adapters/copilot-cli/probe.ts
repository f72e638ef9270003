import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import type { Listed, ListedServer } from '../../src/adapter/probing.js';
import {
  addThroughCatalogs,
  connectJsonRpc,
  contentLengthFraming,
  serverStatus,
  splitQualified,
} from '../../src/adapter/probing.js';
import { program } from './program.js';
import { turn } from './turn.js';

interface SessionSkill {
  name: string;
  path?: string;
  pluginName?: string;
}

interface SessionServer {
  name: string;
  status: string;
  sourcePlugin?: string;
  error?: string;
}

type SessionCall = <Result>(method: string, params?: object) => Promise<Result>;

// Naming a provider of one's own replaces the login. No listing calls it.
const provider = { type: 'openai', baseUrl: 'http://127.0.0.1:9/v1' };

const environment = (sandbox: Sandbox) => ({
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
  COPILOT_MODEL: 'mock',
  COPILOT_PROVIDER_BASE_URL: provider.baseUrl,
  XDG_CACHE_HOME: sandbox.cache,
});

const copilot = (sandbox: Sandbox, ...args: string[]) =>
  sandbox.run([program.command, ...args], { env: environment(sandbox) });

export const probe: Probe = {
  turn,
  add: (sandbox, plugins) =>
    addThroughCatalogs(sandbox, plugins, {
      catalogFile: '.github/plugin/marketplace.json',
      addMarketplace: (folder) => copilot(sandbox, 'plugin', 'marketplace', 'add', folder),
      install: (id) => copilot(sandbox, 'plugin', 'install', id),
    }),

  async observe(sandbox, plugins) {
    const headless = sandbox.start([program.command, '--headless', '--stdio'], { env: environment(sandbox) });
    try {
      const rpc = connectJsonRpc(headless, contentLengthFraming);
      const session = { model: 'mock', provider, workingDirectory: sandbox.project, enableConfigDiscovery: true };
      const { sessionId } = await rpc.request<{ sessionId: string }>('session.create', session);
      const call: SessionCall = (method, params) => rpc.request(`session.${method}`, { sessionId, ...params });

      const isOurs = ({ plugin }: Listed) => plugins.some(({ name }) => name === plugin);
      const { skills } = await call<{ skills: SessionSkill[] }>('skills.list');
      const { agents } = await call<{ agents: { id: string }[] }>('agent.list');
      return {
        skills: skills.filter(isRealSkill).map(listed).filter(isOurs),
        commands: skills
          .filter((skill) => !isRealSkill(skill))
          .map(listed)
          .filter(isOurs),
        agents: agents.flatMap(({ id }) => splitQualified(id, plugins)),
        servers: (await listServers(call, sandbox.startLimitMs)).filter(isOurs),
      };
    } finally {
      await headless.stop();
    }
  },
};

/** Copilot lists commands among the skills. */
const isRealSkill = ({ path = '' }: SessionSkill) => basename(path) === 'SKILL.md';
const listed = ({ name, pluginName }: SessionSkill): Listed => ({ name, plugin: pluginName });

async function listServers(call: SessionCall, limitMs: number): Promise<ListedServer[]> {
  const servers = await settledServers(call, limitMs);
  return Promise.all(
    servers.map(async ({ name, status, sourcePlugin, error }) => {
      const { tools } =
        status === 'connected'
          ? await call<{ tools: { name: string }[] }>('mcp.listTools', { serverName: name })
          : { tools: [] };
      return { name, plugin: sourcePlugin, status: serverStatus(status), tools: tools.map((tool) => tool.name), error };
    }),
  );
}

async function settledServers(call: SessionCall, limitMs: number): Promise<SessionServer[]> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const { servers } = await call<{ servers: SessionServer[] }>('mcp.list');
    if (Date.now() > deadline || servers.every(({ status }) => status !== 'pending')) return servers;
    await sleep(100);
  }
}
