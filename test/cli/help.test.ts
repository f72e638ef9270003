import { spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { parse } from 'shell-quote';
import { describe, expect, test, vi } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.js';
import { nameOf, parseCommandLine } from '../../src/cli/parse.js';
import { BIN, cli } from '../support/cli.js';
import { newFolder } from '../support/folders.js';

test.each(COMMANDS.map((spec) => [nameOf(spec), spec]))('the help of %s has examples that parse', (name, spec) => {
  const printed = vi.spyOn(console, 'info').mockImplementation(() => {});
  parseCommandLine([name, '--help']);
  const [[help]] = printed.mock.calls;
  printed.mockRestore();
  expect(help).toMatch(new RegExp(`Examples:\\n +\\$ .*plugport ${name}`));
  for (const example of spec.examples) {
    const words = parse(example.replace(/.*?plugport | [>|].*/g, '')).map((word) => word.pattern ?? word);
    expect(parseCommandLine(words).spec).toBe(spec);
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
  expect(() => parseCommandLine(line.split(' '))).toThrow(expect.objectContaining(suggestion));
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
