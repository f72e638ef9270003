import { isSameJson } from '../../base/text/json.js';
import { jsonFile } from '../../base/tree/file.js';
import { exists, type FileTree, memoryTree } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { Findings } from '../../model/diagnostics/findings.js';
import type { Plugin } from '../../model/plugin.js';
import { catalogPaths } from '../../model/registry.js';
import { NAMESPACE } from '../../model/settings.js';
import { MANIFEST_FILE, type Manifest, SKILL_FILE } from '../../model/standard.js';
import { runChecks } from '../checks/index.js';
import type { Reading } from '../document.js';
import type { Located } from '../load.js';
import { readParts } from '../parts/find.js';
import { readPortable } from '../portable.js';
import { Conversion } from './conversion.js';
import { type Converted, convertPlugin, withSettings } from './convert.js';
import { convertMetadata, keepOwnFields } from './manifest.js';
import { claimParts, placeParts } from './parts.js';
import { convertServers } from './servers.js';
import { convertSkills } from './skills.js';
import { BARE_SKILLS, legacyClients, readViews } from './views.js';

/** A plugin that has only clients' own formats, and the names of those formats. */
export async function loadConverted(located: Located, adapters: readonly Adapter[], folderName: string) {
  const options = { purpose: 'reading', folderName, entries: located.entries } as const;
  const converted = convertPlugin(located, adapters, await legacyClients(adapters), options);
  const ids = [...new Set(converted?.views.map(({ adapter }) => adapter.id))];
  const plugin = converted && readConverted(located, adapters, converted);
  return { plugin, formats: ids.length > 0 ? ids : [BARE_SKILLS] };
}

/** Reads converted files as any portable package, and reports their faults where the source has them. */
export function readConverted(
  { tree: source, findings }: Reading,
  adapters: readonly Adapter[],
  { files, source: sourceFiles, origins, movedFrom, leftOut, ledger }: Converted,
): Plugin | undefined {
  findings.followMoves(movedFrom);
  const converted = memoryTree(files);
  const ownFindings = new Findings(converted);
  const read = readPortable({ tree: converted, findings: ownFindings }, adapters);
  findings.include(ownFindings.list().filter(({ file = '' }) => file.endsWith(SKILL_FILE) || !findings.mentions(file)));
  if (!read) return undefined;

  // A bundle's own account of a part comes before these.
  const losses = ledger.filter(({ outcome }) => outcome === 'dropped');
  const servers = read.servers.map((server) => ({ ...server, origin: origins.get(server.name) ?? server.origin }));
  const plugin = { ...read, servers, sourceFiles, leftOut, losses: [...read.losses, ...losses] };
  const tree: FileTree = {
    entry: (path) => (exists(converted, path) ? converted : source).entry(path),
    list: converted.list,
  };
  runChecks({ plugin, tree, findings, adapters });
  return plugin;
}

/** A portable plugin, with what each client's own manifest beside it adds for that client. */
export async function withClientExtras(
  reading: Reading,
  adapters: readonly Adapter[],
  plugin: Plugin,
): Promise<Plugin> {
  const clients = await legacyClients(adapters);
  const views = readViews(reading, clients, []);
  if (!views) return plugin;
  const portable = { ...plugin.manifest, extensions: { ...plugin.manifest.extensions, [NAMESPACE]: plugin.settings } };
  const source = plugin.files;
  const conversion = new Conversion({ ...reading, purpose: 'extras', adapters, clients, views, portable, source });
  convertMetadata(conversion, plugin.manifest.name);
  convertServers(conversion, plugin.servers);
  const claims = claimParts(conversion);
  convertSkills(conversion, plugin.manifest.name, new Set());
  placeParts(conversion, claims);
  keepOwnFields(conversion);

  const { settings } = conversion;
  const absorbed = new Set([...conversion.absorbed, ...catalogPaths(adapters)]);
  const extended = { ...plugin, settings, parts: readParts({ ...plugin, settings }, adapters) };
  const allShip = [...conversion.absorbed].every((path) => plugin.files.has(path));
  if (allShip && !views.some(({ managed }) => managed)) return { ...extended, absorbed };
  // The package takes the extras of a manifest that does not ship, so that its digest covers them.
  // Likewise of one that is built in place, since that names generated files.
  const withExtras = withSettings(plugin.manifest, conversion) as Manifest;
  const without = withSettings(plugin.manifest, {
    settings: plugin.settings,
    extensions: plugin.manifest.extensions ?? {},
  });
  // With no extras it stays as written, or the first build in place would change what the second one reads.
  const manifest = isSameJson(withExtras, without) ? plugin.manifest : withExtras;
  const files = new Map([...plugin.files].filter(([path]) => !absorbed.has(path)));
  if (!isSameJson(manifest, plugin.manifest)) files.set(MANIFEST_FILE, jsonFile(manifest));
  return { ...extended, manifest, files };
}
