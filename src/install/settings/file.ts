import { statSync } from 'node:fs';
import { asObject, isObject, type Json, type JsonObject } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { DiskFile } from '../../base/tree/disk.js';
import { hasByteOrderMark, readText } from '../../base/tree/file.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { writeAtomically } from '../safe-write.js';
import { parseSettings, SettingsFault, valueAt } from './edit.js';
import { jsonSyntax } from './json.js';
import type { Syntax } from './syntax.js';
import { tomlSyntax } from './toml.js';
import { yamlSyntax } from './yaml.js';

const BOM = '\ufeff';

/** A file that holds the user's own settings, in JSON with comments, YAML or TOML. */
export class SettingsFile {
  readonly syntax: Syntax;
  /** Without a byte order mark. `undefined` when the file is missing. */
  readonly text: string | undefined;
  readonly #bom: string = '';

  constructor(readonly path: string) {
    this.syntax = /\.ya?ml$/.test(path) ? yamlSyntax : path.endsWith('.toml') ? tomlSyntax : jsonSyntax;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    const file = new DiskFile(path);
    const content = stats.isFile() ? readText(file) : { fault: 'is not a file' };
    if ('fault' in content) throw leftAlone(path, content.fault);
    this.text = content.text;
    if (hasByteOrderMark(file, content.text)) this.#bom = BOM;
  }

  get value(): Json | undefined {
    return this.attempt(() => parseSettings(this.syntax, this.text ?? ''));
  }

  /** Gives a fault in the text this file's name. */
  attempt<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof SettingsFault ? leftAlone(this.path, error.message) : error;
    }
  }

  /** Renaming over a file would get past its permissions. */
  assertWritable(): void {
    if (this.text !== undefined && (statSync(this.path).mode & 0o222) === 0) {
      throw leftAlone(this.path, 'is read-only', 'Make it writable, or leave this client out with --target.');
    }
  }

  write(text: string): void {
    if (text === this.text) return;
    this.assertWritable();
    writeAtomically(this.path, this.#bom + text);
  }

  /** Puts back the bytes that the file had when it was read. */
  restore(): void {
    const now = new SettingsFile(this.path);
    if (this.text === undefined || (now.text === this.text && now.#bom === this.#bom)) return;
    writeAtomically(this.path, this.#bom + this.text);
  }
}

export function leftAlone(path: string, cause: string, hint?: string): PlugportError {
  return new PlugportError('settings-unusable', `${path} ${cause}. It is left as it is.`, { path, hint });
}

/** The map at a path in a settings file. A file that does not parse is an error. */
export function settingsAt(path: string, ...at: string[]): JsonObject {
  return asObject(valueAt(new SettingsFile(path).value, at));
}

/** Whether a file is missing, or is JSON with no comment and no trailing comma. */
export const isPlainJson = (path: string) => holdsPlainJson(new SettingsFile(path));

const holdsPlainJson = ({ text }: SettingsFile) => text === undefined || 'value' in parseJson(text);

/** As `settingsAt`, for a client that passes over a file which is not plain JSON. */
export function plainSettingsAt(path: string): JsonObject {
  const file = new SettingsFile(path);
  const settings = asObject(file.value);
  if (holdsPlainJson(file)) return settings;
  throw leftAlone(path, 'is not plain JSON, so its client does not read it', 'Remove any comment or trailing comma.');
}

/** For a file that is only consulted, where a fault is no reason to stop. */
export function peekSettings(path: string, ...at: string[]): JsonObject {
  try {
    return settingsAt(path, ...at);
  } catch {
    return {};
  }
}

/** A clause that says where a switch is set to `value`, if it is. Of the files that set it, the last decides. */
export function switchSetTo(value: boolean, at: readonly string[], files: readonly string[]): string | undefined {
  const valueIn = (file: string) => valueAt(peekSettings(file), at);
  const file = files.findLast((each) => typeof valueIn(each) === 'boolean');
  return file && valueIn(file) === value ? `${at.join('.')} is ${value} in ${file}` : undefined;
}

/** The maps in a list. */
export function objectsIn(list: Json | undefined): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
