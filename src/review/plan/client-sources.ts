import { asObject, asStrings, filterEntries, type JsonObject } from '../../base/text/json.js';
import { parseLooseJson } from '../../base/text/parse-json.js';
import { textOf } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import { isPortablePart } from '../../emit/overlaid.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { ownFields } from '../../model/contract/own-files.js';
import { within } from '../../model/diagnostics/diagnostic.js';
import type { PartKind, Plugin } from '../../model/plugin.js';
import { catalogPaths, withoutAliases } from '../../model/registry.js';
import { NAMESPACE } from '../../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE } from '../../model/standard.js';
import { partFields } from '../../read/legacy/client-entries.js';
import { neutralParts } from '../../read/parts/read.js';
import { SETTINGS_PLACE } from '../../read/standard/settings.js';
import { isProse, overlayPath } from '../paths.js';
import type { ClientConfig } from './client-config.js';
import { launchOf } from './servers.js';

const READ_AS_TEXT: readonly PartKind[] = ['command', 'agent', 'rule'];

const CONFIGURING: readonly (PartKind | undefined)[] = ['hook', 'lsp', 'app'];

/** Leaves out the manifest fields that only point at skills and parts which the plan lists themselves. */
function withoutPointers(fields: JsonObject, adapters: readonly Adapter[]): JsonObject {
  const kinds = partFields(adapters);
  return filterEntries(fields, (key) =>
    Object.hasOwn(kinds, key) ? CONFIGURING.includes(kinds[key]) : key !== 'skills',
  );
}

/** Hands `config` everything outside the standard that a client would act on: settings, namespaces and files. */
export function readClientSources(config: ClientConfig, plugin: Plugin, adapters: readonly Adapter[]): void {
  readManifestFields(config, plugin, adapters);

  // A catalog says where plugins are, and no bundle is installed through the plugin's own.
  const catalogs = catalogPaths(adapters);
  const accounted = new Set([MANIFEST_FILE, SERVERS_FILE, ...catalogs]);
  for (const { kind, file, path, dialect } of plugin.parts) {
    accounted.add(file);
    if (path === undefined || READ_AS_TEXT.includes(kind) || isProse(file)) continue;
    config.addFile(file, dialect, kind === 'hook' || kind === 'lsp' ? kind : undefined);
  }
  for (const { source } of neutralParts(plugin, adapters).unreadable) config.addFile(source.file, source.dialect);

  const clients = withoutAliases(adapters);
  for (const file of plugin.files.keys()) {
    if (accounted.has(file) || config.read.has(file) || isProse(file)) continue;
    const target = targetOf(file, clients);
    if (!target) continue;
    // The loader has followed the pointers of a manifest that it took in.
    const isTakenIn = plugin.absorbed?.has(file) && clients.some(({ dialect }) => dialect?.manifests.includes(file));
    const parsed = isTakenIn ? parseLooseJson(textOf(plugin.files.get(file)) ?? '') : undefined;
    if (parsed && 'value' in parsed)
      config.addFields(withoutPointers(asObject(parsed.value), adapters), { file, target });
    else config.addFile(file, target);
  }
}

/** The client that would act on a file which is no known part. An overlay can replace any file of a bundle. */
function targetOf(file: string, clients: readonly Adapter[]): string | undefined {
  const overlaid = overlayPath(file);
  if (overlaid) return isPortablePart(overlaid.path) ? undefined : overlaid.target;
  const owner = clients.find(({ dialect }) => dialect?.manifests.includes(file));
  return (owner ?? clients.find(({ layouts }) => layouts.some(({ traits }) => traits.actsOn?.test(file))))?.id;
}

function readManifestFields(config: ClientConfig, plugin: Plugin, adapters: readonly Adapter[]): void {
  for (const [namespace, fields] of Object.entries(plugin.manifest.extensions ?? {})) {
    if (namespace === NAMESPACE) continue;
    const target = adapters.find(({ dialect }) => dialect?.namespace?.name === namespace)?.id;
    const scope = { file: MANIFEST_FILE, at: ['extensions', namespace], target: target ?? namespace };
    config.addFields(target ? withoutPointers(fields, adapters) : fields, scope);
  }

  const inputs = new Map(plugin.inputs.map((input) => [input.name, input]));
  const shared = new Map(plugin.servers.map((server) => [server.name, server]));
  for (const [target, { fields = {}, servers = {} }] of Object.entries(plugin.settings.overrides ?? {})) {
    const scope = (...at: string[]) => ({ ...within(SETTINGS_PLACE, 'overrides', target, ...at), target });
    config.addFields(withoutPointers(fields, adapters), scope('fields'));
    for (const [name, { entry, fields: added }] of Object.entries(servers)) {
      const server = shared.get(name);
      if (entry) config.addServer(name, entry, scope('servers', name));
      if (!server || !added) continue;
      config.addServer(name, added, scope('servers', name), { ...launchOf(server, inputs), disabled: server.disabled });
    }
  }
}

/** The folders that clients' own manifests name as holding skills. */
export function declaredSkillFolders(plugin: Plugin, adapters: readonly Adapter[]): string[] {
  return adapters.flatMap((adapter) =>
    asStrings(ownFields(plugin, adapter).skills).flatMap((path) => insidePath(path) ?? []),
  );
}
