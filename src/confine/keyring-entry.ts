// What plugport and its wrapper must agree on about the keyring.

/** The keyring's native library, in a bundle that has secret inputs. */
export const KEYRING_FILE = 'keyring.node';

/** `secrets.json`: the names of the stored secrets by plugin, and never a value. */
export interface SecretIndex {
  plugins: Record<string, string[]>;
  /** On Linux, the address at which the keyring answered. */
  bus?: string;
}

interface KeyringEntry {
  getPassword(): string | null;
  setPassword(value: string): void;
  deletePassword(): boolean;
}

export interface Keyring {
  Entry: new (service: string, account: string, options: object) => KeyringEntry;
}

/** Left to itself, the library would fall back on the kernel's keyring, which a restart empties. */
export const entryFor = ({ Entry }: Keyring, plugin: string, input: string) =>
  new Entry('plugport', `${plugin}/${input}`, { linux: { store: 'secret-service' } });
