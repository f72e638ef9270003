import { isSecretName } from '../../../base/text/credentials.js';
import { unusedName } from '../../../base/text/words.js';
import { type Change, translated } from '../../../model/ledger.js';
import type { InputSetting } from '../../../model/settings.js';
import { isInputName } from '../server-text.js';
import { isKey, isPlaceholder } from './keys.js';

interface WantedValue {
  server: string;
  /** What the source calls it. */
  id: string;
  /** The variable that the server reads it from. */
  variable?: string;
}

/** A user's environment may well have such a name for something else, and its value would go to this server. */
const TOO_COMMON = /^(?:[A-Z\d]*|(?:API|ACCESS|AUTH|SECRET|BEARER|CLIENT|BASE|PRIVATE)_[A-Z]+)$/;

const upperCase = (text: string) =>
  text
    .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, '_')
    .toUpperCase()
    .replace(/[^A-Z\d]+/g, '_')
    .replace(/^_|_$/g, '');

/** The inputs that an import makes of what a source leaves to its user. */
export class UserValues {
  readonly inputs = new Map<string, { input: InputSetting; changes: Change[] }>();
  /** For each key that was taken out, its input. No key leaves this map. */
  readonly keys = new Map<string, string>();
  readonly #names = new Map<string, string>();
  readonly #reserved = new Set<string>();

  /** Keeps the names of the variables that `text` already uses from being given to something else. */
  reserve(text: string): void {
    for (const [, name = ''] of text.matchAll(/\$\{?(?:env:)?([A-Z_][A-Z\d_]*)/g)) this.#reserved.add(name);
  }

  /** Gives the input's name. The same `identity` gives the same input. */
  declare(identity: string, wanted: WantedValue, declared: InputSetting, changes: Change[]): string {
    const known = this.#names.get(identity);
    if (known) return known;
    const name = this.#unusedName(wanted);
    this.#names.set(identity, name);

    const { default: fallback } = declared;
    const label = declared.secret ? 'secret' : (wanted.variable ?? wanted.id);
    const holdsKey = fallback !== undefined && isKey(label, fallback);
    if (holdsKey) this.keys.set(fallback, name);
    if (fallback && (holdsKey || isPlaceholder(label, fallback))) {
      const input = { ...declared, secret: declared.secret ?? (holdsKey || undefined), required: true };
      const note = translated(`Its default ${holdsKey ? 'looks like a key' : 'is text to replace'}, and is left out.`);
      this.inputs.set(name, { input: { ...input, default: undefined }, changes: [...changes, note] });
    } else this.inputs.set(name, { input: declared, changes });
    return name;
  }

  /** An input in place of a key that the source holds. */
  forKey(value: string, wanted: WantedValue): string {
    const reason = 'The source holds what looks like its value, which is not copied.';
    const name = this.declare(`key ${value}`, wanted, { secret: true, required: true }, [translated(reason)]);
    this.keys.set(value, name);
    return name;
  }

  /** An input in place of text that each user was to replace. */
  forPlaceholder(text: string, wanted: WantedValue): string {
    const secret = isSecretName(wanted.id) || isSecretName(upperCase(text)) || undefined;
    const change = translated('The source has text in its place that each user was to replace.');
    const identity = JSON.stringify([wanted.server, wanted.id, text]);
    return this.declare(identity, wanted, { secret, required: text !== '' || undefined }, [change]);
  }

  #unusedName({ server, id, variable }: WantedValue): string {
    const isTaken = (name: string) => this.inputs.has(name) || this.#reserved.has(name) || !isInputName(name);
    if (variable && !isTaken(variable)) return variable;
    const plain = upperCase(id)
      .replace(/^(?:X|YOUR|INSERT|ENTER)_|_HERE$/g, '')
      .replace(/^AUTHORIZATION$/, 'TOKEN');
    if (!TOO_COMMON.test(plain) && !isTaken(plain)) return plain;
    const owner = upperCase(server).replace(/^(?![A-Z])/, 'MCP_');
    const stem = (plain.startsWith(owner) && plain !== owner ? plain : `${owner}_${plain || 'VALUE'}`).replace(
      /_+/g,
      '_',
    );
    return unusedName(stem, (name) => isTaken(name.replace('-', '_'))).replace('-', '_');
  }
}
