import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { BIN } from '../support/cli.js';
import { contentsOf, folderWith, Link, newFolder } from '../support/folders.js';
import { pluginFolder } from '../support/plugins.js';

const WRITERS = ['build', 'convert', 'pack'];
const EARLIER_OUTPUT = { '.plugport-output.json': '{}', earlier: 'kept' };
const large = pluginFolder({ files: { large: randomBytes(300_000) } });

/** Runs a shell script in which `plugport` is the built command line. */
function shell(script, { cwd = newFolder(), prefix = [] } = {}) {
  const [program, ...args] = [...prefix, 'sh', '-c', `plugport() { "$NODE" "$BIN" "$@"; }; ${script}`];
  const env = { PATH: process.env.PATH, NODE: process.execPath, BIN, SOURCE: large };
  return spawnSync(program, args, { cwd, env, encoding: 'utf8' });
}

const oneError = (message) => expect.stringMatching(new RegExp(`(?:^|% of .*\\n)error ${message}.*\\n  hint: .*\\n$`));

// A small disk needs a mount, and root ignores permissions. A user namespace gives anyone both.
const hasNamespaces = spawnSync('unshare', ['--map-root-user', '--mount', 'true']).status === 0;

describe.runIf(hasNamespaces)('on a disk of its own', () => {
  const prefix = ['unshare', '--map-root-user', '--mount'];
  const onDisk = (options, script) =>
    shell(`mount -t tmpfs -o ${options} disk "$PWD" && cd "$PWD" && ${script}`, { prefix });

  test.each(WRITERS)('%s names a full disk, and leaves nothing on it', (command) => {
    expect(onDisk('size=100k', `plugport ${command} "$SOURCE" --out a/out; echo $?; ls -A`)).toMatchObject({
      stdout: '2\n',
      stderr: oneError('Cannot write a/out: the disk is full'),
    });
  });

  test('a read-only disk is named', () => {
    expect(onDisk('ro', 'plugport build "$SOURCE" --out out')).toMatchObject({
      status: 2,
      stderr: oneError('Cannot create out: the file system is read-only'),
    });
  });

  test('a full disk under the standard output is named', () => {
    expect(onDisk('size=4k', 'plugport targets --json > targets.json')).toMatchObject({
      status: 2,
      stderr: oneError('Cannot write the standard output: the disk is full'),
    });
  });
});

test.each(['build', 'pack'])('%s keeps its earlier output when a write fails', (command) => {
  const cwd = folderWith(EARLIER_OUTPUT);
  expect(shell(`ulimit -f 100; plugport ${command} "$SOURCE" --out .`, { cwd })).toMatchObject({
    status: 2,
    stderr: oneError('Cannot write .: a file would be larger'),
  });
  expect(contentsOf(cwd)).toEqual(EARLIER_OUTPUT);
});

const isRoot = process.getuid?.() === 0;

test.runIf(!isRoot || hasNamespaces).each(WRITERS)('%s names a read-only folder', (command) => {
  const cwd = newFolder();
  chmodSync(cwd, 0o555);
  const prefix = isRoot ? ['unshare', '--user'] : [];
  expect(shell(`plugport ${command} "$SOURCE" --out .`, { cwd, prefix })).toMatchObject({
    status: 2,
    stderr: oneError('Cannot write .: permission denied'),
  });
});

test.each(['build', 'pack'])('Ctrl-C while %s writes leaves the earlier output', async (command) => {
  const links = (folder, target) => Array.from({ length: 40 }, (_, index) => [`${folder}/${index}`, new Link(target)]);
  const source = pluginFolder({ files: Object.fromEntries([['a', ''], ...links('b', '../a'), ...links('c', '../b')]) });
  const out = folderWith(EARLIER_OUTPUT);
  const child = spawn(process.execPath, [BIN, command, source, '--out', out]);
  const [ended, stdout] = [once(child, 'exit'), text(child.stdout)];
  while (child.exitCode === null && !existsSync(join(out, '.plugport/work/staging'))) await setTimeout(2);
  child.kill('SIGINT');
  expect([await ended, await stdout]).toEqual([[130, null], '']);
  expect([readdirSync(out).sort(), contentsOf(out)]).toEqual([Object.keys(EARLIER_OUTPUT), EARLIER_OUTPUT]);
});

test('a closed pipe is no failure, and the work is done', async () => {
  const out = newFolder();
  const child = spawn(process.execPath, [BIN, 'build', large, '--target', 'portable', '--out', out]);
  child.stdout.destroy();
  expect(await Promise.all([once(child, 'exit'), text(child.stderr)])).toEqual([[0, null], '']);
  expect(existsSync(join(out, 'portable/demo/large'))).toBe(true);
});
