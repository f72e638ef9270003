import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packed } from '../../pack/releases.js';
import { cli } from '../../support/cli.js';
import { folderWith, jsonIn, newFolder, pathsIn, textIn } from '../../support/folders.js';
import { codesOf, remote } from '../../support/plugins.js';
import { HOSTILE } from '../matrix/sample.js';
import { adding, guardOn, SCENARIO_FILE, sumsPlugin } from './sums.js';

/** Node, and no client. */
const PATH = newFolder();
symlinkSync(process.execPath, join(PATH, 'node'));
const run = (cwd, args, env = {}) => cli(['test', ...args], { cwd, env: { PATH, ...env } });
const aloneIn = ({ json }) => json().matrix.plugins[0].scenarios;

const ADDS = { name: 'adds', model: [adding()] };
const GUARDS = { name: 'guards', model: [{ shell: 'touch forbidden', expect: { blocked: true } }] };

describe.skipIf(process.platform === 'win32')('with no client', () => {
  test('the scenario that `init` writes passes', () => {
    const cwd = newFolder();
    cli(['init'], { cwd });
    const { status, stdout } = run(cwd, ['--no-clients']);
    expect([status, stdout]).toEqual([0, expect.stringContaining('Scenarios: 1 passed. No client was tested.')]);
  });

  test('a server under "startInProject" starts in the workspace', () => {
    const cwd = newFolder();
    cli(['init'], { cwd });
    const server = textIn(cwd, 'server/index.mjs').replace(
      '${call.arguments.name}',
      "${process.getBuiltinModule('fs').readFileSync('name')}",
    );
    const scenario = textIn(cwd, 'dev.plugport/scenarios/greet.yaml').replace(
      '    user:',
      '    files: { name: Ada }\n    user:',
    );
    folderWith({ 'server/index.mjs': server, 'dev.plugport/scenarios/greet.yaml': scenario }, cwd);
    expect(run(cwd, ['--no-clients']).status).toBe(1);
    const extensions = { 'dev.plugport': { startInProject: ['greeter'] } };
    folderWith({ 'plugin.json': { ...jsonIn(cwd, 'plugin.json'), extensions } }, cwd);
    expect(run(cwd, ['--no-clients']).status).toBe(0);
  });

  test('each scenario of tool calls gets its own verdict, from a fresh data folder', () => {
    const tally = (count) => ({ call: 'sums/tally', expect: { contains: `tally=${count}` } });
    const scenarios = {
      counts: [tally(1), tally(2)],
      'counts again': [tally(1)],
      'expects an error': [{ call: 'sums/divide', with: { a: 1, b: 0 }, expect: { error: true, contains: 'zero' } }],
      'gets an error': [{ call: 'sums/divide', with: { a: 1, b: 0 } }],
      miscounts: [adding(), adding('total=43')],
      misnames: [{ call: 'sums/ad', expect: { error: true } }],
      crashes: [{ call: 'sums/crash', expect: { error: true } }],
      'goes far': [{ call: 'far/ping' }],
    };
    const servers = { sums: { type: 'stdio', command: 'node', args: ['sums.mjs'] }, far: remote() };
    const written = [...Object.entries(scenarios).map(([name, model]) => ({ name, model })), GUARDS];
    const outcome = run(sumsPlugin(written, { servers }), ['--no-clients', '--json']);
    const results = aloneIn(outcome);
    expect(results.map(({ result, detail }) => `${result}: ${detail.split('\n')[0]}`)).toEqual([
      'ran: Every expectation held, over 2 steps.',
      'ran: Every expectation held, over 1 step.',
      'ran: Every expectation held, over 1 step.',
      'failed: Step 1 (call: sums/divide): expected it to work. It failed with "cannot divide by zero".',
      'failed: Step 2 (call: sums/add): expected it to contain "total=43". It returned "total=42".',
      expect.stringMatching(/^failed: Step 1 .*no tool named .*Did you mean/),
      expect.stringMatching(/^failed: Step 1 .*exited with 7.*out of cheese/),
      'untested: It calls server far. Reaching it needs --network.',
      'unsupported: It needs a client.',
    ]);
    expect(outcome.status).toBe(1);
    expect(results[4].detail).toContain(`Written in ${SCENARIO_FILE}. Transcript: ${results[4].transcript}`);
    expect(textIn(results[4].transcript)).toContain('sums/add {"a":20,"b":22}\nworked: total=42');
  });

  test('a failure is in every report, with no secret, and its transcript goes once it passes', async () => {
    const fills = [{ server: 'sums', env: 'TOKEN' }];
    const settings = { inputs: { TOKEN: { secret: true, fills } } };
    const model = [{ call: 'sums/whoami', expect: { contains: HOSTILE, lacks: 'hunter2-and-then-some' } }];
    const [source, cwd] = [sumsPlugin([{ name: `${HOSTILE}\ud800\uffff`, model }], { settings }), newFolder()];
    const args = [source, '--no-clients', '--env', 'TOKEN', '--out', 'out', '--junit', 'out/junit.xml'];
    const env = { TOKEN: 'hunter2-and-then-some' };
    const { status, stdout } = run(cwd, args, env);
    const [transcript] = pathsIn(join(cwd, 'out')).filter((path) => path.startsWith('transcripts/'));
    const reports = ['matrix.md', 'matrix.html', 'junit.xml'].map((name) => textIn(cwd, 'out', name));

    expect(status).toBe(1);
    for (const text of [stdout, ...reports]) {
      expect(text).toContain('Step 1 (call: sums/whoami): expected it to contain');
      expect(text).toContain(`out/${transcript}`);
      expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]|hunter2/u);
    }
    for (const text of reports) expect(text).not.toMatch(/<script|<img|<!--/);
    for (const name of ['matrix.json', transcript])
      expect(textIn(cwd, 'out', name)).toMatch(/^(?!.*hunter2).*\$\{TOKEN\}/s);
    expect(textIn(cwd, 'out/badge.svg')).toContain('a scenario fails');
    const counting = 'import sys, xml.etree.ElementTree as E; print(len(E.parse(sys.argv[1]).findall(".//failure")))';
    expect(spawnSync('python3', ['-c', counting, join(cwd, 'out/junit.xml')], { encoding: 'utf8' }).stdout).toBe('1\n');
    expect(codesOf({ diagnostics: (await packed(source, { matrix: join(cwd, 'out/matrix.json') })).found })).toContain(
      'matrix-failed',
    );

    folderWith({ [SCENARIO_FILE]: { formatVersion: 1, scenarios: [ADDS] } }, source);
    expect(run(cwd, args, env).status).toBe(0);
    expect(existsSync(join(cwd, 'out', transcript))).toBe(false);
    expect(textIn(cwd, 'out/junit.xml')).toContain('tests="2" failures="0" errors="0" skipped="0"');
  });

  test('a partial run says so and fails --require, and --keep keeps what it names', () => {
    const [cwd, TMPDIR] = [sumsPlugin([ADDS, { name: 'miscounts', model: [adding('43')] }]), newFolder()];
    const args = [
      '--no-clients',
      '--scenario',
      'adds',
      '--require',
      'portable',
      '--keep',
      '--junit',
      'a.xml',
      '--json',
    ];
    const outcome = run(cwd, args, { TMPDIR });
    const [adds, miscounts] = aloneIn(outcome);
    expect([adds.result, miscounts.result, outcome.status]).toEqual(['ran', 'untested', 1]);
    expect(codesOf(outcome.json())).toEqual(['weak-isolation', 'target-untested', 'report-ships']);
    expect(textIn(cwd, 'a.xml')).toContain('errors="1"');
    expect(textIn(adds.transcript)).toContain('total=42');
    expect(readdirSync(outcome.json().kept[0].path)).toEqual(['plugin', expect.stringMatching(/^plugport-/)]);
  });
});

describe('before anything is started', () => {
  const plugin = (more = {}) =>
    sumsPlugin([{ name: 'asks', user: { command: 'ask' } }, GUARDS], { servers: undefined, ...more });
  const resultsIn = (cwd, target) =>
    run(cwd, ['--target', target, '--json'])
      .json()
      .plugins[0].targets[target].routes.plugport.results.filter(({ kind }) => kind === 'scenario')
      .map(({ result }) => result);

  test('a scenario is unsupported where the ledger dropped what it needs', () => {
    expect(resultsIn(plugin(), 'kiro')).toEqual(['untested', 'unsupported']);
    const settings = { overrides: { codex: { omit: ['command'] } } };
    expect(resultsIn(plugin({ settings }), 'codex')).toEqual(['unsupported', 'untested']);
  });

  test("a client's own hooks have to do the job of those that they replace", () => {
    const files = { 'dev.plugport/gemini-cli/hooks/hooks.json': guardOn('glob', 'BeforeTool', 'extensionPath') };
    expect(resultsIn(plugin({ files }), 'gemini-cli')).toEqual(['untested', 'untested']);
  });

  test.each([
    [['--scenario', 'gaurds'], 'Did you mean "guards"?'],
    [['--no-clients', '--target', 'codex'], 'does not go with'],
    [['--route', 'native'], 'both or plugport'],
    [['--junit', 'plugin.json'], 'plugport did not write it'],
  ])('%j is refused', (args, message) => {
    expect(run(plugin(), args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });

  test('a faulty file fails the run and its JUnit report, also under --scenario', () => {
    const cwd = sumsPlugin('formatVersion: 1\nscenarios:\n  - nmae: adds\n', { servers: undefined });
    expect(run(cwd, ['--no-clients', '--scenario', 'adds', '--out', 'out', '--junit', 'out/a.xml']).status).toBe(1);
    expect(jsonIn(cwd, 'out/matrix.json').plugins[0].errors).toBe(1);
    expect(textIn(cwd, 'out/a.xml')).toContain(`name="scenario-invalid ${SCENARIO_FILE}:3"><error`);
  });
});
