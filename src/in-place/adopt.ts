import { asObject, type JsonObject, own, unlessEmpty } from '../base/text/json.js';
import { compareText, unusedName } from '../base/text/words.js';
import { type Files, jsonFile, type PluginFile } from '../base/tree/file.js';
import { exists, fileAt } from '../base/tree/tree.js';
import type { TargetBundle } from '../emit/bundles.js';
import { emit } from '../emit/emit.js';
import { dataMoveMessage, mayStoreData } from '../emit/marketplace/identity.js';
import { Findings } from '../model/diagnostics/findings.js';
import { ledgerEntry, translated } from '../model/ledger.js';
import { GENERATED_FOLDER, type Identity, NAMESPACE, type Settings } from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE, SERVERS_SCHEMA } from '../model/standard.js';
import { hasPortableManifest } from '../read/formats.js';
import type { Converted } from '../read/legacy/convert.js';
import { displacedView, placeOf, type View } from '../read/legacy/views.js';
import type { Located } from '../read/load.js';
import { loadPlugin } from '../read/load-plugin.js';
import { authoredTree, type InPlaceRecord, RECORD_FILE, readRecord } from '../read/record.js';
import { Authorship } from './authorship.js';
import type { RootCatalogs } from './catalogs.js';
import { treeAfter } from './changes.js';
import { editedJson, jsonObjectIn } from './edit-json.js';
import { managedKeys } from './manifests.js';
import { type ClientFolder, planInPlace, recordFile } from './plan.js';
import { proposeFiles } from './propose-files.js';
import { emitIn, ownLayoutOf, type PluginFolder, SharedFolder } from './shared-folder.js';
import { EMPTY_RECORD, type InPlaceRun } from './source.js';

/** What adopting one plugin writes, and what it costs the clients that read it today. */
export interface Adoption {
  /** From the plugin's root. */
  files: Map<string, PluginFile>;
  proposedFiles?: string[];
}

const KEPT_AS: Record<string, string> = { [MANIFEST_FILE]: 'plugin.legacy.json', [SERVERS_FILE]: 'mcp.legacy.json' };

interface Adopting extends InPlaceRun {
  located: Located;
  converted: Converted;
  catalogs: RootCatalogs;
}

/** Adds the portable files, the record of what they now decide, and what keeps today's clients working. */
export async function adopt(adopting: Adopting): Promise<Adoption> {
  const { located, converted, adapters, clients, catalogs } = adopting;
  const record = recordFor(adopting);
  const files = portableFiles(adopting).set(RECORD_FILE, recordFile(record));

  // From here on the plugin is read as every later command will read it.
  const disk = treeAfter(located.disk, files);
  const { plugin } = await loadPlugin(adapters, {
    ...located,
    disk,
    tree: authoredTree(disk),
    findings: new Findings(disk),
  });
  if (!plugin) return { files: new Map() };
  const site: PluginFolder = { plugin, disk, record, adapters, clients };
  const current = currentClients(adopting, site);
  const published = Object.fromEntries(current.map(({ adapter, identity }) => [adapter.id, identity]));
  const settled = { ...site, plugin: { ...plugin, settings: { ...plugin.settings, published } } };
  const { placements } = planInPlace(settled, current, (adapter) =>
    catalogs.canRedirect(adapter, located.folder, settled.plugin),
  );

  const generated = new Map<string, PluginFile>();
  for (const [index, placement] of placements.entries()) {
    const { adapter, identity, displaced } = current[index] as CurrentClient;
    identity.layout = placement.bundle.layout;
    if (displaced) for (const [path, file] of placement.generated) generated.set(path, file);
    const before = ownLayoutOf(adapter)?.id;
    const countHooks = clients.some((client) => client.adapter === adapter && client.format.ownHookData);
    if (displaced && before && before !== identity.layout && mayStoreData(plugin, placement.bundle, countHooks)) {
      const message = dataMoveMessage(adapter, before, identity.layout);
      located.findings.report('data-folder-moves', placeOf(displaced), message, {
        target: adapter.id,
        hint: 'Tell its users in the release notes.',
      });
    }
  }
  const wasPortable = hasPortableManifest(located.tree, adapters);
  if (!wasPortable) reportWorse(adopting, site, placements);

  const manifest = withIdentities(converted.manifest, published);
  files.set(MANIFEST_FILE, editedJson(wasPortable ? fileAt(located.disk, MANIFEST_FILE) : undefined, manifest));
  const whole = [...generated.keys()].filter((path) => !path.startsWith(`${GENERATED_FOLDER}/`));
  const digests = digestsAfter(site, readRecord(located.disk), generated);
  const recorded = [...new Set([...record.files, ...whole])].sort(compareText);
  files.set(RECORD_FILE, recordFile({ ...record, files: recorded, digests }));
  return { files: new Map([...files, ...generated]), proposedFiles: proposeFiles(plugin) };
}

/** Notes what is generated now, and the values of the author's that a build will manage from here on. */
function digestsAfter(
  site: PluginFolder,
  earlier: InPlaceRecord | undefined,
  generated: Files,
): InPlaceRecord['digests'] {
  const { record, disk } = site;
  const authorship = new Authorship(site, record);
  const adopted = Object.keys({ ...record.manifests, ...record.serverLists }).flatMap((path) => {
    const file = fileAt(disk, path);
    const isKnown = own(earlier?.manifests, path) || own(earlier?.serverLists, path);
    return file && !isKnown ? authorship.adopted(path, file) : [];
  });
  const digests = { ...record.digests, ...Object.fromEntries(adopted), ...authorship.digests(new Map(generated)) };
  return unlessEmpty(digests) ?? record.digests;
}

/** The files that the conversion wrote or mended, and the originals of those that it displaces. */
function portableFiles({ located, converted, adapters }: Adopting): Map<string, PluginFile> {
  const { disk, tree } = located;
  const files = new Map([...converted.files].filter(([, { diskPath }]) => diskPath === undefined));
  const isLegacy = {
    [MANIFEST_FILE]: !hasPortableManifest(tree, adapters),
    [SERVERS_FILE]: converted.serverLists.has(SERVERS_FILE),
  };
  for (const [path, keptAs] of Object.entries(KEPT_AS)) {
    const original = fileAt(disk, path);
    if (!original) continue;
    const written = files.get(path);
    if (!isLegacy[path as keyof typeof isLegacy]) {
      if (written) files.set(path, editedJson(original, jsonObjectIn(written)));
      continue;
    }
    const copy = unusedName(keptAs, (name) => exists(disk, name));
    files.set(copy, original).set(path, written ?? jsonFile({ $schema: SERVERS_SCHEMA, mcpServers: {} }));
    converted.ledger.push(
      ledgerEntry('file', path, [translated(`The portable one replaces it; the original is kept as ${copy}.`)]),
    );
  }
  return files;
}

function recordFor({ located, converted, clients }: Adopting): InPlaceRecord {
  const record = structuredClone(readRecord(located.disk) ?? EMPTY_RECORD);
  for (const view of converted.views) {
    if (view.file && view.file !== MANIFEST_FILE) record.manifests[view.file] ??= { managed: managedKeys(view) };
  }
  for (const [path, reader] of converted.serverLists) {
    const owner = reader ?? clients.find(({ format }) => format.servers.files.includes(path))?.adapter.id;
    if (path !== SERVERS_FILE && owner) record.serverLists[path] = owner;
  }
  return record;
}

interface CurrentClient extends TargetBundle {
  identity: Identity;
  /** The manifest that the portable one takes it away from. */
  displaced?: View;
}

/** The clients that the plugin is written or listed for, and those that borrow its files and now need their own. */
function currentClients(
  { located, converted, adapters, clients, catalogs }: Adopting,
  site: PluginFolder,
): CurrentClient[] {
  const wasPortable = hasPortableManifest(located.tree, adapters);
  return clients.flatMap((client) => {
    const { adapter } = client;
    const view = converted.views.find((each) => each.adapter === adapter && !each.generated);
    const displaced = wasPortable ? undefined : displacedView(client, converted.views);
    const entry = catalogs.entryOf(adapter, located.folder);
    const hasOwnFiles = (view && !view.borrowedFrom) || entry?.adapter === adapter;
    const needsCopies =
      view?.borrowedFrom && !client.format.pointers && converted.claims.some((claim) => claim.view === view);
    const isNew = !readRecord(located.disk) || (view?.file && !view.managed);
    if (!isNew || !(hasOwnFiles || needsCopies)) return [];
    const bundle = emit(site.plugin, adapter, adapters);
    const { name } = bundle;
    const identity = {
      name,
      catalog: entry?.catalog || undefined,
      entry: entry?.name === name ? undefined : entry?.name,
    };
    return [{ adapter, bundle, identity, displaced }];
  });
}

function reportWorse(
  { located, converted, clients }: Adopting,
  site: PluginFolder,
  placements: readonly ClientFolder[],
): void {
  for (const client of clients) {
    const { adapter } = client;
    const displaced = displacedView(client, converted.views);
    const ownLayout = ownLayoutOf(adapter);
    if (!displaced || !ownLayout) continue;
    const placement = placements.find((each) => each.adapter === adapter);
    const causes =
      placement?.obstacles ?? new SharedFolder(site).consider(adapter, emitIn(site, adapter, ownLayout)).obstacles;
    if (causes.length === 0) continue;
    const message = `${adapter.label} stops reading ${displaced.file ?? 'its own files'}, and gets less from the root: ${causes.join('; ')}.`;
    const hint = placement?.folder
      ? 'Run `plugport build --in-place` before you commit: its catalog then points at a bundle of its own.'
      : undefined;
    located.findings.report('client-gets-worse', placeOf(displaced), message, { target: adapter.id, hint });
  }
}

function withIdentities(manifest: JsonObject, published: Record<string, Identity>): JsonObject {
  if (!unlessEmpty(published)) return manifest;
  const extensions = asObject(manifest.extensions);
  const settings = asObject(extensions[NAMESPACE]) as Settings;
  const targets = [...new Set([...(settings.targets ?? ['portable']), ...Object.keys(published)])];
  const ours = { formatVersion: 1, ...settings, targets, published: { ...published, ...settings.published } };
  return { ...manifest, extensions: { ...extensions, [NAMESPACE]: ours } };
}
