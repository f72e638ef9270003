import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/** The first of `commands` that is on `path`, as an absolute path. */
export function findCommand(commands: readonly string[], path: string): string | undefined {
  const spellings = (command: string) =>
    process.platform === 'win32' && !/\.(?:exe|cmd|bat)$/i.test(command)
      ? ['.exe', '.cmd', '.bat'].map((ending) => command + ending)
      : [command];
  const folders = path.split(delimiter).filter(isAbsolute);
  return commands
    .flatMap((command) => folders.flatMap((folder) => spellings(command).map((name) => join(folder, name))))
    .find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
