import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import {
  addThroughCatalogs,
  type Listed,
  type ListedServer,
  serverStatus,
  splitQualified,
} from '../../src/adapter/probing.js';
import { program } from './program.js';
import { environment, type SessionCall, turn, withSession } from './turn.js';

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

// No listing calls the model.
const NO_MODEL = 'http://127.0.0.1:9';

const copilot = (sandbox: Sandbox, ...args: string[]) =>
  sandbox.run([program.command, ...args], { env: environment(sandbox, NO_MODEL) });

export const probe: Probe = {
  turn,
  add: (sandbox, plugins) =>
    addThroughCatalogs(sandbox, plugins, {
      catalogFile: '.github/plugin/marketplace.json',
      addMarketplace: (folder) => copilot(sandbox, 'plugin', 'marketplace', 'add', folder),
      install: (id) => copilot(sandbox, 'plugin', 'install', id),
    }),

  observe: (sandbox, plugins) =>
    withSession(sandbox, NO_MODEL, async (call) => {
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
    }),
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
