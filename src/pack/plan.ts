import { createHash } from 'node:crypto';
import { type Files, sortedFiles } from '../base/tree/file.js';
import type { BuiltPlugin, Marketplace } from '../emit/marketplace/marketplace.js';
import { digestOfFile } from '../emit/output/same-file.js';
import { type ArchiveForm, type ArchiveFormat, type ReleaseForm, SYSTEMS } from '../model/contract/release-form.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { Plugin } from '../model/plugin.js';
import { parsePlatform } from './platform.js';

export interface PlannedArchive {
  name: string;
  format: ArchiveFormat;
  files: Files;
  /** Equal for archives whose bytes are equal. */
  identity: string;
  /** Missing for the marketplace, which holds every plugin. */
  plugin?: string;
  /** The targets that take it, each with its own form. */
  uses: Map<string, ArchiveForm>;
}

const PLAIN_ZIP: ReleaseForm = { archives: ({ bundle }) => [{ format: 'zip', files: bundle.files }] };

/** Decides which archives a release has, and their names. */
export async function planArchives(
  plugins: readonly BuiltPlugin[],
  marketplace: Marketplace | undefined,
  platformLabel: string | undefined,
): Promise<PlannedArchive[]> {
  const platform = platformLabel === undefined ? undefined : parsePlatform(platformLabel);
  const adapters = plugins.flatMap(({ bundles }) => bundles.map(({ adapter }) => adapter));
  const planned: PlannedArchive[] = [];
  for (const { name: plugin, plugin: model, bundles } of plugins) {
    const shared = new Map<string, PlannedArchive>();
    for (const { adapter, bundle } of bundles) {
      const { manifest } = model as Plugin;
      const release = (await adapter.release?.())?.release ?? PLAIN_ZIP;
      const isAlone = adapters.indexOf(adapter) === adapters.lastIndexOf(adapter);
      for (const form of release.archives({ bundle, manifest, platform, isAlone })) {
        const { format, files, stem = plugin, ending = format } = form;
        const identity = identityOf(format, files);
        const name = form.name ?? fileName([stem, manifest.version, adapter.id, platformLabel], ending);
        const key = form.name ?? `${ending} ${identity}`;
        if (!shared.has(key)) shared.set(key, { name, format, files, identity, plugin, uses: new Map() });
        shared.get(key)?.uses.set(adapter.id, form);
      }
    }
    planned.push(...shared.values());
  }
  const listing = adapters.find(({ catalog }) => catalog);
  if (marketplace && listing) {
    const version = plugins.length === 1 ? plugins[0]?.plugin?.manifest.version : undefined;
    const name = fileName([marketplace.catalogName(listing), version, 'marketplace', platformLabel], 'tar.gz');
    planned.push({ name, format: 'tar.gz', files: marketplace.files, identity: 'marketplace', uses: new Map() });
  }
  assertDistinctNames(planned);
  return planned;
}

function identityOf(format: ArchiveFormat, files: Files): string {
  const entries = sortedFiles(files).map(([path, file]) => `${file.executable} ${digestOfFile(file)} ${path}`);
  return `${format} ${createHash('sha256').update(entries.join('\0')).digest('hex')}`;
}

/** A name that every system and release host keeps as it is. */
function fileName(parts: readonly (string | undefined)[], ending: string): string {
  const stem = parts.flatMap((part) => (part ? [part.slice(0, 64).replace(/[^\w.-]+|\.{2,}/g, '_')] : [])).join('-');
  // Clients take an asset that starts with `linux.` for their own.
  const looksLikeSystem = SYSTEMS.some((system) => stem.toLowerCase().startsWith(`${system}.`));
  return `${looksLikeSystem ? 'plugin-' : ''}${stem}.${ending}`;
}

function assertDistinctNames(archives: readonly PlannedArchive[]): void {
  const owners = new Map<string, string>();
  for (const { name, plugin = 'the marketplace' } of archives) {
    const other = owners.get(name.toLowerCase());
    if (other) throw new PlugportError('duplicate-plugin', `${other} and ${plugin} would both be packed as ${name}.`);
    owners.set(name.toLowerCase(), plugin);
  }
}
