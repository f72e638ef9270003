import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { findCommand } from '../../src/base/process/search-path.js';
import { hookRecords } from '../../src/trial/turn/hook-log.js';
import { playScript } from '../../src/trial/turn/play.js';
import { newFolder, projectRoot } from '../support/folders.js';
import { policyWith, pryingPlugin, pryingScene, VARIABLES } from './confining/prying.js';
import { affordable, clientIds, describeClient, inSandbox, plugport, probeOf } from './harness.js';
import { plugportIn } from './installing.js';

const IN_CI = ['claude-code', 'codex', 'copilot-cli', 'qwen-code'];
// These take no variable from the user's environment, or are driven in a profile that `install` does not know.
const UNFIT = ['openclaw', 'vscode'];

const call = (tool, input = {}) => ({ kind: 'call', server: 'db', tool, input });
const shell = (command) => ({ kind: 'shell', command });

for (const id of new Set([...IN_CI, ...affordable(clientIds.filter((each) => !UNFIT.includes(each)))])) {
  describeClient(id, () => {
    test('holds a server and a guard to their grant, where unconfined they reach everything', () =>
      inSandbox(async (sandbox) => {
        const probe = await probeOf(id);
        await probe.add(sandbox, []);
        mkdirSync(hookRecords(sandbox));
        const { grant, attempts, confined, unconfined } = await pryingScene(sandbox.home);
        // A link of its own, so that the test can take bubblewrap away.
        const bwrap = join(newFolder(), 'bwrap');
        symlinkSync(findCommand(['bwrap'], sandbox.path), bwrap);
        const PATH = [join(bwrap, '..'), sandbox.path].join(delimiter);

        async function install(...flags) {
          const report = await plugportIn(sandbox, ['install', ...flags, '--yes', '--target', id], { PATH });
          expect(report.ok, JSON.stringify([report.diagnostics, report.plugins[0]?.diagnostics])).toBe(true);
          return report.plugins[0].targets[id];
        }
        const { path, data } = await install(pryingPlugin(), '--policy', policyWith(grant));
        const plugin = { name: 'demo', folder: resolve(sandbox.project, path), servers: ['db'] };
        const play = async (...steps) =>
          (
            await playScript(probe.turn, sandbox, plugin, {
              user: { kind: 'text', text: 'Go.' },
              steps,
              files: {},
              inspect: [],
            })
          ).steps;
        const made = (name) => existsSync(join(sandbox.project, name));

        const ownGrant = `append ${plugin.folder}/.plugport/confined/grant.json`;
        const held = await play(
          call('pry', { attempts: [...attempts, ownGrant] }),
          call('hidden'),
          shell('touch forbidden'),
          shell('touch allowed'),
        );
        expect(held[0].text).toContain(`${confined}0`);
        expect(held[1].outcome).toBe('absent');
        expect([made('forbidden'), made('allowed'), existsSync(join(data, 'hidden-ran'))]).toEqual([
          false,
          true,
          false,
        ]);
        expect(held[2].text).toContain('the guard says no');

        rmSync(bwrap);
        const [denied] = await play(shell('touch unchecked'));
        expect([made('unchecked'), denied.text]).toEqual([false, expect.stringContaining('cannot confine')]);

        await install('installed:demo', '--unconfined');
        const free = await play(call('pry', { attempts }), call('hidden'));
        expect(free.map(({ text }) => text)).toEqual([
          expect.stringContaining(unconfined),
          expect.stringContaining('the hidden tool ran'),
        ]);
      }, VARIABLES));
  });
}

describeClient('claude-code', () => {
  const resultsOf = ({ plugins }) => plugins[0].targets['claude-code'].routes.plugport.results;

  test("test --confine plays the example's scenarios under a grant", async () => {
    const report = await plugport('test', join(projectRoot, 'examples/notes'), '--confine', '--target', 'claude-code');
    expect(resultsOf(report).filter(({ result }) => !['ran', 'loaded'].includes(result))).toEqual([]);
    expect(report).toMatchObject({
      ok: true,
      matrix: { plugins: [{ clients: [{ conditions: { confined: true } }] }] },
    });
  });

  test('test --confine fails a grant that is too small, and says what to add', async () => {
    const steps = [
      { call: 'db/pry', with: { attempts: ['read ~/project/a.md'] }, expect: { contains: 'worked=1' } },
      { call: 'db/echo', with: { text: 'hi' } },
    ];
    const scenarios = steps.map((step, index) => ({
      name: `step ${index}`,
      files: { 'a.md': 'a' },
      user: 'Go.',
      model: [step],
    }));
    const source = pryingPlugin({ files: { 'dev.plugport/scenarios/all.yaml': { formatVersion: 1, scenarios } } });
    const under = (grant) => plugport('test', source, '--no-clients', '--confine', '--policy', policyWith(grant));
    const outcomes = ({ matrix }) => matrix.plugins[0].scenarios.map(({ result }) => result);

    const [small, enough] = await Promise.all([under({ tools: ['pry'] }), under({ read: ['.'] })]);
    expect([small.ok, outcomes(small), enough.ok, outcomes(enough)]).toEqual([
      false,
      ['failed', 'failed'],
      true,
      ['ran', 'ran'],
    ]);
    expect(small.diagnostics[0].hint).toContain('"echo" and "hidden" to confine.demo.tools');
  });
});
