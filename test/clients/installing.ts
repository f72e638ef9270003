import { expect } from 'vitest';
import { ProcessError } from '../../src/base/process/process.js';
import { BIN } from '../support/cli.js';

/** Runs the built command line inside a sandbox, whose home is then plugport's and the clients'. */
export async function plugportIn(sandbox, args, env = {}) {
  const options = { env: { XDG_CACHE_HOME: sandbox.cache, ...env } };
  const { stdout } = await sandbox.run([process.execPath, BIN, ...args, '--json'], options).catch((error) => {
    if (error instanceof ProcessError && error.output.stdout) return error.output;
    throw error;
  });
  return JSON.parse(stdout);
}

/** Runs a command that must succeed with no finding about the client, and gives the report on that client. */
export async function succeedsIn(sandbox, id, args, env = {}) {
  const { ok, diagnostics, plugins } = await plugportIn(sandbox, args, env);
  const found = [...diagnostics, ...plugins.flatMap((plugin) => plugin.diagnostics.filter(({ file }) => !file))];
  expect({ ok, found }, args.join(' ')).toEqual({ ok: true, found: [] });
  return plugins[0].targets[id];
}
