import { join } from 'node:path';
import { outputFile } from 'fs-extra/esm';

/** Package runners then fail at once, rather than retry for a minute. */
export const OFFLINE_VARIABLES = { npm_config_offline: 'true', UV_OFFLINE: '1' };

/** The same in the home folder, since some clients give a server few of their own variables. */
export async function writeOfflineSettings(home: string): Promise<void> {
  const settings = join(home, process.platform === 'win32' ? 'AppData/Roaming' : '.config');
  await outputFile(join(home, '.npmrc'), 'offline=true\n');
  await outputFile(join(settings, 'uv', 'uv.toml'), 'offline = true\n');
}
