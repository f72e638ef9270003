import { spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { parse } from 'shell-quote';
import { describe, expect, test, vi } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { parseCommandLine } from '../../src/cli/parse.js';
import { specsFor } from '../../src/cli/specs.js';
import { BIN, cli } from '../support/cli.js';
import { newFolder } from '../support/folders.js';

test.each(Object.entries(specsFor(ADAPTERS)))('the help of %s has examples that parse', (name, spec) => {
  const printed = vi.spyOn(console, 'info').mockImplementation(() => {});
  parseCommandLine(ADAPTERS, [name, '--help']);
  const [[help]] = printed.mock.calls;
  printed.mockRestore();
  expect(help).toMatch(new RegExp(`Examples:\\n +\\$ .*plugport ${name}`));
  for (const example of spec.examples) {
    const words = parse(example.replace(/^.*?plugport | [>|].*/g, '')).map((word) => word.pattern ?? word);
    expect(parseCommandLine(ADAPTERS, words).name).toBe(name);
  }
});

test.each([
  ['chekc', 'check'],
  ['help instal', 'install'],
  ['pakc --help', 'pack'],
  ['--json Build', 'build'],
  ['validate', 'check'],
])('`plugport %s` suggests %s', (line, command) => {
  const suggestion = { diagnostic: expect.objectContaining({ hint: `Did you mean "${command}"?` }) };
  expect(() => parseCommandLine(ADAPTERS, line.split(' '))).toThrow(expect.objectContaining(suggestion));
});

const optionsOf = (line, adapters = ADAPTERS) => parseCommandLine(adapters, line.split(' ')).options;

test('a command gets its words and flags by name, each as its kind of value', () => {
  expect(optionsOf('diff 1.0 2.0 --fail-on widening')).toMatchObject({ old: '1.0', new: '2.0', failOn: 'widening' });
  expect(optionsOf('test a --target x,y --target z --jobs 2')).toMatchObject({
    source: ['a'],
    targets: ['x', 'y', 'z'],
    jobs: 2,
    network: false,
  });
});

test('a flag for settings files comes from the adapter that declares it', () => {
  const adapters = [{ id: 'acme', settingsFlag: 'Also this file' }];
  expect(optionsOf('install . --acme-settings a,b --acme-settings c', adapters).settingsFiles).toEqual({
    acme: ['a,b', 'c'],
  });
  expect(optionsOf('install .', adapters).settingsFiles).toEqual({});
  expect(() => optionsOf('install . --vscode-settings a', adapters)).toThrow('install has no flag --vscode-settings.');
});

const isColoured = (text) => stripVTControlCharacters(text) !== text;

test('a pipe gets colour only when FORCE_COLOR asks for it', () => {
  expect([{}, { FORCE_COLOR: '1' }].map((env) => isColoured(cli(['oops'], { env }).stderr))).toEqual([false, true]);
});

// Other systems' `script` takes other flags.
describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test.each([
    ['"$NODE" "$BIN" oops', true],
    ['NO_COLOR=1 "$NODE" "$BIN" oops', false],
    ['TERM=dumb "$NODE" "$BIN" oops', false],
    ['"$NODE" "$BIN" oops 2> log; cat log', false],
  ])('`%s` has colour: %s', (line, expected) => {
    const env = { PATH: process.env.PATH, TERM: 'xterm', NODE: process.execPath, BIN };
    const { stdout } = spawnSync('script', ['-qc', line, '/dev/null'], { cwd: newFolder(), env, encoding: 'utf8' });
    expect([stdout.includes('There is no command'), isColoured(stdout)]).toEqual([true, expected]);
  });
});

test.each([
  ['test --merge a.json --jobs 2', '--jobs does not go with --merge.'],
  ['test --conformance --ref main', '--ref does not go with --conformance.'],
  ['test --jobs 0', '--jobs takes a whole number from 1 to 9999, not "0".'],
  ['check --ref a --ref b', '--ref is given more than once.'],
  ['check --target ,', '--target needs a value.'],
])('`plugport %s` is refused', (line, message) => {
  expect(() => optionsOf(line)).toThrow(message);
});
