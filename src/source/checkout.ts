import { existsSync, mkdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { GitMissingError, runGit } from '../base/process/git.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { type SourceAddress, withoutCredentials } from './address.js';
import type { Fetched } from './fetch.js';

/** Checks one commit out into `folder`. */
export async function checkOut({ location, ref }: SourceAddress, folder: string): Promise<Fetched> {
  const shown = withoutCredentials(location);
  try {
    const { remote, wanted, prefix } = isAbsolute(location)
      ? await inLocalRepository(location, ref)
      : { remote: location, wanted: ref ?? 'HEAD', prefix: '' };
    mkdirSync(folder);
    await runGit(folder, 'init', '--quiet', '--template=');
    const revision = await fetchCommit(folder, remote, wanted);
    await runGit(folder, 'checkout', '--quiet', '--detach', revision);
    const root = join(folder, prefix);
    if (!existsSync(root)) throw new PlugportError('source-not-found', `${shown} does not exist in ${ref}.`);
    return { root, revision, diagnostics: await submoduleWarnings(root, shown) };
  } catch (error) {
    if (error instanceof GitMissingError) {
      throw new PlugportError('source-unreachable', `${shown} is a git source, and git is not on PATH.`, {
        hint: 'Install git, or name a folder or an archive.',
      });
    }
    const { stderr, killed } = error as { stderr?: string; killed?: boolean };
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
  const remote = await runGit(path, 'rev-parse', '--absolute-git-dir');
  const prefix = await runGit(path, 'rev-parse', '--show-prefix');
  return { remote, prefix, wanted: await runGit(path, 'rev-parse', '--verify', `${ref}^{commit}`) };
}

async function fetchCommit(folder: string, remote: string, ref: string): Promise<string> {
  try {
    await runGit(folder, 'fetch', '--quiet', '--depth=1', '--no-tags', '--', remote, ref);
    return await runGit(folder, 'rev-parse', '--verify', 'FETCH_HEAD^{commit}');
  } catch (error) {
    // No server hands out a commit by a short id, and some not by a full one.
    if (!/^[\da-f]{7,64}$/i.test(ref)) throw error;
    await runGit(folder, 'fetch', '--quiet', '--tags', '--', remote, '+refs/heads/*:refs/remotes/origin/*');
    return runGit(folder, 'rev-parse', '--verify', `${ref}^{commit}`);
  }
}

async function submoduleWarnings(root: string, shown: string): Promise<Diagnostic[]> {
  const entries = (await runGit(root, 'ls-files', '--stage', '-z')).split('\0');
  const paths = entries.flatMap((entry) => /^160000 [^\t]*\t(.*)/s.exec(entry)?.[1] ?? []);
  const message = `${shown} has submodules, which are not fetched: ${paths.join(', ')}.`;
  return paths.length > 0 ? [diagnostic('submodules-skipped', message)] : [];
}
