import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { Executable, folderWith, Link, newFolder, pathsIn } from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';

function withFifo(path) {
  const cwd = pluginFolder({ files: { [path]: undefined } });
  execFileSync('mkfifo', [join(cwd, path)]);
  return cwd;
}

const looping = () => folderWith({ 'plugin.json': new Link('plugin.json') });

test.each([
  ['no such path', newFolder, ['build', 'nowhere'], 2, /nowhere does not exist/],
  ['an empty folder', newFolder, ['build'], 1, /There is no plugin\.json/],
  [
    'a broken manifest',
    () => folderWith({ 'plugin.json': '{"a" 1}' }),
    ['build'],
    1,
    /plugin\.json is not valid JSON: a colon/,
  ],
  ['an unknown target', pluginFolder, ['build', '--target', 'codx'], 2, /"codx"[\s\S]*Did you mean "codex"/],
  ['a mistyped command', pluginFolder, ['biuld'], 2, /Did you mean "build"/],
  ['a mistyped flag', pluginFolder, ['build', '--targt', 'x'], 2, /Did you mean "--target"/],
  ['a looping manifest', looping, ['build'], 1, /plugin\.json is a symbolic link that loops/],
  [
    'a looping source',
    () => folderWith({ a: new Link('a') }),
    ['build', 'a'],
    2,
    /a: it is a symbolic link that loops/,
  ],
  ['a FIFO as the manifest', () => withFifo('plugin.json'), ['build'], 1, /plugin\.json is a FIFO/],
  ['the source as the output', pluginFolder, ['build', '--out', '.'], 2, /holds the source/],
])('%s gets one message and no output', (_title, prepare, args, status, message) => {
  const cwd = prepare();
  const before = readdirSync(cwd);
  const result = cli(args, { cwd });
  const output = result.stdout + result.stderr;
  expect(output).toMatch(message);
  expect(output.match(/^error /gm)).toHaveLength(1);
  expect(output).not.toMatch(/^\s+at /m);
  expect([result.status, readdirSync(cwd)]).toEqual([status, before]);
  expect(cli([...args, '--json'], { cwd }).json()).toMatchObject({ schemaVersion: 1, ok: false });
});

test.each([
  ['pipe', () => withFifo('pipe')],
  ['docs/up', () => pluginFolder({ files: { 'docs/up': new Link('..') } })],
])('%s is named, and the valid rest is built', (file, prepare) => {
  const cwd = prepare();
  const result = cli(['build', '--target', 'portable', '--json'], { cwd });
  expect(result.status).toBe(1);
  expect(result.json().plugins[0].diagnostics).toMatchObject([{ code: 'file-unshippable', file }]);
  expect(pathsIn(join(cwd, 'plugport-out/portable/demo'))).toEqual(['plugin.json']);
});

test.each(['check --format sarif', 'check --format github', 'build', 'convert --dry-run', 'pack --dry-run'])(
  "`%s` prints none of a plugin's control characters",
  (line) => {
    const odd = 'a\u001b[2J\u009b\u202e';
    const source = pluginFolder({
      manifest: { [odd]: 1, version: odd },
      servers: { [odd]: stdio({ command: `./${odd}` }) },
      files: { [odd]: new Executable(''), [`skills/${odd}/SKILL.md`]: odd, [`.env.${odd}`]: '' },
    });
    const { stdout, stderr } = cli([...line.split(' '), source]);
    expect(stdout).toContain('[2J');
    expect([...'\u001b\u009b\u202e'].filter((character) => (stdout + stderr).includes(character))).toEqual([]);
  },
);
