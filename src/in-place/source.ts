import { diagnostic } from '../diagnostics/diagnostic.js';
import { PlugportError } from '../diagnostics/error.js';
import type { Adapter } from '../model/adapter.js';
import { MANIFEST_FILE } from '../model/standard.js';
import { legacyManifests } from '../read/formats.js';
import { entriesFromAbove } from '../source/catalog.js';
import type { Located } from '../source/load.js';
import type { OpenSource } from '../source/open.js';
import type { InPlaceRecord } from '../source/record.js';
import { quote, shellWord } from '../text/words.js';
import { exists } from '../tree/tree.js';
import { realPathOf } from '../write/output-folder.js';

/** Refuses a source that cannot be written in place, or whose catalog lies above it. */
export function assertWritableInPlace(
  { origin, folder }: OpenSource,
  adapters: readonly Adapter[],
  out?: string,
): void {
  if (out !== undefined) throw new PlugportError('usage', '--in-place and --out exclude each other.');
  if (origin.kind !== 'folder') {
    throw new PlugportError('usage', '--in-place needs a folder.', { hint: 'Clone or unpack the source first.' });
  }
  const [entry] = entriesFromAbove(realPathOf(folder), adapters);
  if (!entry) return;
  throw new PlugportError(
    'usage',
    `${entry.catalogFile} in a folder above lists this plugin, and has to stay in step.`,
    {
      hint: `Run the command at the root of the repository, with --plugin ${shellWord(entry.name)}.`,
    },
  );
}

/** A manifest beside such an entry would stop the plugin from loading. */
export function skipsEntryOnly({ tree, entries, findings }: Located, adapters: readonly Adapter[]): boolean {
  const entry = entries.find(({ fields }) => fields.strict === false);
  if (!entry || exists(tree, MANIFEST_FILE) || legacyManifests(tree, adapters).length > 0) return false;
  const message = `${quote(entry.name)} is defined by its entry in ${entry.catalogFile} alone, and is left as it is.`;
  findings.include([diagnostic('entry-only-plugin', message)]);
  return true;
}

export const EMPTY_RECORD: InPlaceRecord = { formatVersion: 1, targets: [], manifests: {}, serverLists: {}, files: [] };
