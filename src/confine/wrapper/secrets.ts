import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { own } from '../../base/text/json.js';
import type { WrapperOrders } from '../../model/confinement.js';
import { entryFor, KEYRING_FILE, type SecretIndex } from '../keyring-entry.js';

/** An input's value from the keyring, which is opened only for one that the user has put there. */
export function storedSecret({ plugin, secretIndex }: WrapperOrders, name: string, folder: string): string | undefined {
  if (!secretIndex || !existsSync(secretIndex)) return undefined;
  const { plugins, bus }: SecretIndex = JSON.parse(readFileSync(secretIndex, 'utf8'));
  if (!own(plugins, plugin)?.includes(name)) return undefined;
  // Some clients keep this from their servers.
  if (bus) process.env.DBUS_SESSION_BUS_ADDRESS ??= bus;
  try {
    return entryFor(require(join(folder, KEYRING_FILE)), plugin, name).getPassword() ?? undefined;
  } catch (error) {
    console.error(`The keyring did not give ${name}: ${(error as Error).message.split('\n')[0]}`);
    return undefined;
  }
}
