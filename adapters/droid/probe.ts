import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { outputFile, outputJson } from 'fs-extra/esm';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import { peekSettings } from '../../src/adapter/installing.js';
import {
  addThroughCatalogs,
  announcement,
  chatTurn,
  connectJsonRpc,
  filesIn,
  type Listed,
  listedIn,
  listening,
  serverStatus,
} from '../../src/adapter/probing.js';
import { tidied, tools } from './formats.js';
import { env as quiet } from './installer.js';
import { CATALOG, layout } from './layout.js';

// Otherwise it tries for six seconds to send its statistics before it exits.
const env = { ...quiet, FACTORY_AIRGAP_ENABLED: 'true' };
const named = (listed: Listed[]) => listed.map(({ name }) => ({ name }));

interface Listings {
  skills: { name: string; filePath: string }[];
  commands: Listed[];
  servers: { name: string; status: string; error?: string }[];
  tools: { name: string; serverName: string }[];
}

/** A session as Droid's own interfaces hold one. A plain `droid exec` fires no hook on a prompt. */
async function openSession(sandbox: Sandbox, origin: string) {
  const file = join(sandbox.home, '.factory', 'settings.json');
  const model = { model: 'm', baseUrl: `${origin}/v1`, apiKey: 'dummy', provider: 'generic-chat-completion-api' };
  await outputJson(file, { ...peekSettings(file), customModels: [model] });
  const format = 'stream-jsonrpc';
  const droid = sandbox.start(['droid', 'exec', '--input-format', format, '--output-format', format], { env });
  const rpc = connectJsonRpc(droid, { frame: (id) => ({ id: `${id}`, type: 'request', factoryApiVersion: '1.0.0' }) });
  const ask = (method: string, params?: object) => rpc.request<Listings>(`droid.${method}`, params);
  const settings = { modelId: 'custom:m-0', skipPermissionsUnsafe: true, autonomyLevel: 'high' };
  await ask('initialize_session', { machineId: 'test', cwd: sandbox.project, ...settings });
  const end = Date.now() + sandbox.startLimitMs;
  while (Date.now() < end && (await ask('list_mcp_servers')).servers.some(({ status }) => status === 'connecting'))
    await setTimeout(100);

  /** Takes one turn, and ends the session. */
  async function say(text: string) {
    const ended = announcement(droid, /"notification":\{"type":"(agent_turn_completed|error)"/);
    await Promise.all([ended, ask('add_user_message', { text })]);
    droid.stdin.end();
    // Its output is mostly bookkeeping.
    return { ...(await droid.finished), stdout: '' };
  }
  return { ask, say };
}

const turn = chatTurn(tools, {
  required: { shell: { summary: 'A step' } },
  readsFirst: true,
  wording: {
    hasFailed: ({ text }) => text.startsWith('Error: '),
    unframe: (text) => text.replace(/^Error: |\s*\[Process exited with code \d+\]$/g, ''),
  },
  deferredTools: (told) => told.match(/^[\w-]+___\S+$/gm) ?? [],
  loadTool: (name) => ({ name: 'ToolSearch', input: { query: `select:${name}` } }),
  command: (_, name) => `/${name}`,
  skill: (_, name) => `/${name}`,
  useSkill: (_, skill) => ({ name: 'Skill', input: { skill } }),
  run: async (sandbox, origin, { prompt }) => (await openSession(sandbox, origin)).say(prompt),
});

export const probe: Probe = {
  turn,
  async add(sandbox, plugins) {
    for (const { folder } of plugins)
      for (const [path, file] of layout.atFolder(filesIn(folder), folder))
        await outputFile(join(folder, path), file.read());
    await addThroughCatalogs(sandbox, plugins, {
      catalogFile: CATALOG,
      namedByFolder: true,
      addMarketplace: (folder) => sandbox.run(['droid', 'plugin', 'marketplace', 'add', folder], { env }),
      install: (id) => sandbox.run(['droid', 'plugin', 'install', id, '--scope', 'user'], { env }),
    });
  },

  observe: listening(turn, async (sandbox, plugins, { origin, heard }) => {
    const { ask, say } = await openSession(sandbox, origin);
    const kinds = ['skills', 'commands', 'mcp_servers', 'mcp_tools'];
    const listed: Listings = Object.assign({}, ...(await Promise.all(kinds.map((kind) => ask(`list_${kind}`)))));
    await say('Hello.');
    const told = heard()
      .messages.map(({ text }) => text)
      .join('\n');
    const droids = told.split('Custom droids available')[1]?.split('\n\n')[0];

    const servers = plugins.flatMap(({ name: plugin, servers: names }) =>
      names.flatMap((name) => {
        const found = listed.servers.find((each) => each.name === tidied(name));
        const own = listed.tools.filter((tool) => tool.serverName === found?.name).map((tool) => tool.name);
        return found ? [{ name, plugin, status: serverStatus(found.status), tools: own, error: found.error }] : [];
      }),
    );
    const skills = listed.skills.filter(({ filePath }) => /[\\/]plugins[\\/]/.test(filePath));
    return {
      skills: named(skills),
      commands: named(listed.commands),
      agents: listedIn(droids, /^- ([\w-]+)/gm),
      servers,
    };
  }),
};
