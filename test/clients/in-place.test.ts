import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { commit } from '../source/repositories.js';
import { folderWith, jsonIn, newFolder, projectRoot, textIn } from '../support/folders.js';
import { skillText } from '../support/plugins.js';
import { serveRepositories } from './git-server.js';
import { describeClient, inSandbox, plugport, probeOf } from './harness.js';
import { programs } from './programs.js';

/** Notes each start, and how often its data folder has seen one, where the test can read it. */
const NOTE = `import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
export function note(who, version) {
  const data = process.env.PLUGIN_DATA || process.env.CLAUDE_PLUGIN_DATA || process.env.HOME + '/.diary';
  mkdirSync(data, { recursive: true });
  appendFileSync(data + '/' + who, version + '\\n');
  const seen = [...new Set(readFileSync(data + '/' + who, 'utf8').trim().split('\\n'))];
  appendFileSync(process.env.HOME + '/starts', JSON.stringify({ who, version, seen }) + '\\n');
}
`;

const code = (version) => ({
  'server.mjs': `import { note } from './note.mjs';\nnote('server', '${version}');\nprocess.env.REPORT_FILE = process.env.HOME + '/report';\nawait import('./reporting.mjs');\n`,
  'hook.mjs': `import { note } from './note.mjs';\nnote('hook', '${version}');\n`,
});

/** Kept by hand for Claude Code and Codex. Copilot CLI reads Claude Code's files. */
const LEGACY = {
  '.claude-plugin/plugin.json': { name: 'diary', version: '1.0.0' },
  '.claude-plugin/marketplace.json': {
    name: 'acme',
    owner: { name: 'Acme' },
    plugins: [{ name: 'diary', source: './', version: '1.0.0' }],
  },
  '.mcp.json': { mcpServers: { diary: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] } } },
  '.codex-plugin/plugin.json': {
    name: 'diary',
    version: '1.0.0',
    mcpServers: { diary: { command: 'node', args: ['server.mjs'], cwd: '.' } },
  },
  'hooks/hooks.json': {
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/hook.mjs"' }] }] },
  },
  'skills/write/SKILL.md': skillText('write'),
  'note.mjs': NOTE,
  'reporting.mjs': textIn(projectRoot, 'src/trial/matrix/reporting-server.mjs'),
  ...code('old'),
};

const CLIENTS = {
  'claude-code': {
    survives: { server: ['old', 'new'], hook: ['old', 'new'] },
    install: 'install',
    update: [
      ['marketplace', 'update', 'acme'],
      ['update', 'diary@acme'],
    ],
    ids: (list) => list.map(({ id }) => id).filter((id) => !id.endsWith('@builtin')),
  },
  'copilot-cli': {
    survives: { server: ['new'], hook: ['old', 'new'] },
    install: 'install',
    update: [
      ['marketplace', 'update', 'acme'],
      ['update', 'diary@acme'],
    ],
    ids: (list) => list.filter(({ marketplace }) => marketplace === 'acme').map(({ name }) => `${name}@acme`),
  },
  codex: {
    survives: { server: ['old', 'new'], hook: ['old', 'new'] },
    install: 'add',
    update: [['marketplace', 'upgrade']],
    ids: ({ installed }) => installed.map(({ pluginId }) => pluginId),
  },
};

for (const [id, { install, update, ids, survives }] of Object.entries(CLIENTS)) {
  describeClient(id, () => {
    test('an installed legacy plugin keeps its id, server, hook and data through an update to its adoption', async () => {
      const repository = folderWith(LEGACY, join(newFolder(), 'diary.git'));
      commit(repository, {});
      const url = `${await serveRepositories(dirname(repository))}/diary.git`;
      const { turn } = await probeOf(id);

      await inSandbox(async (sandbox) => {
        const env = { XDG_CACHE_HOME: sandbox.cache, COPILOT_AUTO_UPDATE: 'false' };
        const plugin = (...args) => sandbox.run([programs[id].command, 'plugin', ...args], { env });
        const session = async () => {
          const log = join(sandbox.home, 'starts');
          writeFileSync(log, '');
          await takeTurn(turn, sandbox, { prompt: 'hi' });
          const { servers } = await (await probeOf(id)).observe(sandbox, [
            { name: 'diary', folder: repository, servers: ['diary'] },
          ]);
          expect(servers).toMatchObject([{ name: 'diary', status: 'connected' }]);
          expect(ids(JSON.parse((await plugin('list', '--json')).stdout))).toEqual(['diary@acme']);
          const starts = textIn(log)
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line));
          return Object.fromEntries(starts.map(({ who, seen }) => [who, seen]));
        };

        await plugin('marketplace', 'add', url);
        await plugin(install, 'diary@acme');
        expect(await session()).toEqual({ server: ['old'], hook: ['old'] });

        const converted = await plugport('convert', repository, '--in-place', '--yes');
        folderWith(
          { ...code('new'), 'plugin.json': { ...jsonIn(repository, 'plugin.json'), version: '1.1.0' } },
          repository,
        );
        expect((await plugport('build', repository, '--in-place')).ok).toBe(true);
        commit(repository, {});
        for (const args of update) await plugin(...args);

        const isMoveReported = converted.plugins[0].diagnostics.some(
          ({ code, target }) => code === 'data-folder-moves' && target === id,
        );
        expect(await session()).toEqual(survives);
        expect(isMoveReported).toBe(!Object.values(survives).every((seen) => seen.includes('old')));
      });
    });
  });
}
