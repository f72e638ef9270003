import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run, start } from '../../../src/base/process/process.js';

const options = { cwd: tmpdir(), env: {}, timeLimitMs: 30_000 };
const node = (script, ...args) => [process.execPath, '-e', script, ...args];

test('arguments arrive as they are', async () => {
  const args = ['a b', '', '$HOME', '"; `x`'];
  const { stdout } = await run(node('console.log(JSON.stringify(process.argv.slice(1)))', ...args), options);
  expect(JSON.parse(stdout)).toEqual(args);
});

test('a failure names the exit code and quotes the output', async () => {
  const failing = run(node('console.error("no " + "luck"); process.exit(3)'), options);
  await expect(failing).rejects.toThrow(/exited with 3\nno luck/);
});

test('a missing command is a failure', async () => {
  await expect(run(['plugport-no-such-command'], options)).rejects.toThrow(/could not start/);
});

test('a process is ended at its time limit', async () => {
  const hanging = run(node('setInterval(() => {}, 1000)'), { ...options, timeLimitMs: 200 });
  await expect(hanging).rejects.toThrow(/did not finish within 0.2 s/);
});

test('stopping also ends a descendant that left the process group', async () => {
  const grandchild = `require('net').createServer().listen(0, '127.0.0.1', function () { console.log(this.address().port) })`;
  const parent = `require('child_process').spawn(process.execPath, ['-e', process.argv[1]], { detached: true, stdio: 'inherit' })`;
  const running = start(node(parent, grandchild), { ...options, env: { PATH: process.env.PATH } });
  const [port] = await once(running.stdout, 'data');
  const socket = connect(Number(String(port)), '127.0.0.1').resume();
  await once(socket, 'connect');
  socket.on('error', () => {});

  await running.stop();
  await expect.poll(() => socket.destroyed, { timeout: 10_000 }).toBe(true);
});

test('stderr through a file survives an abrupt exit', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'plugport-test-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const script = 'process.stderr.write("x".repeat(1e6)); process.exit()';
  const { stderr } = await run(node(script), { ...options, stderrFile: join(folder, 'stderr') });
  expect(stderr).toHaveLength(1e6);
});
