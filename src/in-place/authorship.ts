import { posix } from 'node:path';
import { asObject, type Json, type JsonPath, own } from '../base/text/json.js';
import { parseLooseJson } from '../base/text/parse-json.js';
import { quote, sentenceList } from '../base/text/words.js';
import { type PluginFile, textFile, textOf } from '../base/tree/file.js';
import { childPath } from '../base/tree/tree.js';
import type { PathChange } from '../emit/output/change-folder.js';
import { digestOfFile, isAsWritten } from '../emit/output/same-file.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE } from '../model/standard.js';
import { type InPlaceRecord, RECORD_FILE } from '../read/record.js';
import type { Wanted } from './changes.js';
import { jsonObjectIn } from './edit-json.js';
import { losesComment, lostValues, valueAt } from './lost-values.js';
import type { PluginFolder } from './shared-folder.js';

/** Before the digest of a value that the author wrote, and that a conversion took into the portable files. */
const ADOPTED = 'adopted:';

/** A value that the portable files decide, in a JSON file that is otherwise the author's. */
interface Managed {
  name: string;
  at(document: Json | undefined): JsonPath;
  /** Where an edit to it belongs. */
  home: string;
}

type AuthorshipVerdict = Pick<PathChange, 'isDispensable' | 'edit'>;

/** Tells what plugport wrote in a plugin's folder from what its author did, by the digests in the record. */
export class Authorship {
  /**
   * `site` has the record that was read, and `next` is the one to be written. `listedAs` has the names of the plugin's
   * catalog entries. Paths are from the source's root, in which the plugin is at `folder`.
   */
  constructor(
    private readonly site: PluginFolder,
    private readonly next: InPlaceRecord,
    private readonly folder = '',
    private readonly listedAs: ReadonlySet<string> = new Set(),
  ) {}

  /** The record's digests once `wanted` is written. */
  digests(wanted: Wanted): Record<string, string> {
    const { manifests, serverLists } = this.next;
    const untouched = Object.entries(this.site.record.digests ?? {}).filter(([label]) => {
      const [path = ''] = label.split('#');
      return (own(manifests, path) || own(serverLists, path)) && !wanted.has(childPath(this.folder, path));
    });
    const written = [...wanted].flatMap(([path, file]) => (file ? this.#digestsOf(path, file) : []));
    return Object.fromEntries([...untouched, ...written]);
  }

  /** The digests of an author's file whose values a conversion has just taken in. */
  adopted(path: string, file: PluginFile): [string, string][] {
    return this.#managed(path, file) ? this.#digestsOf(path, file).map(([label, sum]) => [label, ADOPTED + sum]) : [];
  }

  /** Whether a change to one of this plugin's files replaces only what plugport wrote, and else which edit it undoes. */
  judge({ path, before, after }: PathChange): AuthorshipVerdict {
    if (!before || this.#label(path) === RECORD_FILE) return { isDispensable: true };
    if (this.#managed(path, before)) return judgeValues({ path, before, after }, [this]);
    const digest = this.#recorded(this.#label(path));
    if (isAsWritten(before, digest)) return { isDispensable: true };
    return digest ? { edit: { subject: path, hint: editHint([this.#sourceOf(path, after)]) } } : {};
  }

  /** This plugin's values in a JSON file, each with what the record says of it. */
  valuesIn(path: string, file: PluginFile) {
    const document = jsonObjectIn(file);
    const prefix = `${this.#label(path)}#`;
    const isTracked = Object.keys(this.site.record.digests ?? {}).some((label) => label.startsWith(prefix));
    return (this.#managed(path, file) ?? []).map((managed) => {
      const [digest, recorded] = [digestIn(document, managed), this.#recorded(prefix + managed.name)];
      const isOurs = digest === recorded;
      return { ...managed, digest, isOurs, isEdited: isTracked && !isOurs && recorded !== ADOPTED + digest };
    });
  }

  #label(path: string): string {
    return posix.relative(`/${this.folder}`, `/${path}`);
  }

  #recorded(label: string): string | undefined {
    return own(this.site.record.digests, label);
  }

  #digestsOf(path: string, file: PluginFile): [string, string][] {
    const label = this.#label(path);
    const managed = this.#managed(path, file);
    if (!managed) return label === RECORD_FILE ? [] : [[label, digestOfFile(file)]];
    const document = jsonObjectIn(file);
    return managed.flatMap((each): [string, string][] => {
      const digest = digestIn(document, each);
      return digest ? [[`${label}#${each.name}`, digest]] : [];
    });
  }

  /** None for a file that is generated whole. */
  #managed(path: string, file: PluginFile): Managed[] | undefined {
    const { adapters, plugin, record } = this.site;
    const label = this.#label(path);
    if (own(record.serverLists, label) || own(this.next.serverLists, label)) {
      const at = (document?: Json) => ('mcpServers' in asObject(document) ? ['mcpServers'] : []);
      return [{ name: 'mcpServers', at, home: SERVERS_FILE }];
    }
    if (adapters.some(({ catalog }) => catalog?.readFrom.includes(path))) return this.#entryValues(file);
    const entries = [record, this.next].flatMap(({ manifests }) => own(manifests, label) ?? []);
    if (entries.length === 0 || !label.endsWith('.json')) return undefined;
    const namespace = adapters.find(({ dialect }) => dialect?.manifests.includes(label))?.dialect?.namespace?.name;
    const overridden = Object.keys(asObject(plugin.manifest.extensions?.[namespace ?? '']));
    return [...new Set([...entries.flatMap(({ managed }) => managed), ...overridden])].map((name) => ({
      name,
      at: () => [name],
      home: name === 'mcpServers' ? SERVERS_FILE : MANIFEST_FILE,
    }));
  }

  #entryValues(catalog: PluginFile): Managed[] {
    const { plugins } = jsonObjectIn(catalog);
    return (Array.isArray(plugins) ? plugins : []).flatMap((entry, index) => {
      const name = String(asObject(entry).name);
      const keys = this.listedAs.has(name) ? ['source', 'version'] : [];
      return keys.map((key) => ({
        name: `${name}.${key}`,
        at: () => ['plugins', `${index}`, key],
        home: MANIFEST_FILE,
      }));
    });
  }

  /** The author's file that a generated one comes from, as far as its name tells. */
  #sourceOf(path: string, generated: PluginFile | undefined): string {
    const { files, parts } = this.site.plugin;
    const stem = (file: string) => posix.basename(file).split('.')[0];
    const copied = [...files].find(([, file]) => file === generated)?.[0];
    const part = parts.find(({ file }) => stem(file) === stem(path))?.file;
    const isRuntime = this.#label(path).startsWith(`${GENERATED_FOLDER}/`);
    return copied ?? part ?? (isRuntime ? `${MANIFEST_FILE} or ${SERVERS_FILE}` : 'the file that it is generated from');
  }
}

/** Judges a change to a JSON file of the author's, in which each of `owners` manages some values. */
export function judgeValues({ path, before, after }: PathChange, owners: readonly Authorship[]): AuthorshipVerdict {
  if (!before) return { isDispensable: true };
  const [oldText, newText] = [textOf(before) ?? '', after ? (textOf(after) ?? '') : '{}'];
  const [old, now] = [parseLooseJson(oldText), parseLooseJson(newText)];
  if ('fault' in old || 'fault' in now || old.duplicates.length > 0) return {};
  const values = owners.flatMap((owner) => owner.valuesIn(path, before));
  const edited = values.filter((value) => value.isEdited && value.digest !== digestIn(now.value, value));
  if (edited.length > 0) {
    const subject = `${sentenceList(edited.map(({ name }) => quote(name)))} in ${path}`;
    return { edit: { subject, hint: editHint(edited.map(({ home }) => home)) } };
  }
  const ours = values.filter(({ isOurs }) => isOurs).map(({ at }) => at(old.value));
  const isOurs = (lost: JsonPath) => ours.some((at) => at.every((key, depth) => key === lost[depth]));
  return { isDispensable: lostValues(old.value, now.value).every(isOurs) && !losesComment(oldText, newText) };
}

function digestIn(document: Json, { at }: Managed): string | undefined {
  const value = valueAt(document, at(document));
  return value === undefined ? undefined : digestOfFile(textFile(JSON.stringify(value)));
}

function editHint(homes: readonly string[]): string {
  return `Make the edit in ${sentenceList([...new Set(homes)])}, and run \`plugport build --in-place\`.`;
}
