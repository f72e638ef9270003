import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Executable, newFolder } from '../support/folders.js';
import { built } from '../support/library.js';
import { entryOf, stdio } from '../support/plugins.js';

const REPORT = 'console.log(JSON.stringify({ args: process.argv.slice(2), env: process.env, cwd: process.cwd() }))';
const files = {
  'report.js': REPORT,
  'sub dir/x': '',
  run: new Executable(`#!/bin/sh\nexec "${process.execPath}" "$PLUGIN_ROOT/report.js" "$@"\n`),
};

/** Builds for a client with no data folder, and gives the command line that this client would run. */
async function launcherFor(launcher, server) {
  const bundle = await built('gemini-cli', { servers: { s: server }, files }, { launcher });
  const { command, args } = bundle.json('gemini-extension.json').mcpServers.s;
  expect(command).toBe(launcher === 'node' ? 'node' : 'sh');
  const home = newFolder();
  const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, OTHER: 'ambient' }, encoding: 'utf8' };
  return {
    root: bundle.folder,
    home,
    line: [command, args.map((arg) => arg.replace('${extensionPath}', bundle.folder)), options],
  };
}

describe.each(['auto', 'node'])('launcher %s', (launcher) => {
  test('gives the folders, variables and cwd of the standard', async () => {
    const server = stdio({ command: './run', args: ['${PLUGIN_DATA}/x', '${OTHER}'], cwd: './sub dir' });
    const { root, home, line } = await launcherFor(launcher, server);
    const { args, env, cwd } = JSON.parse(spawnSync(...line).stdout);
    expect({ args, cwd, root: env.PLUGIN_ROOT }).toEqual({
      args: [`${env.PLUGIN_DATA}/x`, '${OTHER}'],
      cwd: join(root, 'sub dir'),
      root,
    });
    expect(env.PLUGIN_DATA.startsWith(home) && existsSync(env.PLUGIN_DATA)).toBe(true);
  });

  test('passes on any argument and value', () => {
    const awkward = fc.constantFrom(...`'"\`$\\ \n;&|*(){}%!#~-`, '${X}', '$(id)', 'é', '😀');
    const text = fc.oneof(fc.string(), fc.string({ unit: awkward }));
    const property = fc.asyncProperty(fc.array(text, { minLength: 20, maxLength: 30 }), text, async (args, VALUE) => {
      const { line } = await launcherFor(launcher, stdio({ command: './run', args, env: { VALUE } }));
      expect(JSON.parse(spawnSync(...line).stdout)).toMatchObject({ args, env: { VALUE } });
    });
    return fc.assert(property, { numRuns: 8 });
  });

  test('passes on input and the exit code', async () => {
    const { line } = await launcherFor(launcher, stdio({ command: 'sh', args: ['-c', 'cat; exit 7'], cwd: './' }));
    expect(spawnSync(line[0], line[1], { ...line[2], input: 'hi' })).toMatchObject({ status: 7, stdout: 'hi' });
  });

  test('passes on a signal', async () => {
    const script = 'trap "exit 9" TERM; echo ready; while :; do sleep 0.05; done';
    const { line } = await launcherFor(launcher, stdio({ command: 'sh', args: ['-c', script], cwd: './' }));
    const child = spawn(...line);
    await once(child.stdout, 'data');
    child.kill('SIGTERM');
    expect((await once(child, 'exit'))[0]).toBe(9);
  });
});

test('a server that touches nothing in the package gets no launcher', async () => {
  const bundle = await built('claude-code', { servers: { s: stdio({ command: 'npx', args: ['-y', 'some-server'] }) } });
  expect(bundle.paths).toEqual(['.claude-plugin/plugin.json']);
  expect(entryOf(bundle, 'server', 's')).toMatchObject({
    outcome: 'translated',
    reason: expect.stringMatching(/starts in/),
  });
});
