import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { outputFile } from 'fs-extra/esm';
import { asObject, asText, parseJson } from '../../src/adapter/data.js';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import { chatTurn, filesIn, listening, splitQualified } from '../../src/adapter/probing.js';
import { tools } from './formats.js';
import { copyOf, env, filesBeside } from './installer.js';

// A busy machine must not cost a plugin its module.
const cline = (sandbox: Sandbox, ...args: string[]) =>
  sandbox.run(['cline', ...args], { env: { ...env, CLINE_PLUGIN_IMPORT_TIMEOUT_MS: '30000' } });

/** A result is JSON, or text where a skill gives it. A list has an item for each command or file. */
function itemsIn(text: string) {
  const parsed = parseJson(text);
  return 'value' in parsed ? [parsed.value].flat().map(asObject) : [{ result: text }];
}

const turn = chatTurn(tools, {
  shell: (command) => ({ name: 'run_commands', input: { commands: [command] } }),
  read: (path) => ({ name: 'read_files', input: { files: [{ path }] } }),
  mcp: { ...tools.mcp, isHashed: true },
  wording: {
    serverEnded: /^MCP process exited/,
    hasFailed: ({ text }) => itemsIn(text).some(({ error, isError }) => error || isError),
    unframe(text, { name }) {
      const texts = itemsIn(text).map(({ result, error, content }) =>
        Array.isArray(content) ? content.map((part) => asObject(part).text).join('\n') : asText(result || error || ''),
      );
      return texts.join('\n').replace(name === 'read_files' ? /^ *\d+ \| /gm : /^$/g, '');
    },
  },
  command: (plugin, name) => `/${plugin}:${name}`,
  skill: (plugin, name) => `/${plugin}:${name}`,
  pointsAtSkills: true,
  useSkill: (plugin, name, args) => ({ name: 'skills', input: { skill: `${plugin}:${name}`, ...(args && { args }) } }),
  async run(sandbox, origin, { prompt }) {
    await cline(sandbox, 'auth', '-p', 'openai-compatible', '-k', 'dummy', '-m', 'm', '-b', `${origin}/v1`);
    // Its default mode offers no skills, and it takes one word for a mistyped command.
    return cline(sandbox, '--act', '--retries', '99', '--', /\s/.test(prompt) ? prompt : `${prompt} .`);
  },
});

export const probe: Probe = {
  turn,
  async add({ home }, plugins) {
    for (const { name, folder } of plugins) {
      await cp(folder, copyOf({ home }, name), { recursive: true, verbatimSymlinks: true });
      const machine = { home, platform: process.platform, env: {} };
      for (const { path, text } of filesBeside(machine, name, filesIn(folder))) await outputFile(path, text);
    }
  },

  observe: listening(turn, async (sandbox, plugins, { origin, heard, servers }) => {
    await turn.run(sandbox, origin, { prompt: 'Say hello.' });
    const offered = heard().tools;
    const log = await readFile(join(sandbox.home, '.cline/data/logs/cline.log'), 'utf8').catch(() => '');
    const reportOf = (plugin: string, server: string) => {
      const error = log.split(`server \\"${plugin}.${server}\\", skipping: `)[1]?.split('"}\n')[0];
      return { status: error && 'failed', error };
    };
    const skills = /Available skills: (.*)\./.exec(offered.find(({ name }) => name === 'skills')?.description ?? '');
    // An agent is a tool, with `_` for every other character of its name.
    const asTools = plugins.map((plugin) => ({ ...plugin, name: `subagent_${plugin.name.replace(/\W/g, '_')}` }));
    const agents = offered.flatMap(({ name }) => splitQualified(name, asTools, '_'));
    return {
      skills: (skills?.[1]?.split(', ') ?? []).flatMap((name) => splitQualified(name, plugins)),
      agents: agents.flatMap(({ name }) => [{ name }, { name: name.replaceAll('_', '-') }]),
      servers: servers(reportOf),
      seesOnlyTools: true,
    };
  }),
};
