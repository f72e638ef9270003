import { execFile, type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { findCommand, withFixedPath } from './search-path.js';

/** Runs a program from `PATH` to its end. `undefined` means that it is not there. */
export function runProgramSync(
  command: string,
  args: readonly string[],
  options: Pick<SpawnSyncOptions, 'env' | 'input' | 'stdio'> = {},
): SpawnSyncReturns<string> | undefined {
  const found = locate(command, options.env);
  return found && spawnSync(found.file, args, { ...options, ...found.options });
}

/** The same without blocking. It rejects unless the program exits with 0 in time. */
export function runProgram(
  command: string,
  args: readonly string[],
  options: { env?: NodeJS.ProcessEnv; timeout: number },
): Promise<{ stdout: string }> | undefined {
  const found = locate(command, options.env);
  return found && promisify(execFile)(found.file, args, { ...options, ...found.options });
}

function locate(command: string, inherited = process.env) {
  const env = withFixedPath(inherited);
  // Node starts no batch file without a shell.
  const file = findCommand([process.platform === 'win32' ? `${command}.exe` : command], env.PATH);
  if (file === undefined) return undefined;
  // In its own folder, since Windows also looks for libraries in the working one.
  return { file, options: { env, cwd: dirname(file), encoding: 'utf8', maxBuffer: 2 ** 28 } as const };
}
