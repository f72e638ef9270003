import { ownRequire, requirePackage } from '../base/require-package.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { entryFor, type Keyring } from './keyring-entry.js';

const PACKAGE = '@napi-rs/keyring';

/** The native library's file. It is an optional dependency, so there may be none. */
export function keyringLibrary(): string | undefined {
  const require = ownRequire();
  try {
    require(PACKAGE);
  } catch {
    return undefined;
  }
  return Object.keys(require.cache).find((path) => /keyring[^/\\]*\.node$/.test(path));
}

/** Does something with one input's entry in the system's keyring, or says that there is no keyring. */
export function withEntry<T>(plugin: string, input: string, use: (entry: ReturnType<typeof entryFor>) => T): T {
  const library = keyringLibrary();
  if (!library) {
    throw new PlugportError(
      'keyring-unavailable',
      `The optional package ${PACKAGE} is missing, so nothing was changed.`,
      {
        hint: 'Install plugport again, with its optional dependencies.',
      },
    );
  }
  try {
    return use(entryFor(requirePackage<Keyring>(library), plugin, input));
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new PlugportError('keyring-unavailable', `No keyring answers, so nothing was changed. ${cause}`);
  }
}
