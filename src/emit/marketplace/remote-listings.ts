import { groupBy } from '../../base/lists.js';
import { asString, type JsonObject } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { CatalogEntry } from '../../read/catalog.js';
import { gitSourceOf } from '../../read/remote-entries.js';

/** A source's remote entries for one client's catalog: the client's own as they are, and others in its words. */
export function remoteListings(
  adapter: Adapter,
  entries: readonly CatalogEntry[],
): { listings: JsonObject[]; diagnostics: Diagnostic[] } {
  const listings: JsonObject[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const [name, sameName] of groupBy(entries, (entry) => entry.name)) {
    const own = sameName.find((entry) => entry.adapter.catalog === adapter.catalog);
    const listing = own?.fields ?? translated(adapter, sameName[0] as CatalogEntry);
    if (typeof listing !== 'string') listings.push(listing);
    else {
      const message = `${adapter.label}'s catalog leaves out ${quote(name)}: ${listing}.`;
      diagnostics.push(diagnostic('remote-entry-dropped', message, { target: adapter.id }));
    }
  }
  return { listings, diagnostics };
}

function translated({ catalog }: Adapter, entry: CatalogEntry): JsonObject | string {
  const git = gitSourceOf(entry);
  if (typeof git === 'string') return git;
  const description = asString(entry.fields.description);
  return catalog?.remoteEntry?.({ name: entry.name, description, git }) ?? 'it has no form for this source';
}
