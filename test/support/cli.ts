import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newFolder, projectRoot } from './folders.js';

export const BIN = join(projectRoot, 'bin', 'plugport.js');

/** Runs the built command line with a scratch home and no program on `PATH`, so that it finds no client. */
export function cli(args, { cwd = newFolder(), env = {}, input = '' } = {}) {
  const home = env.HOME ?? newFolder();
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    input,
    encoding: 'utf8',
    env: { PATH: '', HOME: home, USERPROFILE: home, TMPDIR: tmpdir(), ...env },
  });
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}
