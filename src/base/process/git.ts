import { devNull } from 'node:os';
import { resolve } from 'node:path';
import { SOURCE_LIMITS } from '../limits.js';
import { filterEntries } from '../text/json.js';
import { runProgram, runProgramSync } from './run-program.js';

// A source may bring its own `.git/config`, and the user's hooks are not for a stranger's files.
const NO_PROGRAMS = [`core.hooksPath=${devNull}`, 'core.fsmonitor=', 'protocol.ext.allow=never'];
const COMMITTED_BYTES = ['core.autocrlf=false', 'core.eol=lf'];
// Set inside a git hook, where they would point every command at that repository.
const OUTER_REPOSITORY = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

export class GitMissingError extends Error {}

/** Runs the user's own git, and so with their credentials and proxy. It rejects with git's `stderr`. */
export async function runGit(folder: string, ...args: string[]): Promise<string> {
  // With no terminal, a question about a password would wait for ever.
  const env = { ...(!process.stdin.isTTY && { GIT_TERMINAL_PROMPT: '0' }), ...environment() };
  const timeout = SOURCE_LIMITS.timeLimitMs;
  const result = await runProgram('git', [...leadingArguments(folder, COMMITTED_BYTES), ...args], { env, timeout });
  if (!result) throw new GitMissingError();
  return result.stdout.replace(/\r?\n$/, '');
}

/**
 * What git prints about the repository that holds `folder`, with no network. `undefined` when git fails or is missing.
 * Not for commands that read working files, such as `status`: those run the filters of the repository's own config.
 */
export function askGit(folder: string, args: readonly string[], input?: string | Buffer): string | undefined {
  // A partial clone would fetch what it lacks.
  const env = { ...environment(), GIT_NO_LAZY_FETCH: '1' };
  const result = runProgramSync('git', [...leadingArguments(folder, ['protocol.allow=never']), ...args], {
    env,
    input,
  });
  return result?.status === 0 ? result.stdout : undefined;
}

function leadingArguments(folder: string, settings: readonly string[]): string[] {
  return ['-C', resolve(folder), ...[...NO_PROGRAMS, ...settings].flatMap((setting) => ['-c', setting])];
}

const environment = () => filterEntries(process.env, (name) => !OUTER_REPOSITORY.test(name));
