import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Program } from '../../model/contract/program.js';

export function defaultCache(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.PLUGPORT_CACHE || envPaths('plugport', { suffix: '' }).cache);
}

/** The npm project that holds one version of one program. It appears whole or not at all. */
export function programFolder(cache: string, program: Program): string {
  return join(cache, 'clients', `${program.command}@${program.version}`);
}

/** The folder that puts the program on `PATH`. */
export function binFolder(cache: string, program: Program): string {
  return join(programFolder(cache, program), 'node_modules', '.bin');
}

export function isInstalled(cache: string, program: Program): boolean {
  return existsSync(join(binFolder(cache, program), program.command));
}
