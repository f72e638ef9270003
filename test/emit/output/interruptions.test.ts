import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs, { existsSync, readdirSync, utimesSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { renamePatiently } from '../../../src/base/tree/rename.js';
import { build, check, convert } from '../../../src/index.js';
import { BIN, cli } from '../../support/cli.js';
import { contentsOf, folderWith, newFolder, textIn } from '../../support/folders.js';
import { claudeFiles, pluginFolder, skillText } from '../../support/plugins.js';

const SKILL = 'skills/a/SKILL.md';
const legacy = () =>
  folderWith(
    claudeFiles({
      servers: { db: { command: 'npx', args: ['db@1'] } },
      files: { [SKILL]: skillText('Another Name'), 'skills/b/SKILL.md': skillText('Bee') },
    }),
  );
const outsideKept = (folder) =>
  Object.fromEntries(Object.entries(contentsOf(folder)).filter(([path]) => !path.startsWith('.plugport/kept/')));

const KILLER = `const fs = require('node:fs'), { renameSync } = fs;
let left = Number(process.env.RENAMES);
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (from.includes('staging') && --left === 0) process.kill(process.pid, 'SIGKILL');
};`;
const killer = join(folderWith({ 'kill.cjs': KILLER }), 'kill.cjs');

/** Runs a command that kills itself after so many renames. False if it ended before. */
function killedAfter(renames, args, folder) {
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(killer)}`, RENAMES: `${renames}` };
  if (cli(args, { env }).status !== null) return false;
  // Spares the next run the wait for the dead one's lock.
  utimesSync(join(folder, '.plugport/work/lock'), 0, 0);
  return true;
}

describe('after SIGKILL', () => {
  const adopt = (source) => convert({ source, inPlace: true, yes: true });

  test('at each step of convert --in-place, no file is missing and the next run ends as an unbroken one', async () => {
    const whole = legacy();
    const authored = Object.keys(contentsOf(whole));
    await adopt(whole);
    let renames = 1;
    for (let source = legacy(); killedAfter(renames, ['convert', source, '--in-place', '--yes'], source); renames++) {
      expect(Object.keys(contentsOf(source))).toEqual(expect.arrayContaining(authored));
      expect(await adopt(source)).toMatchObject({ ok: true, written: true });
      expect(outsideKept(source)).toEqual(outsideKept(whole));
      source = legacy();
    }
    expect(renames).toBeGreaterThan(6);
  });

  test('the half-changed folder is not read, and an edit made since then stays', async () => {
    const source = legacy();
    expect(killedAfter(6, ['convert', source, '--in-place', '--yes'], source)).toBe(true);
    expect(textIn(source, SKILL)).toContain('name: a\n');
    await expect(check({ source })).rejects.toThrow('has not finished');
    folderWith({ [SKILL]: skillText('a', '', 'Edited.\n') }, source);
    await adopt(source);
    expect(textIn(source, SKILL)).toContain('Edited.');
  });

  test.each(['build', 'convert'])('the next %s fills the output folder', (command) => {
    const [source, out, whole] = [legacy(), newFolder(), newFolder()];
    expect(killedAfter(3, [command, source, '--out', out], out)).toBe(true);
    expect([out, whole].map((folder) => cli([command, source, '--out', folder]).status)).toEqual([0, 0]);
    expect(contentsOf(out)).toEqual(contentsOf(whole));
  });

  test('what the first release left is named, since it may hold the only copy', async () => {
    const source = folderWith({ '.plugport-staging-Ab12Cd/old-3': skillText('a') }, legacy());
    await expect(adopt(source)).rejects.toThrow('.plugport-staging-Ab12Cd is left from a run that was killed');
  });

  test.each([(outside) => `../${basename(outside)}/planted`, () => '.git/hooks/planted'])(
    "a journal that leads out of the author's files is not followed",
    async (pathTo) => {
      const outside = newFolder();
      const journal = { formatVersion: 1, steps: [{ path: pathTo(outside) }] };
      const files = { '.plugport/work/staging/journal.json': journal, '.plugport/work/staging/old-0': '' };
      const source = folderWith(files, legacy());
      await expect(adopt(source)).rejects.toThrow('cannot be undone');
      expect(existsSync(join(source, pathTo(outside)))).toBe(false);
    },
  );
});

describe('runs at the same time', () => {
  test('into one new folder all succeed, and leave one whole output', async () => {
    const [source, out, whole] = [pluginFolder({ skills: ['a', 'b'] }), join(newFolder(), 'a/out'), newFolder()];
    const runs = [1, 2, 3].map(() => once(spawn(process.execPath, [BIN, 'build', source, '--out', out]), 'exit'));
    expect((await Promise.all(runs)).map(([status]) => status)).toEqual([0, 0, 0]);
    await build({ source, out: whole });
    expect([readdirSync(out), contentsOf(out)]).toEqual([readdirSync(whole), contentsOf(whole)]);
  });

  test('go on when the other removes the empty work folder at that moment', async () => {
    const [source, out] = [pluginFolder(), newFolder()];
    const { mkdirSync } = fs;
    let isTidied = false;
    const spy = vi.spyOn(fs, 'mkdirSync').mockImplementation((path, options) => {
      if (!isTidied && String(path).endsWith(join('.plugport', 'work'))) {
        isTidied = true;
        fs.rmdirSync(join(out, '.plugport'));
      }
      return mkdirSync(path, options);
    });
    syncBuiltinESMExports();
    try {
      expect([(await build({ source, out })).ok, isTidied]).toEqual([true, true]);
    } finally {
      spy.mockRestore();
      syncBuiltinESMExports();
    }
  });

  test('from two sources leave the output of one', async () => {
    const out = newFolder();
    await Promise.all(['one', 'two'].map((name) => build({ source: pluginFolder({ name }), out })));
    expect(readdirSync(join(out, 'portable'))).toHaveLength(1);
  });

  test('in place take turns, so the second has nothing to do', async () => {
    const source = pluginFolder({ skills: ['a'] });
    const reports = await Promise.all([1, 2].map(() => build({ source, inPlace: true })));
    expect(reports.map(({ changes }) => changes.length > 0).sort()).toEqual([false, true]);
  });
});

describe('a rename that the system refuses', () => {
  function refuseRenames(code, isRefused) {
    const { renameSync } = fs;
    let calls = 0;
    vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      if (isRefused(++calls)) throw Object.assign(new Error(code), { code });
      renameSync(from, to);
    });
    syncBuiltinESMExports();
  }

  afterEach(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });

  test.each(['EPERM', 'EACCES', 'EBUSY'])('with %s is tried again on Windows, and only there', (code) => {
    const folder = folderWith({ 'a/file': 'text' });
    refuseRenames(code, (call) => call <= 3);
    expect(() => renamePatiently(join(folder, 'a'), join(folder, 'b'), 'linux')).toThrow(code);
    renamePatiently(join(folder, 'a'), join(folder, 'b'), 'win32');
    expect(contentsOf(folder)).toEqual({ 'b/file': 'text' });
  });

  test.each([2, 4, 6, 8])('at step %i leaves the folder as it was', async (step) => {
    const options = { source: pluginFolder({ skills: ['a', 'b', 'c'] }), out: newFolder(), targets: ['claude-code'] };
    await build(options);
    const before = contentsOf(options.out);
    refuseRenames('EIO', (call) => call === step);
    const source = pluginFolder({ skills: ['d', 'e'], manifest: { version: '2.0.0' } });
    await expect(build({ ...options, source })).rejects.toThrow('EIO');
    expect(contentsOf(options.out)).toEqual(before);
  });
});

test.each([
  ['the work folder is made', 'mkdirSync', 'work'],
  ['the last step is taken', 'rmSync', 'staging'],
])('Ctrl-C as %s leaves no work folder', (_, call, name) => {
  const script = `const fs = require('node:fs'), real = fs.${call};
let left = ${name === 'work' ? 1 : 2};
fs.${call} = (path, ...rest) => {
  const result = real(path, ...rest);
  if (path.endsWith('${name}') && --left === 0) process.kill(process.pid, 'SIGINT'), fs.writeSync(2, 'sent');
  return result;
};`;
  const preload = join(folderWith({ 'interrupt.cjs': script }), 'interrupt.cjs');
  const out = join(newFolder(), 'out');
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
  expect(cli(['build', legacy(), '--out', out], { env }).stderr).toContain('sent');
  expect(existsSync(join(out, '.plugport'))).toBe(false);
});
