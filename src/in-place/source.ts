import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { quote, shellWord } from '../base/text/words.js';
import { unreadCatalogs } from '../emit/marketplace/catalog-identity.js';
import { type Apply, changeFolder } from '../emit/output/change-folder.js';
import { realPathOf } from '../emit/output/files.js';
import type { Adapter } from '../model/contract/adapter.js';
import { asWarning, type Diagnostic, diagnostic, fails } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { entriesFromAbove } from '../read/catalog.js';
import { hasManifest } from '../read/formats.js';
import { type LegacyClient, legacyClients } from '../read/legacy/views.js';
import { type LoadedSource, type Located, withSource } from '../read/load.js';
import type { InPlaceRecord } from '../read/record.js';
import type { OpenSource, SourceOptions } from '../source/open.js';

/** What a command in place works with. */
export interface InPlaceRun {
  adapters: readonly Adapter[];
  clients: readonly LegacyClient[];
  opened: OpenSource;
  /** Missing in a run that writes nothing. */
  apply?: Apply;
}

/** Runs `work` on an open source, with the folder to itself unless the run writes nothing. */
export function inPlace<T>(
  adapters: readonly Adapter[],
  options: SourceOptions & { out?: string; from?: string; isReadOnly?: boolean },
  work: (run: InPlaceRun) => Promise<T>,
): Promise<T> {
  return withSource(options, async (opened) => {
    assertWritable(opened, adapters, options.out);
    if (options.from) {
      throw new PlugportError('usage', '--from would pass over manifests that stay in place.', {
        hint: 'Use --out with --from.',
      });
    }
    assertNoLeftover(opened.folder);
    const run = { adapters, clients: await legacyClients(adapters), opened };
    return options.isReadOnly ? work(run) : changeFolder(opened.folder, (apply) => work({ ...run, apply }));
  });
}

/** Refuses a source that cannot be written in place, or whose catalog lies above it. */
function assertWritable({ origin, folder }: OpenSource, adapters: readonly Adapter[], out?: string): void {
  if (out !== undefined) throw new PlugportError('usage', '--in-place and --out exclude each other.');
  if (origin.kind !== 'folder') {
    throw new PlugportError('usage', '--in-place needs a folder.', { hint: 'Clone or unpack the source first.' });
  }
  const [entry] = entriesFromAbove(realPathOf(folder), adapters);
  if (!entry) return;
  const hint = `Run the command at the root of the repository, with --plugin ${shellWord(entry.name)}.`;
  const message = `${entry.catalogFile} in a folder above lists this plugin, and has to stay in step.`;
  throw new PlugportError('usage', message, { hint });
}

/** The first release left no journal, and moved the author's files into a staging folder. */
function assertNoLeftover(folder: string): void {
  const leftover = readdirSync(folder).find((name) => /^\.plugport-staging-\w{6}$/.test(name));
  if (!leftover) return;
  const path = displayPath(join(folder, leftover));
  throw new PlugportError('run-unfinished', `${path} is left from a run that was killed.`, {
    path,
    hint: 'Its old-* files may be your only copies. Put back those that are missing, and delete the folder.',
  });
}

/** A run in place edits catalogs that reading passed over, so it must be able to read them. A stale entry can stay. */
export function catalogFaults(source: LoadedSource): Diagnostic[] {
  return unreadCatalogs(source).map((found) =>
    found.code === 'catalog-invalid' && found.line ? asWarning(found) : found,
  );
}

/** What was misread would be missing from the files that are written, so any error stops a run in place. */
export function hasErrors({ plugins }: LoadedSource, ofTheRun: readonly Diagnostic[]): boolean {
  return fails([...ofTheRun, ...plugins.flatMap(({ findings }) => findings.list())]);
}

/** A manifest beside such an entry would stop the plugin from loading. */
export function skipsEntryOnly({ tree, entries, findings }: Located, adapters: readonly Adapter[]): boolean {
  const entry = entries.find(({ fields }) => fields.strict === false);
  if (!entry || hasManifest(tree, adapters)) return false;
  const message = `${quote(entry.name)} is defined by its entry in ${entry.catalogFile} alone, and is left as it is.`;
  findings.include([diagnostic('entry-only-plugin', message)]);
  return true;
}

export const EMPTY_RECORD: InPlaceRecord = {
  formatVersion: 1,
  targets: [],
  manifests: {},
  serverLists: {},
  files: [],
  digests: {},
};
