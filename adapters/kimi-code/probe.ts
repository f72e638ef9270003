import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { outputJson } from 'fs-extra/esm';
import { escapeRegExp } from '../../src/adapter/data.js';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import { objectsIn, peekSettings } from '../../src/adapter/installing.js';
import { announcement, chatTurn, connectJsonRpc, listedIn, listening } from '../../src/adapter/probing.js';
import { tools } from './formats.js';
import { installer, recordOf } from './installer.js';

const MODEL = { KIMI_MODEL_NAME: 'm', KIMI_MODEL_API_KEY: 'dummy', KIMI_MODEL_PROVIDER_TYPE: 'openai' };

const start = (sandbox: Sandbox, origin: string, ...args: string[]) =>
  sandbox.start(['kimi', ...args], { env: { ...installer.env, ...MODEL, KIMI_MODEL_BASE_URL: `${origin}/v1` } });

/** Only the full-screen interface runs a command. It draws on a pipe as on a terminal. */
async function typeIn(sandbox: Sandbox, origin: string, prompt: string) {
  const kimi = start(sandbox, origin, '--auto');
  const type = (keys: string, until: RegExp) => {
    kimi.stdin.write(keys);
    return announcement(kimi, until, 'screen');
  };
  if ((await type('', /(Trust this folder|No session yet)/)).startsWith('Trust')) await type('\r', /(No session yet)/);
  // Commands load after that, which only the menu of completions shows. Ctrl-U clears the line.
  const [name = ''] = prompt.split(/\s/);
  const menu = new RegExp(`(→ ${escapeRegExp(name.slice(1, 16))})`);
  for (let tries = 0; tries < 20; tries++) if (await Promise.race([type(`\x15${name}`, menu), setTimeout(250)])) break;
  await type(`\x15\x1b[200~${prompt} \x1b[201~`, /(> \/)/);
  const said = await type('\r', /(● ok|Error: \[.*|Unknown .*)/);
  await kimi.stop();
  return { stdout: said, stderr: '' };
}

const turn = chatTurn(tools, {
  readsFirst: true,
  wording: {
    hasFailed: ({ text }) => text.includes('<system>ERROR:'),
    unframe: (text, { name }) =>
      (name === 'Read' ? text.replace(/^\d+\t/gm, '') : text).replace(/^Wall time: .*\n|<system>.*<\/system>\n?/g, ''),
  },
  command: (plugin, name) => `/${plugin}:${name}`,
  skill: (_, name) => `/skill:${name}`,
  useSkill: (_, skill, args) => ({ name: 'Skill', input: { skill, ...(args && { args }) } }),
  run: (sandbox, origin, { prompt, invokes }) =>
    invokes ? typeIn(sandbox, origin, prompt) : start(sandbox, origin, `--prompt=${prompt}`).finished,
});

export const probe: Probe = {
  turn,
  async add({ home }, plugins) {
    const file = join(home, '.kimi-code/plugins/installed.json');
    const added = plugins.map(({ name, folder }) => recordOf(name.replaceAll('.', '-'), folder));
    await outputJson(file, { version: 1, plugins: [...objectsIn(peekSettings(file).plugins), ...added] });
  },

  observe: listening(turn, async (sandbox, _, { origin, heard, servers }) => {
    const kimi = start(sandbox, origin, 'acp');
    const [typeable, rpc] = [announcement(kimi, /"availableCommands":(\[.*\])/), connectJsonRpc(kimi)];
    await rpc.request('initialize', { protocolVersion: 1, clientCapabilities: {} });
    const session = await rpc.request<object>('session/new', { cwd: sandbox.project, mcpServers: [] });
    for (const text of ['Hello.', '/mcp'])
      await rpc.request('session/prompt', { ...session, prompt: [{ type: 'text', text }] });
    kimi.stdin.end();
    const { stdout } = await kimi.finished;

    const agentTool = heard().tools.find(({ name }) => name === 'Agent');
    const lineOf = (plugin: string, server: string) =>
      stdout.split(`plugin-${plugin.replaceAll('.', '-')}:${server} `)[1];
    return {
      skills: listedIn(await typeable, /"name":"skill:([^"]+)"/g),
      agents: listedIn(agentTool?.description, /^- ([\w-]+): /gm),
      servers: servers((...server) => ({ status: /^[^:]*: (\w+)/.exec(lineOf(...server) ?? '')?.[1] })),
    };
  }),
};
