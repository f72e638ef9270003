import type { Probe, Sandbox } from '../../src/adapter/index.js';
import { addThroughCatalogs, connectJsonRpc, type ListedServer, splitQualified } from '../../src/adapter/probing.js';
import { addRoles, offeredRoles } from './probed-roles.js';
import { program } from './program.js';
import { turn } from './turn.js';

interface SkillList {
  data: { skills: { name: string }[] }[];
}

interface ServerStatus {
  name: string;
  pluginId?: string | null;
  tools: Record<string, unknown>;
  toolsError?: string | null;
}

const codex = (sandbox: Sandbox, ...args: string[]) => sandbox.run([program.command, ...args]);

export const probe: Probe = {
  turn,
  async add(sandbox, plugins) {
    addRoles(sandbox, plugins);
    await addThroughCatalogs(sandbox, plugins, {
      catalogFile: '.agents/plugins/marketplace.json',
      addMarketplace: (folder) => codex(sandbox, 'plugin', 'marketplace', 'add', folder),
      install: (id) => codex(sandbox, 'plugin', 'add', id),
    });
  },

  async observe(sandbox, plugins) {
    const appServer = sandbox.start([program.command, 'app-server', '-c', 'analytics.enabled=false']);
    try {
      const rpc = connectJsonRpc(appServer);
      await rpc.request('initialize', { clientInfo: { name: 'plugport', version: '0' } });
      rpc.notify('initialized');
      const skills = await rpc.request<SkillList>('skills/list', { cwds: [sandbox.project] });
      const servers = await rpc.request<{ data: ServerStatus[] }>('mcpServerStatus/list');
      return {
        skills: skills.data.flatMap((folder) => folder.skills).flatMap(({ name }) => splitQualified(name, plugins)),
        servers: servers.data.flatMap(fromPlugin),
        agents: await offeredRoles(sandbox, plugins),
      };
    } finally {
      await appServer.stop();
    }
  },
};

function fromPlugin({ name, pluginId, tools, toolsError }: ServerStatus): ListedServer[] {
  if (!pluginId) return [];
  const status = toolsError ? 'failed' : 'connected';
  return [{ name, plugin: pluginId.split('@')[0], status, tools: Object.keys(tools), error: toolsError ?? undefined }];
}
