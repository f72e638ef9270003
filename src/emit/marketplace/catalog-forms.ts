import type { JsonObject } from '../../base/text/json.js';
import type { Catalog, RemotePlugin } from '../../model/contract/catalog.js';

/** The catalog shape that several clients share. `base` is the catalog's own root inside the output folder. */
export function ownedCatalog({ name, owner, description, entries }: Catalog, base = ''): JsonObject {
  return {
    name,
    owner: { name: owner },
    metadata: description === undefined ? undefined : { description },
    plugins: entries.map((entry) => ({
      name: entry.name,
      source: `./${entry.path.slice(base.length)}`,
      description: entry.manifest.description,
    })),
  };
}

/** The form of a remote entry that several clients share. */
export function gitEntry({ name, description, git }: RemotePlugin): JsonObject {
  return { name, source: { source: git.path ? 'git-subdir' : 'url', ...git }, description };
}
