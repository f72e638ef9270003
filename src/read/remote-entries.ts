import { asObject, asString } from '../base/text/json.js';
import { count, quote, sample, sentenceList } from '../base/text/words.js';
import type { GitSource } from '../model/contract/catalog.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { SourceOptions, SourceOrigin } from '../source/open.js';
import type { CatalogEntry, SourceCatalog } from './catalog.js';

/** With one of these, the entry is a part of the plugin, and the repository alone is not the whole. */
export const DEFINING_FIELDS = [
  'skills',
  'commands',
  'agents',
  'hooks',
  'rules',
  'mcpServers',
  'lspServers',
  'userConfig',
];

const NETWORK_URL = /^(?:https?|ssh|git):\/\/|^[\w.-]+@[\w.-]+:/i;

/** The entries of the plugins that no catalog of the source has a folder for. */
export function remoteEntries({ entries }: SourceCatalog): CatalogEntry[] {
  const local = new Set(entries.flatMap(({ name, folder }) => (folder === undefined ? [] : [name])));
  return entries.filter(({ name }) => !local.has(name));
}

/** The repository that holds all of an entry's plugin, or else why there is none. */
export function gitSourceOf({ fields }: CatalogEntry): GitSource | string {
  const defining = DEFINING_FIELDS.filter((field) => fields[field] !== undefined);
  if (defining.length > 0) return `the entry itself defines its ${sample(defining)}`;
  const source = typeof fields.source === 'string' ? { source: 'url', url: fields.source } : asObject(fields.source);
  const kind = asString(source.source) ?? '';
  const address = asString(source.url) ?? asString(source.repo);
  if (!['url', 'git', 'git-subdir', 'github'].includes(kind) || address === undefined) {
    return `its source is ${kind && !kind.startsWith('git') && kind !== 'url' ? `of the kind ${quote(kind)}` : 'incomplete'}`;
  }
  const url = /^\w[\w-]*\/[\w.-]+$/.test(address) ? `https://github.com/${address.replace(/\.git$/, '')}.git` : address;
  return { url, path: asString(source.path), ref: asString(source.ref), sha: asString(source.sha) };
}

/** What to open in place of a source whose catalog lists the plugin as a remote entry. */
export function sourceOfEntry(entry: CatalogEntry, origin: SourceOrigin): SourceOptions {
  const refuse = (cause: string, hint: string) =>
    new PlugportError('source-unreachable', `${entry.catalogFile} lists ${quote(entry.name)}, but ${cause}.`, { hint });
  const git = gitSourceOf(entry);
  if (typeof git === 'string') {
    const hint = `plugport follows only an entry that is a whole git repository, or a folder of one. Install this one with ${entry.adapter.label}.`;
    throw refuse(git, hint);
  }
  // A stranger's catalog must not point at the user's own disk.
  const mayOpen = NETWORK_URL.test(git.url) || (origin.kind === 'folder' && git.url.startsWith('file://'));
  if (!mayOpen) {
    const hint =
      'Only a catalog in a folder may point at this machine, by a file:// URL. If you trust that repository, name it as the source.';
    throw refuse(`${quote(git.url)} is no repository on the network`, hint);
  }
  return { source: git.url, ref: git.sha ?? git.ref, subfolder: git.path };
}

/** Warns when a remote entry has led to a plugin of another name. */
export function misnamed(plugins: readonly { name: string }[], listedAs: string | undefined): Diagnostic[] {
  const other = plugins.find(({ name }) => name !== listedAs);
  if (listedAs === undefined || !other) return [];
  const message = `The catalog lists ${quote(listedAs)}, but the plugin that it points at is named ${quote(other.name)}.`;
  return [diagnostic('entry-name-differs', message)];
}

/** Says that a catalog is not among what a conversion writes to another folder. */
export function unconverted(catalog: SourceCatalog): Diagnostic[] {
  if (!catalog.followed) return [];
  const remote = [...new Set(remoteEntries(catalog).map(({ name }) => name))];
  const left = catalog.documents?.map(({ file }) => file) ?? [];
  if (remote.length > 0) left.push(`the remote entries (${sample(remote)})`);
  return [diagnostic('catalog-not-converted', `The output holds the plugins alone, without ${sentenceList(left)}.`)];
}

/** Says which of a catalog's plugins a run leaves out. With no other plugin, the run has failed. */
export function unfetched(entries: readonly CatalogEntry[], hasLocalPlugins: boolean): Diagnostic[] {
  const names = [...new Set(entries.map(({ name }) => name))];
  if (names.length === 0) return [];
  const listed = `${count(names.length, 'remote entry', 'remote entries')} (${names.join(', ')})`;
  return [
    hasLocalPlugins
      ? diagnostic('remote-entry', `Not fetched: ${listed}.`, { hint: 'Name one with --plugin to fetch it.' })
      : diagnostic('no-local-plugin', `The source holds no plugin. Its catalog has only ${listed}.`),
  ];
}
