import { unique } from '../base/lists.js';
import { filterEntries } from '../base/text/json.js';
import { didYouMean, quote, sentenceList } from '../base/text/words.js';
import { addToGrant } from '../confine/advice.js';
import { withEntry } from '../confine/keyring.js';
import { grantsVariable } from '../confine/rules.js';
import { type Report, report } from '../emit/report.js';
import { grantsOf } from '../install/receipt.js';
import { exclusively, type StoreOptions } from '../install/recover.js';
import { readSecretIndex, storedSecrets } from '../install/secret-index.js';
import { installedVersion, type Session, startSession } from '../install/session.js';
import { writeStateFile } from '../install/state-file.js';
import type { Store } from '../install/store.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';

interface SecretName {
  plugin: string;
  name: string;
}

export type SecretOptions = StoreOptions &
  (
    | ({ action: 'set'; value(): Promise<string> } & SecretName)
    | ({ action: 'remove' } & SecretName)
    | { action: 'list'; plugin?: string }
  );

export interface SecretReport extends Report<never> {
  /** What the keyring holds afterwards. */
  secrets: SecretName[];
}

/** Keeps the secret inputs of confined plugins in the system's keyring. No value is ever reported. */
export async function secret(adapters: readonly Adapter[], options: SecretOptions): Promise<SecretReport> {
  const session = await startSession(adapters, options);
  const { store, diagnostics } = session;
  if (options.action === 'set') {
    const { plugin, name } = options;
    diagnostics.push(...checkInput(session, options));
    // Before the user is asked to type it.
    withEntry(plugin, name, (entry) => entry.getPassword());
    const value = await options.value();
    if (value === '')
      throw new PlugportError('usage', 'The value is empty, so nothing was stored.', {
        hint: 'Type it at the prompt, or pipe it in.',
      });
    withEntry(plugin, name, (entry) => entry.setPassword(value));
    await changeIndex(store, options, plugin, (names) => unique([...names, name]).sort());
  } else if (options.action === 'remove') {
    const { plugin, name } = options;
    const stored = storedSecrets(store, plugin);
    if (!stored.includes(name))
      throw new PlugportError('secret-unknown', `No secret ${quote(name)} is stored for ${plugin}.`, {
        hint: didYouMean(name, stored),
      });
    withEntry(plugin, name, (entry) => entry.deletePassword());
    await changeIndex(store, options, plugin, (names) => names.filter((each) => each !== name));
  }
  const secrets = Object.entries(readSecretIndex(store).plugins)
    .filter(([plugin]) => plugin === (options.plugin ?? plugin))
    .flatMap(([plugin, names]) => names.map((name) => ({ plugin, name })));
  return { ...report('secret', [], diagnostics), plugins: [], secrets };
}

function checkInput(session: Session, { plugin, name }: SecretName): Diagnostic[] {
  const { inputs = [] } = installedVersion(session, plugin).loaded.plugin ?? {};
  const secrets = inputs.filter((input) => input.secret).map((input) => input.name);
  if (!secrets.includes(name)) {
    // What follows an equals sign would be the value.
    throw new PlugportError(
      'secret-unknown',
      `${plugin} has no secret input named ${quote(name.replace(/=.*/s, '=…'))}.`,
      {
        hint:
          secrets.length > 0
            ? `It has ${sentenceList(secrets)}. Name one, and type its value at the prompt.`
            : 'It has none.',
      },
    );
  }
  const grants = grantsOf(session.store.find(plugin, undefined, session.project));
  if (grants.some((grant) => grantsVariable({ ...grant, secrets: grant.secrets ?? secrets }, name))) return [];
  const [cause, hint] =
    grants.length > 0
      ? [`is not granted ${name}`, addToGrant(plugin, 'secrets', [name])]
      : ['is not confined', `Run \`plugport update ${plugin} --confine\`.`];
  return [diagnostic('secret-unused', `${plugin} ${cause}, so nothing gives it the value from the keyring.`, { hint })];
}

function changeIndex(store: Store, options: StoreOptions, plugin: string, change: (names: string[]) => string[]) {
  return exclusively(store, options, async () => {
    const { plugins, bus } = readSecretIndex(store);
    const changed = { ...plugins, [plugin]: change(storedSecrets(store, plugin)) };
    const { DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: runtime } = process.env;
    writeStateFile(store.secretIndex, {
      plugins: filterEntries(changed, (_, names) => names.length > 0),
      bus: address ?? (runtime ? `unix:path=${runtime}/bus` : bus),
    });
  });
}
