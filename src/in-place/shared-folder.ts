import { isSameJson, own } from '../base/text/json.js';
import { quote, sample } from '../base/text/words.js';
import { type Files, jsonFile, type PluginFile, textFile } from '../base/tree/file.js';
import { exists, type FileTree, fileAt } from '../base/tree/tree.js';
import { emit } from '../emit/emit.js';
import { isSameFile } from '../emit/output/same-file.js';
import { differsOnlyInQuotes, withoutQuotes } from '../emit/parts/quote-own-hooks.js';
import type { Adapter, Layout } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import { PORTABLE } from '../model/contract/legacy-format.js';
import type { Plugin } from '../model/plugin.js';
import { GENERATED_FOLDER, type LauncherChoice } from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE, SKILLS_FOLDER } from '../model/standard.js';
import type { LegacyClient } from '../read/legacy/views.js';
import type { InPlaceRecord } from '../read/record.js';
import { firstJsonOf, jsonObjectIn } from './edit-json.js';
import { jsonManifests, type ManifestUpdate, managedKeys, manifestFiles, updateManifests } from './manifests.js';
import { shareSkills } from './skills.js';

/** One plugin's folder, and what there is to know about it. */
export interface PluginFolder {
  plugin: Plugin;
  disk: FileTree;
  record: InPlaceRecord;
  adapters: readonly Adapter[];
  clients: readonly LegacyClient[];
  launcher?: LauncherChoice;
}

/** What one client would get from the plugin's folder. */
export interface Sharing {
  adapter: Adapter;
  /** In the layout that the client takes from the folder. */
  bundle: Bundle;
  /** Why that is not the whole of the bundle that it could have. */
  obstacles: string[];
  /** The generated files that can be written. */
  files: Map<string, PluginFile>;
  manifests?: ManifestUpdate;
  /** The parts that the client finds among some files of the folder. */
  loads(files: Files): string[];
}

export const ownLayoutOf = ({ layouts }: Adapter) => layouts.find(({ portable }) => !portable);

export function emitIn({ plugin, adapters, launcher }: PluginFolder, adapter: Adapter, layout: Layout): Bundle {
  return emit(plugin, { ...adapter, layouts: [layout] }, adapters, launcher);
}

/** The losses of `bundle` that `better` does not have, as clauses. */
function extraLosses(bundle: Bundle, better: Bundle): string[] {
  const severity = ({ losses }: Bundle) =>
    new Map(losses.map(({ kind, name, outcome }) => [`${kind} ${name}`, outcome]));
  const known = severity(better);
  return [...severity(bundle)].flatMap(([subject, outcome]) =>
    known.get(subject) === outcome || known.get(subject) === 'dropped' ? [] : [`${subject} is ${outcome}`],
  );
}

/** Fits clients into one folder, one after the other. An earlier client keeps what it has. */
export class SharedFolder {
  readonly files = new Map<string, PluginFile>();
  readonly #sharers: Sharing[] = [];

  /** `expectedManifests` are the clients' manifests that the folder will hold in the end. */
  constructor(
    private readonly site: PluginFolder,
    private readonly expectedManifests = Object.keys(site.record.manifests) as readonly string[],
  ) {}

  consider(adapter: Adapter, best: Bundle): Sharing {
    const { site } = this;
    const client = site.clients.find((each) => each.adapter.id === adapter.id);
    const layout = this.#layoutFor(adapter, best, client);
    // Sharing changes the ledger, and the client may yet get `best` in a folder of its own.
    const bundle = layout.id === best.layout ? { ...best, ledger: [...best.ledger] } : emitIn(site, adapter, layout);
    const manifests = client && this.#manifests(client, layout, bundle);
    const loads = (files: Files) => {
      const isOwnLayout = manifests && !layout.portable;
      if (isOwnLayout)
        return adapter.dialect?.parts(files, manifests.fields, files).flatMap(({ path }) => path ?? []) ?? [];
      return [...files.keys()].filter(
        (path) => layout.traits.actsOn?.test(path) && !adapter.dialect?.manifests.includes(path),
      );
    };
    const sharing: Sharing = { adapter, bundle, manifests, loads, obstacles: [], files: new Map() };

    const lost = extraLosses(bundle, best);
    if (lost.length > 0) sharing.obstacles.push(`it reads the root ${MANIFEST_FILE}, with which ${sample(lost)}`);
    if (manifests?.outgrown.length)
      sharing.obstacles.push(
        `its manifest's ${sample(manifests.outgrown.map(quote))} would have to name generated files`,
      );
    const refused = client && manifests && !layout.portable ? unmendedFields(client, bundle, manifests) : [];
    if (refused.length > 0)
      sharing.obstacles.push(`it refuses its manifest's ${sample(refused.map(quote))} as written`);
    const standsFor =
      client && manifests
        ? manifestFiles(client).filter((path) => !layout.portable || ![MANIFEST_FILE, SERVERS_FILE].includes(path))
        : [];
    const skills = shareSkills(site, layout, bundle, best);
    sharing.obstacles.push(...skills.obstacles);
    this.#placeFiles(sharing, [...standsFor, ...skills.unwritten], skills.marks);

    const present = new Map([...site.plugin.files, ...this.files]);
    for (const path of client ? [] : this.expectedManifests) present.set(path, textFile(''));
    const foreign = loads(present).filter((path) => !bundle.files.has(path));
    if (foreign.length > 0) sharing.obstacles.push(`it would load ${sample(foreign)}, written for another client`);
    return sharing;
  }

  add(sharing: Sharing): void {
    this.#sharers.push(sharing);
    for (const [path, file] of [...sharing.files, ...(sharing.manifests?.files ?? [])]) this.files.set(path, file);
  }

  #has(path: string): boolean {
    return this.files.has(path) || (exists(this.site.disk, path) && !own(this.site.record.manifests, path)?.generated);
  }

  /** The layout of the first manifest that the client looks for and will find. */
  #layoutFor({ layouts, dialect }: Adapter, best: Bundle, client?: LegacyClient): Layout {
    const chosen = layouts.find(({ id }) => id === best.layout) as Layout;
    const first = client?.format.precedence.find((path) => path === PORTABLE || this.#has(path));
    const canChoose = first === PORTABLE && dialect?.manifests.includes(client?.format.precedence[0] ?? '');
    if (canChoose || (client && first === undefined)) return chosen;
    return layouts.find(({ portable }) => portable === (first === PORTABLE || !client)) ?? chosen;
  }

  #manifests(client: LegacyClient, layout: Layout, bundle: Bundle): ManifestUpdate | undefined {
    const { adapter } = client;
    const candidates = jsonManifests(adapter);
    const existing = candidates.filter((path) => this.#has(path));
    // A second manifest would hide the author's from a client that reads only one.
    const isServed = !layout.portable && existing.length > 0;
    const needed = isServed ? [] : candidates.filter((path) => bundle.files.has(path) && !existing.includes(path));
    const ownLayout = ownLayoutOf(adapter);
    const hasList = Object.values(this.site.record.serverLists).includes(adapter.id);
    if (!ownLayout || (existing.length + needed.length === 0 && !hasList)) return undefined;
    const inOwnLayout = layout.portable ? emitIn(this.site, adapter, ownLayout) : bundle;
    const inlineServers = layout.portable && candidates.some((path) => bundle.files.has(path));
    const updating = { ...this.site, client, bundle: inOwnLayout, isRead: !layout.portable, inlineServers };
    return updateManifests(updating, [...existing, ...needed]);
  }

  #placeFiles({ bundle, files, obstacles }: Sharing, standsFor: readonly string[], marks: ReadonlySet<string>): void {
    const { plugin, disk, record } = this.site;
    const [taken, misread]: [string[], string[]] = [[], []];
    for (const [path, file] of bundle.files) {
      const isAuthored = !record.files.includes(path) && !path.startsWith(`${GENERATED_FOLDER}/`);
      const present = plugin.files.get(path) ?? this.files.get(path) ?? (isAuthored ? fileAt(disk, path) : undefined);
      if (present === file || standsFor.includes(path) || (present && isSameFile(present, file))) continue;
      if (path.endsWith('/.keep') && !present) continue;
      const joined =
        path === 'package.json' && present && present === this.files.get(path) && joinedJson(present, file);
      if (joined) files.set(path, joined);
      else if (present && differsOnlyInQuotes(present, file))
        bundle.ledger.splice(0, Infinity, ...bundle.ledger.map(withoutQuotes));
      else if (present) taken.push(path);
      else if (
        (path.startsWith(`${SKILLS_FOLDER}/`) && !marks.has(path)) ||
        this.#sharers.some(({ loads }) => loads(new Map([[path, file]])).length > 0)
      )
        misread.push(path);
      else files.set(path, file);
    }
    if (taken.length > 0) obstacles.push(`it needs its own ${sample(taken)}`);
    if (misread.length > 0) obstacles.push(`other clients would load its ${sample(misread)}`);
  }
}

/** One file for two clients, if they want nothing different of any key. */
function joinedJson(one: PluginFile, other: PluginFile): PluginFile | undefined {
  const [ours, theirs] = [jsonObjectIn(one), jsonObjectIn(other)];
  const agree = Object.keys(theirs).every((key) => !(key in ours) || isSameJson(ours[key], theirs[key]));
  return agree ? jsonFile({ ...ours, ...theirs }) : undefined;
}

/** The author's fields that a bundle mends for the client. In place they stand as written. */
function unmendedFields(client: LegacyClient, { files, ledger }: Bundle, { fields }: ManifestUpdate): string[] {
  const mended = firstJsonOf(files, jsonManifests(client.adapter));
  const isAuthored = (name: string) => name in fields && !managedKeys(client).includes(name);
  return ledger
    .filter(({ kind, name }) => kind === 'field' && isAuthored(name) && !isSameJson(fields[name], mended[name]))
    .map(({ name }) => name);
}
