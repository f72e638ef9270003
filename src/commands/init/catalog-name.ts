import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseObject } from '../../base/text/json-output.js';
import { DiskTree } from '../../base/tree/disk.js';
import { textOf } from '../../base/tree/file.js';
import { namesIn } from '../../install/safe-write.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { NAMESPACE, type Settings } from '../../model/settings.js';
import { MANIFEST_FILE, type Manifest } from '../../model/standard.js';
import { regularFile } from '../../pack/find-release.js';
import { readCatalogs } from '../../read/catalog.js';
import { repositoryTop } from '../../source/repository-top.js';

/**
 * The catalog for a new plugin to pin. Its setting names the catalog of its whole repository, so it keeps the name
 * that users know the others by. Where that name is not settled, there is none to pin.
 */
export function catalogToPin(adapters: readonly Adapter[], root: string, name: string): Settings['catalog'] {
  const top = repositoryTop(root);
  if (top === undefined) return name;
  const siblings = top === root ? [] : manifestsIn(dirname(root));
  const pinned = siblings
    .map(({ extensions }) => (extensions?.[NAMESPACE] as Settings | undefined)?.catalog)
    .find(Boolean);
  const byDefault = siblings.length > 1 ? undefined : (siblings[0]?.name ?? name);
  return pinned ?? readCatalogs(new DiskTree(top), adapters).name ?? byDefault;
}

function manifestsIn(parent: string): Partial<Manifest>[] {
  return namesIn(parent)
    .map((name) => join(parent, name, MANIFEST_FILE))
    .filter(existsSync)
    .flatMap((path) => parseObject<Partial<Manifest>>(textOf(regularFile(path)) ?? '') ?? []);
}
