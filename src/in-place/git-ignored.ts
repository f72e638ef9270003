import { askGit } from '../base/process/git.js';

/** The paths that git would leave out of a commit. None where there is no repository, or no git. */
export function gitIgnored(root: string, paths: readonly string[]): string[] {
  return askGit(root, ['check-ignore', '--stdin', '-z'], paths.join('\0'))?.split('\0').filter(Boolean) ?? [];
}
