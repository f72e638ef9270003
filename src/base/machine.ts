import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { findCommand } from './process/search-path.js';

/** The system that clients live on. Every path of theirs is worked out from this alone. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
}

export function thisMachine(env = process.env, platform = process.platform): Machine {
  return { platform, env, home: (platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir() };
}

/** The folder that a variable names, or else one below the home. */
export function folderFrom({ env, home }: Machine, variable: string, ...belowHome: string[]): string {
  const value = env[variable];
  return value ? resolve(value.replace(/^~(?=$|[/\\])/, () => home)) : join(home, ...belowHome);
}

/** Where applications keep data. The launchers in bundles work out the same folder. */
export function dataHome(machine: Machine): string {
  if (machine.platform === 'win32') return folderFrom(machine, 'LOCALAPPDATA', 'AppData', 'Local');
  if (machine.platform === 'darwin') return join(machine.home, 'Library', 'Application Support');
  return folderFrom(machine, 'XDG_DATA_HOME', '.local', 'share');
}

/** Where desktop applications keep settings. */
export function configHome(machine: Machine): string {
  if (machine.platform === 'win32') return folderFrom(machine, 'APPDATA', 'AppData', 'Roaming');
  return machine.platform === 'darwin' ? dataHome(machine) : folderFrom(machine, 'XDG_CONFIG_HOME', '.config');
}

export function findProgram({ env }: Machine, commands: readonly string[]): string | undefined {
  return findCommand(commands, env.PATH ?? env.Path ?? '');
}
