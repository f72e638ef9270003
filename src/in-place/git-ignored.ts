import { spawnSync } from 'node:child_process';

/** The paths that git would leave out of a commit. None where there is no repository, or no git. */
export function gitIgnored(root: string, paths: readonly string[]): string[] {
  const args = ['-c', 'core.fsmonitor=false', 'check-ignore', '--stdin', '-z'];
  const { stdout } = spawnSync('git', args, {
    cwd: root,
    input: paths.join('\0'),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return stdout?.split('\0').filter(Boolean) ?? [];
}
