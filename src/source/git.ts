import { execFile } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { diagnostic } from '../diagnostics/diagnostic.js';
import { PlugportError } from '../diagnostics/error.js';
import { filterEntries } from '../text/json.js';
import type { SourceAddress } from './address.js';
import { withoutCredentials } from './address.js';
import type { Fetched } from './fetch.js';
import { SOURCE_LIMITS } from './limits.js';

// The committed bytes on every system, and none of the user's hooks on a stranger's files.
const SETTINGS = ['core.autocrlf=false', 'core.eol=lf', `core.hooksPath=${devNull}`, 'protocol.ext.allow=never'];
// Set inside a git hook, where they would point every command at that repository.
const OUTER_REPOSITORY = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

/** Checks one commit out into `folder`, with the user's own git, and so with their credentials and proxy. */
export async function checkOut({ location, ref }: SourceAddress, folder: string): Promise<Fetched> {
  const shown = withoutCredentials(location);
  try {
    const { remote, wanted, prefix } = isAbsolute(location)
      ? await inLocalRepository(location, ref)
      : { remote: location, wanted: ref ?? 'HEAD', prefix: '' };
    mkdirSync(folder);
    await git(folder, 'init', '--quiet', '--template=');
    const revision = await fetchCommit(folder, remote, wanted);
    await git(folder, 'checkout', '--quiet', '--detach', revision);
    const root = join(folder, prefix);
    if (!existsSync(root)) throw new PlugportError('source-not-found', `${shown} does not exist in ${ref}.`);
    return { root, revision, diagnostics: await submoduleWarnings(root, shown) };
  } catch (error) {
    const { code, syscall, stderr, killed } = error as NodeJS.ErrnoException & { stderr?: string; killed?: boolean };
    if (code === 'ENOENT' && syscall?.startsWith('spawn')) {
      throw new PlugportError('source-unreachable', `${shown} is a git source, and git is not on PATH.`, {
        hint: 'Install git, or name a folder or an archive.',
      });
    }
    if (stderr === undefined) throw error;
    const cause = killed
      ? 'git did not finish in time'
      : (/^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr.trim());
    throw new PlugportError(
      'source-unreachable',
      `Cannot fetch ${ref ? `${ref} of ` : ''}${shown}: ${withoutCredentials(cause)}`,
    );
  }
}

/** Only the repository itself can resolve a name such as `HEAD~2`. The path may be a folder inside it. */
async function inLocalRepository(path: string, ref = 'HEAD') {
  const remote = await git(path, 'rev-parse', '--absolute-git-dir');
  const prefix = await git(path, 'rev-parse', '--show-prefix');
  return { remote, prefix, wanted: await git(path, 'rev-parse', '--verify', `${ref}^{commit}`) };
}

async function fetchCommit(folder: string, remote: string, ref: string): Promise<string> {
  try {
    await git(folder, 'fetch', '--quiet', '--depth=1', '--no-tags', '--', remote, ref);
    return await git(folder, 'rev-parse', '--verify', 'FETCH_HEAD^{commit}');
  } catch (error) {
    // No server hands out a commit by a short id, and some not by a full one.
    if (!/^[\da-f]{7,64}$/i.test(ref)) throw error;
    await git(folder, 'fetch', '--quiet', '--tags', '--', remote, '+refs/heads/*:refs/remotes/origin/*');
    return git(folder, 'rev-parse', '--verify', `${ref}^{commit}`);
  }
}

async function submoduleWarnings(root: string, shown: string): Promise<Diagnostic[]> {
  const entries = (await git(root, 'ls-files', '--stage', '-z')).split('\0');
  const paths = entries.flatMap((entry) => /^160000 [^\t]*\t(.*)/s.exec(entry)?.[1] ?? []);
  const message = `${shown} has submodules, which are not fetched: ${paths.join(', ')}.`;
  return paths.length > 0 ? [diagnostic('submodules-skipped', message)] : [];
}

async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = {
    // With no terminal, a question about a password would wait for ever.
    ...(!process.stdin.isTTY && { GIT_TERMINAL_PROMPT: '0' }),
    ...filterEntries(process.env, (name) => !OUTER_REPOSITORY.test(name)),
  };
  const options = { cwd, env, timeout: SOURCE_LIMITS.timeLimitMs, maxBuffer: 2 ** 28 };
  const { stdout } = await promisify(execFile)(
    'git',
    [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args],
    options,
  );
  return stdout.replace(/\r?\n$/, '');
}
