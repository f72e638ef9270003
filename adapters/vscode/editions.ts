import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Machine } from '../../src/adapter/index.js';
import { configHome, dataHome, folderFrom, namesIn } from '../../src/adapter/installing.js';

/** One kind of VS Code, by the folder that holds the settings in which it looks for plugins. */
export interface Edition {
  command?: string;
  /** What shows that it has been run. */
  folder: string;
  settings: string;
}

const DESKTOPS = [
  ['code', 'Code'],
  ['code-insiders', 'Code - Insiders'],
  ['codium', 'VSCodium'],
] as const;
const SERVERS = ['.vscode-server', '.vscode-server-insiders', '.vscodium-server'];

export function editionsOn(machine: Machine): Edition[] {
  const { env, platform, home } = machine;
  const desktop = (folder: string, command?: string): Edition => ({
    command,
    folder,
    settings: join(folder, 'User', 'settings.json'),
  });
  // In a remote window only the machine's settings count.
  const server = (folder: string, data: string, command?: string): Edition => ({
    command,
    folder,
    settings: join(data, 'Machine', 'settings.json'),
  });
  const appData = env.VSCODE_APPDATA ? folderFrom(machine, 'VSCODE_APPDATA') : configHome(machine);
  const codeServer =
    platform === 'win32'
      ? join(dataHome(machine), 'code-server', 'Data')
      : join(folderFrom(machine, 'XDG_DATA_HOME', '.local', 'share'), 'code-server');
  return [
    ...(env.VSCODE_PORTABLE ? [desktop(join(folderFrom(machine, 'VSCODE_PORTABLE'), 'user-data'), 'code')] : []),
    ...DESKTOPS.map(([command, name]) => desktop(join(appData, name), command)),
    ...SERVERS.map((name) => server(join(home, name), join(home, name, 'data'))),
    server(codeServer, codeServer, 'code-server'),
  ];
}

/** A named profile with settings of its own does not read the default profile's. */
export function withProfiles({ settings }: Edition): string[] {
  const profiles = join(dirname(settings), 'profiles');
  return [
    settings,
    ...namesIn(profiles)
      .map((id) => join(profiles, id, 'settings.json'))
      .filter((file) => existsSync(file)),
  ];
}

/** The user's own servers lie beside the settings, but for a remote window's, which are the user's and not the machine's. */
export function serversFileFor(settings: string): string {
  return join(dirname(settings).replace(/(?<=[/\\])Machine$/, 'User'), 'mcp.json');
}
