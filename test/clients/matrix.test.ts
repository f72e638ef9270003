import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { startRemoteServer } from '../../src/trial/probe/remote-server.js';
import { folderWith, newFolder, projectRoot } from '../support/folders.js';
import { pluginFolder, portableFiles, remote, skillText } from '../support/plugins.js';
import { faultyPlugin, processesWith, scriptServer } from '../trial/matrix/faulty-plugin.js';
import { affordable, describeClient, plugport } from './harness.js';
import { programs } from './programs.js';

const resultsIn = ({ routes }, kind) =>
  Object.values(routes).map(({ results }) =>
    results
      .filter((each) => each.kind === kind)
      .map(({ result }) => result)
      .join(),
  );

/** Its scenarios have tests of their own. */
function exampleWithoutScenarios() {
  const source = newFolder();
  cpSync(join(projectRoot, 'examples/notes'), source, { recursive: true });
  rmSync(join(source, 'dev.plugport/scenarios'), { recursive: true });
  return source;
}

for (const id of affordable(['claude-code', 'vscode', 'codex'])) {
  const natively = id === 'codex' ? 'ran' : 'failed';
  describeClient(id, () => {
    test(`the example's server ${natively} natively, and ran through plugport`, async () => {
      const { ok, plugins, matrix } = await plugport('test', exampleWithoutScenarios(), '--target', id);
      const target = plugins[0].targets[id];
      expect(resultsIn(target, 'server'), JSON.stringify(target.routes)).toEqual([natively, 'ran']);
      expect(resultsIn(target, 'skill')).toEqual(['loaded,loaded', 'loaded,loaded']);
      expect(target.version).toBe(ADAPTERS.find((adapter) => adapter.id === id).evidence.ran);
      expect([ok, matrix.plugins[0].clients[0].conditions.isolation]).toEqual([true, 'bubblewrap']);
    });
  });
}

// Gemini CLI would wait ten minutes for the server that hangs.
for (const id of affordable(['claude-code', 'gemini-cli'])) {
  describeClient(id, () => {
    test('broken servers fail with their causes beside a good one, and no process is left', async () => {
      const mark = randomUUID();
      const { servers, files } = faultyPlugin(mark);
      const source = pluginFolder({ name: 'acme.faulty', servers: { ...servers, far: remote() }, files });
      const { ok, plugins } = await plugport('test', source, '--target', id, '--timeout', '5');
      expect(plugins[0].targets[id].routes.plugport.results).toMatchObject([
        { name: 'good', result: 'ran' },
        { name: 'exits', result: 'failed', detail: expect.stringContaining('no database here') },
        { name: 'hangs', result: 'failed', detail: expect.stringContaining('within 5 s') },
        { name: 'garbage', result: 'failed', detail: expect.stringContaining('Listening on port 80') },
        { name: 'far', result: 'loaded', detail: expect.stringContaining('--network') },
      ]);
      expect(ok).toBe(false);
      expect(processesWith(mark)).toEqual([]);
    });
  });
}

describeClient('codex', () => {
  test('a legacy source has no native route', async () => {
    const source = folderWith({
      '.claude-plugin/plugin.json': { name: 'old' },
      'skills/greet/SKILL.md': skillText('greet'),
    });
    const { plugins } = await plugport('test', source, '--target', `codex@${programs.codex.version}`);
    expect(resultsIn(plugins[0].targets.codex, 'skill')).toEqual(['untested', 'loaded']);
  });

  test('under bubblewrap a server has no network, no home, no source and nowhere else to write', async () => {
    const outside = await startRemoteServer();
    onTestFinished(outside.close);
    folderWith({ 'private.txt': 'private' }, homedir());
    const source = newFolder();
    const written = join(homedir(), 'written.txt');
    const lookAround = `import * as fs from 'node:fs';
      const [home, source, written, origin] = process.argv.slice(2);
      const can = async (act) => Promise.resolve().then(act).then(() => true, () => false);
      const limits = fs.readFileSync('/proc/self/limits', 'utf8');
      console.error(JSON.stringify({
        home: await can(() => fs.readFileSync(home + '/private.txt')),
        source: await can(() => fs.readFileSync(source + '/.env')),
        network: await can(() => fetch(origin)),
        writesRoot: /^\\S+ \\/ \\S+ rw/m.test(fs.readFileSync('/proc/self/mounts', 'utf8')),
        writesData: await can(() => fs.writeFileSync(process.env.PLUGIN_DATA + '/x', '')),
        unlimited: /(?:data size|cpu time) +unlimited/.test(limits),
      }));
      await can(() => fs.writeFileSync(written, ''));`;
    const servers = { look: scriptServer('look.mjs', { args: [homedir(), source, written, outside.origin] }) };
    folderWith(portableFiles({ servers, files: { 'look.mjs': lookAround, '.env': 'KEY=dummy' } }), source);
    const seen = async (...flags) => {
      const { matrix } = await plugport('test', source, '--target', 'portable', ...flags);
      return JSON.parse(matrix.plugins[0].servers[0].detail.split('\n').at(-1));
    };
    const confined = {
      home: false,
      source: false,
      network: false,
      writesRoot: false,
      writesData: true,
      unlimited: false,
    };
    expect(await seen()).toEqual(confined);
    expect(await seen('--network')).toEqual({ ...confined, network: true });
    expect(existsSync(written)).toBe(false);
  });
});
