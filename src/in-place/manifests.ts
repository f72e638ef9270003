import { asObject, asStrings, filterEntries, isObject, type Json, type JsonObject, own } from '../base/text/json.js';
import type { PluginFile } from '../base/tree/file.js';
import { exists, type FileTree, fileAt, insidePath } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { LegacyFormat } from '../model/contract/legacy-format.js';
import { ownFields } from '../model/contract/own-files.js';
import type { Plugin } from '../model/plugin.js';
import { MANIFEST_FILE, METADATA_FIELDS, SERVERS_FILE } from '../model/standard.js';
import type { LegacyClient } from '../read/legacy/views.js';
import type { InPlaceRecord } from '../read/record.js';
import { editedJson, firstJsonOf, jsonObjectIn } from './edit-json.js';

/** What a client's existing manifest and lists are, and will be. */
export interface ManifestUpdate {
  files: Map<string, PluginFile>;
  record: InPlaceRecord['manifests'];
  /** The fields that the client will read. */
  fields: JsonObject;
  /** The author's fields that would have to name generated files. */
  outgrown: string[];
}

/** The keys that the portable files decide in any manifest of this client. */
export function managedKeys({ format }: LegacyClient): string[] {
  return ['name', ...METADATA_FIELDS, 'mcpServers', ...(format.declarations ? [format.declarations.field] : [])];
}

export function jsonManifests({ dialect }: Adapter): string[] {
  return (dialect?.manifests ?? []).filter((path) => path.endsWith('.json') && path !== MANIFEST_FILE);
}

/** The files of a bundle in the client's own layout that a manifest update stands for. */
export function manifestFiles({ adapter, format }: LegacyClient): string[] {
  return [...(adapter.dialect?.manifests ?? []), ...format.servers.files];
}

interface Updating {
  client: LegacyClient;
  plugin: Plugin;
  disk: FileTree;
  record: InPlaceRecord;
  /** The plugin in the client's own layout. */
  bundle: Bundle;
  /** The client reads this manifest, rather than the portable one. */
  isRead: boolean;
  /** Only a manifest that lists its servers itself is of use. */
  inlineServers: boolean;
}

/** Brings the managed keys of a client's manifests, and its lists of servers, in step with a bundle. */
export function updateManifests(updating: Updating, paths: readonly string[]): ManifestUpdate {
  const { client, plugin, disk, record, bundle, isRead } = updating;
  const generated = firstJsonOf(bundle.files, client.adapter.dialect?.manifests);
  const ownLists = client.format.servers.files.filter((path) => path !== SERVERS_FILE);
  const servers = (isObject(generated.mcpServers) ? generated : firstJsonOf(bundle.files, ownLists)).mcpServers;
  const update: ManifestUpdate = { files: new Map(), record: {}, fields: {}, outgrown: [] };

  const lists = Object.keys(record.serverLists).filter((path) => record.serverLists[path] === client.adapter.id);
  for (const path of lists) {
    const old = jsonObjectIn(fileAt(disk, path));
    const isBare = Object.keys(old).length > 0 && !('mcpServers' in old) && servers !== undefined;
    const list = isBare ? servers : { ...('mcpServers' in old && old), mcpServers: servers ?? {} };
    update.files.set(path, editedJson(fileAt(disk, path), list));
  }

  for (const [index, path] of paths.entries()) {
    const old = jsonObjectIn(fileAt(disk, path));
    const recorded = own(record.manifests, path);
    const always = managedKeys(client);
    const authored = filterEntries(old, (key) => !always.includes(key) && !recorded?.managed.includes(key));
    const settled = Object.keys(ownFields(plugin, client.adapter)).filter((key) => key in authored);
    const others = filterEntries(
      isRead ? generated : {},
      (key) => !always.includes(key) && key !== 'skills' && !(key in authored),
    );
    const namespace = asObject(plugin.manifest.extensions?.[client.adapter.dialect?.namespace?.name ?? '']);

    const managed = always.map((key) => {
      // A field that the author gave a client that has no such field stays in step too.
      const isMetadata = key in old && (METADATA_FIELDS as readonly string[]).includes(key);
      return [key, generated[key] ?? (isMetadata ? (plugin.manifest as JsonObject)[key] : undefined)];
    });
    const mcpServers =
      lists.length === 0 || updating.inlineServers ? servers : pointerTo(lists, old.mcpServers, client.format);
    const fields = {
      ...Object.fromEntries(managed),
      ...authored,
      ...filterEntries(namespace, (key) => key in authored),
      ...others,
      mcpServers,
    };
    update.files.set(path, editedJson(fileAt(disk, path), fields));
    update.record[path] = {
      managed: [...always, ...Object.keys(others)],
      generated: recorded ? recorded.generated : !exists(disk, path) || undefined,
    };
    if (index > 0) continue;
    update.fields = fields;
    const names = (value: Json | undefined) => asStrings(value).map(insidePath);
    const isOutgrown = (key: string) => names(generated[key]).some((each) => !names(old[key]).includes(each));
    if (isRead) update.outgrown = settled.filter((key) => key !== 'skills' && isOutgrown(key));
  }
  return update;
}

function pointerTo(lists: readonly string[], old: Json | undefined, { servers }: LegacyFormat): string | undefined {
  if (typeof old === 'string' && lists.includes(insidePath(old) ?? '')) return old;
  return lists.some((path) => servers.files.includes(path)) ? undefined : `./${lists[0]}`;
}
