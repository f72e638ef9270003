import { posix, win32 } from 'node:path';
import which from 'which';

const WINDOWS_ENDINGS = ['.exe', '.cmd', '.bat'];

/** The first of `commands` that is on `path`, as an absolute path. */
export function findCommand(commands: readonly string[], path: string): string | undefined {
  // Given a bare name, `which` would search the working folder too.
  return commands
    .flatMap((command) => programPaths(command, path, process.platform))
    .find((file) => which.sync(file, { nothrow: true, pathExt: WINDOWS_ENDINGS.join(';') }) === file);
}

/** Where a command may be, in order. None of these depends on the working folder, which may be a plugin's. */
export function programPaths(command: string, path: string, platform: NodeJS.Platform): string[] {
  const isSpelledOut = platform !== 'win32' || WINDOWS_ENDINGS.includes(win32.extname(command).toLowerCase());
  const names = isSpelledOut ? [command] : WINDOWS_ENDINGS.map((ending) => command + ending);
  return fixedFolders(path, platform).flatMap((folder) => names.map((name) => pathsOf(platform).join(folder, name)));
}

/** The environment in which a program's own look-ups, such as git's for `ssh`, pass over the working folder too. */
export function withFixedPath(
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): NodeJS.ProcessEnv & { PATH: string } {
  const isPath = (name: string) => (platform === 'win32' ? name.toUpperCase() : name) === 'PATH';
  const path = env.PATH ?? Object.entries(env).find(([name]) => isPath(name))?.[1] ?? '';
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !isPath(name))),
    // An empty PATH means the working folder.
    PATH: fixedFolders(path, platform).join(pathsOf(platform).delimiter) || (platform === 'win32' ? '' : '/dev/null'),
    ...(platform === 'win32' && { NoDefaultCurrentDirectoryInExePath: '1' }),
  };
}

function fixedFolders(path: string, platform: NodeJS.Platform): string[] {
  const { delimiter, isAbsolute } = pathsOf(platform);
  const folders = path.split(delimiter);
  return (platform === 'win32' ? folders.map((folder) => folder.replaceAll('"', '')) : folders).filter(isAbsolute);
}

const pathsOf = (platform: NodeJS.Platform) => (platform === 'win32' ? win32 : posix);
