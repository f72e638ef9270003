import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { JOBS } from '../../src/cli/help.js';
import { factsAmong } from '../../src/cli/render/facts.js';
import { specsFor } from '../../src/cli/specs.js';
import { cli } from '../support/cli.js';
import { newFolder } from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';

const screenLines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 80)), 0);

test('a new plugin passes both strict gates, and its build fits a terminal of 80 by 24', () => {
  const cwd = newFolder();
  cli(['init', '--name', 'demo'], { cwd });
  const [checked, built] = [['check', '--target', 'all'], ['build']].map((args) => cli([...args, '--strict'], { cwd }));
  expect([checked.status, built.status]).toEqual([0, 0]);
  expect(screenLines(built.stderr + built.stdout)).toBeLessThan(24);
});

test('a plugin of skills alone, with no keywords, passes --strict', () => {
  const cwd = pluginFolder({ skills: ['a'], manifest: { keywords: undefined } });
  expect(cli(['build', '--strict'], { cwd })).toMatchObject({ status: 0, stdout: expect.stringMatching(/^info Kiro/) });
});

test('a secret that five targets cannot deliver is one warning, and five with --verbose', () => {
  const inputs = { API_KEY: { secret: true, required: true, fills: [{ server: 'db', env: 'API_KEY' }] } };
  const cwd = pluginFolder({
    servers: { db: stdio({ args: ['${PLUGIN_ROOT}/a.js'] }) },
    files: { 'a.js': '' },
    settings: { inputs },
  });
  const warnings = (...flags) => cli(['check', '--target', 'all', ...flags], { cwd }).stdout.match(/^warning .*/gm);
  expect(warnings()).toEqual([
    expect.stringContaining('For portable, kiro, openclaw, hermes and nanoclaw, server "db" is degraded.'),
  ]);
  expect(warnings('--verbose')).toHaveLength(5);
  expect(cli(['build'], { cwd }).stdout.match(/API_KEY/g)).toHaveLength(1);
});

test('a fact is never said of a part in a target for which it does not hold', () => {
  const said = ['a x', 'a y', 'b x', 'c x'].map((pair) => ({
    target: pair[0],
    name: pair[2],
    text: 'Lost.',
    topic: '',
  }));
  expect(factsAmong(said).map(({ targets, names }) => `${targets} ${names}`)).toEqual(['a x,y', 'b,c x']);
});

test('the help has every command under one job, with an example, in 80 columns', () => {
  const specs = specsFor(ADAPTERS);
  expect(Object.values(JOBS).flat().sort()).toEqual(Object.keys(specs).sort());
  const { stdout } = cli(['--help']);
  for (const name of Object.keys(specs)) expect(stdout).toContain(`$ plugport ${name}`);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
});
