import { hasTokenShape } from '../../../base/text/credentials.js';
import { asObject, isObject, type Json, type JsonObject, mapValues } from '../../../base/text/json.js';
import { quote } from '../../../base/text/words.js';
import { type Change, degraded } from '../../../model/ledger.js';
import { isKey, isOpaque, isPlaceholder, keysIn, namesKey, PLACEHOLDER } from './keys.js';
import type { UserValues } from './user-values.js';

const SCHEME = /^((?:Bearer|Basic|Token|ApiKey) +)?(.*)$/is;
const DEFAULTED = /\$\{(\w+):-([^{}]+)\}/g;
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{0,200}:)[^\s/]+(?=@[^\s@]*)/g;
/** As in `user/password@host:1521` and `user:password@tcp(host)`. */
const LOGIN_PASSWORD = /(?<=^\w+[/:])[^\s/@]+(?=@(?:(?:\/\/)?[\w.-]+:\d|tcp\())(?!@sha\d+:)/g;
const URL_USER = /(?<=https?:\/\/)[^\s/:@]+(?=@)/g;
const URL_TEXT = /\bhttps?:\/\/[^\s"'?]+/g;
/** `--key=value`, `?key=value`, `Key: Bearer value` and `"key": "value"`. */
const PAIR = /(?<![\w${-])([\w-]{1,80})((?:=|\\?["']?: ?)(?:\\?["'])?(?:(?:Bearer|Basic|Token) +)?)([^\s"'&;,\\{}]+)/g;
const FLAG_AND_VALUE = /(?<!\S)(--[\w-]{1,80})( +["']?)([^\s"'-][^\s"']*)/g;

/** Puts an input in place of each key, and each text to replace, in what one server or hook says. */
export class Lifter {
  /** What could not become an input. */
  readonly changes: Change[] = [];

  constructor(
    private readonly values: UserValues,
    private readonly server: string,
    private readonly keysOnly = false,
  ) {}

  entry(entry: JsonObject): JsonObject {
    return mapValues(entry, (value, field): Json | undefined => {
      if (typeof value === 'string' && /^(?:command|cwd)$|url$/i.test(field)) return this.text(value, field);
      if (field === 'args' && Array.isArray(value)) return this.#arguments(value);
      if (!isObject(value) || !/^env(?:ironment)?$|headers$/.test(field)) return this.#withoutKeys(value, field);
      return mapValues(value, (item, name) =>
        typeof item === 'object' ? this.#withoutKeys(item, name) : this.#value(item, name, field.startsWith('env')),
      );
    });
  }

  /** Text in which a key may stand anywhere. */
  text(written: string, name: string, isVariable = false): string {
    const own = { id: name, variable: isVariable ? name : undefined };
    const pair = (whole: string, key: string, between: string, value: string): string => {
      const lifted = namesKey(key) && this.#whole(value, key, /^[A-Z][A-Z\d_]+$/.test(key));
      // What follows a plain name may be a pair itself, as in `--header=Authorization:x`.
      return lifted
        ? key + between + lifted
        : key + between + whole.slice(key.length + between.length).replace(PAIR, pair);
    };
    let text = written
      .replace(DEFAULTED, (whole, variable, fallback) => {
        if (isKey(variable, fallback)) this.values.keys.set(fallback, variable);
        return isKey(variable, fallback) || isPlaceholder(variable, fallback) ? `\${${variable}}` : whole;
      })
      .replace(URL_PASSWORD, (password) => this.#whole(password, 'password') ?? password)
      .replace(LOGIN_PASSWORD, (password) => this.#whole(password, 'password') ?? password)
      .replace(URL_USER, (user) => this.#whole(user, 'token') ?? user)
      .replace(PAIR, pair)
      .replace(FLAG_AND_VALUE, pair)
      .replace(URL_TEXT, (url) =>
        url.replace(/(?<=[^/]\/)[^/]+/g, (step) =>
          isOpaque(step) && !/^[\da-f]{40}$/.test(step) ? this.#key(step, { id: 'key' }) : step,
        ),
      );
    for (const key of keysIn(text))
      text = text.replace(key, () => this.#key(key, { id: namesKey(name) ? name : 'key' }));
    if (hasTokenShape(text) && !this.keysOnly) return this.#key(written, own);
    if (this.keysOnly) return text;
    return text.replace(
      PLACEHOLDER,
      (found) => `\${${this.values.forPlaceholder(found, { server: this.server, id: found })}}`,
    );
  }

  #arguments(args: readonly Json[]): Json[] {
    return args.map((arg, index) => {
      if (typeof arg !== 'string') return this.#withoutKeys(arg, 'args') ?? '';
      const flag = /^--?[\w-]+$/.exec(String(args[index - 1]))?.[0];
      // Beside a user's name, `-p` gives no port.
      const isPassword =
        flag === '-p' && !/^[\d.:]+$/.test(arg) && args.some((each) => each === '-u' || each === '--user');
      if (isPassword) return this.#value(arg, 'password', false) as string;
      const [, variable, value] = /^([A-Z][A-Z\d_]*)=(.+)$/s.exec(arg) ?? [];
      if (variable && value) return `${variable}=${this.#value(value, variable, true)}`;
      if (arg === '' || arg.startsWith('-')) return this.text(arg, 'argument');
      return this.#value(arg, flag && flag.length > 2 ? flag : 'argument', false) as string;
    });
  }

  #value(written: Exclude<Json, object> | undefined, name: string, isVariable: boolean): Json | undefined {
    if (written === undefined || written === null || typeof written === 'boolean') return written;
    const [, scheme = '', value = ''] = SCHEME.exec(String(written)) ?? [];
    if (value === '' && namesKey(name) && !this.keysOnly) {
      const wanted = { server: this.server, id: name, variable: isVariable ? name : undefined };
      return `${scheme}\${${this.values.forPlaceholder('', wanted)}:-}`;
    }
    // Of a URL or a document, only the key is the user's.
    const isCompound =
      !namesKey(name) && /:\/\/|[\s={]/.test(value.replace(/(?<!=)=+$/, '')) && !isPlaceholder(name, value);
    const lifted = isCompound ? undefined : this.#whole(value, scheme && !namesKey(name) ? 'token' : name, isVariable);
    if (lifted) return scheme + lifted;
    return typeof written === 'string' ? this.text(written, name, isVariable) : written;
  }

  #whole(value: string, name: string, isVariable = false): string | undefined {
    const wanted = { id: name === 'argument' ? 'key' : name, variable: isVariable ? name : undefined };
    if (isKey(name, value)) return this.#key(value, wanted);
    if (this.keysOnly || !isPlaceholder(name, value)) return undefined;
    const id = name !== 'argument' ? name : /path[\\/]+to/i.test(value) ? 'path' : value;
    return `\${${this.values.forPlaceholder(value, { ...wanted, id, server: this.server })}}`;
  }

  #key(value: string, wanted: { id: string; variable?: string }): string {
    return `\${${this.values.forKey(value, { ...wanted, server: this.server })}}`;
  }

  /** No input reaches a client's own fields, so a key in one is left out. */
  #withoutKeys(value: Json | undefined, name: string): Json | undefined {
    if (Array.isArray(value))
      return value.map((item) => this.#withoutKeys(item, name)).filter((item) => item !== undefined);
    if (isObject(value)) return mapValues(asObject(value), (item, key) => this.#withoutKeys(item, key));
    if (typeof value !== 'string' || !(isKey(name, value) || keysIn(value).length > 0)) return value;
    this.changes.push(degraded(`Its ${quote(name)} looks like a key, and is left out.`));
    return undefined;
  }
}
