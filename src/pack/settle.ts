import { existsSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { unique } from '../base/lists.js';
import { sample } from '../base/text/words.js';
import { pathWithin } from '../base/tree/disk.js';
import type { Files, PluginFile } from '../base/tree/file.js';
import { childPath } from '../base/tree/tree.js';
import type { Code } from '../model/diagnostics/codes.js';
import { diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Plugin } from '../model/plugin.js';
import type { LoadedPlugin, LoadedSource } from '../read/load.js';
import { type Checkout, type GitEntry, isObjectOf } from '../source/repository.js';
import { Snapshots } from './snapshot.js';

/** A plugin as it is released: with files whose run bits no longer depend on the checkout. */
export interface SettledPlugin extends LoadedPlugin {
  /** As the file system has them. */
  loadedFiles?: Files;
  subfolder?: string;
  matchesCommit?: boolean;
}

const EXECUTABLE = '100755';
const REGULAR = '100644';

export async function settlePlugins(source: LoadedSource, checkout: Checkout | undefined): Promise<SettledPlugin[]> {
  const snapshots = new Snapshots();
  const files = source.plugins.flatMap(({ plugin }) => [...(plugin?.files.values() ?? [])]);
  // A copy through a zip or a CI artifact has lost every run bit, and git's config does not say so.
  const lostRunBits = () =>
    !files.some(({ executable }) => executable) &&
    [...(checkout?.committed.values() ?? [])].some(({ mode }) => mode === EXECUTABLE);
  const staged = checkout && (!checkout.keepsRunBits || lostRunBits()) ? checkout.staged() : undefined;
  const gitPath = ({ diskPath }: PluginFile) => diskPath?.slice(source.root.length + 1).replaceAll(sep, '/') ?? '';

  return source.plugins.map((loaded) => {
    if (!loaded.plugin) return loaded;
    const settled = new Map<string, PluginFile>();
    const corrected: string[] = [];
    for (const [path, file] of loaded.plugin.files) {
      const tracked = staged?.get(gitPath(file));
      const executable = tracked ? tracked.mode === EXECUTABLE : file.executable;
      if (executable !== file.executable) corrected.push(path);
      settled.set(path, snapshots.of(file, executable));
    }
    const plugin = { ...loaded.plugin, files: settled };
    const note = (code: Code, message: string) => loaded.findings.include([diagnostic(code, message)]);
    if (corrected.length > 0) note('run-bits-from-git', `Git's run bit is used for ${sample(corrected)}.`);
    const result = { ...loaded, plugin, loadedFiles: loaded.plugin.files };
    if (!checkout?.provenance.commit) return result;

    const folder = pathWithin(source.root, loaded.root) ?? '';
    const uncommitted = [...settled].filter(([, file]) => !isCommitted(checkout.committed.get(gitPath(file)), file));
    const differing = unique([
      ...uncommitted.map(([path]) => path),
      ...uncommittedSources(checkout, source.root, loaded),
      ...deletedFiles(checkout, folder, loaded.root, plugin),
    ]);
    const commit = checkout.provenance.commit.slice(0, 7);
    if (differing.length > 0)
      note('differs-from-commit', `What ships differs from commit ${commit} in ${sample(differing)}.`);
    const subfolder = posix.join(checkout.provenance.subfolder ?? '.', folder);
    return { ...result, subfolder, matchesCommit: differing.length === 0 };
  });
}

function isCommitted(entry: GitEntry | undefined, file: PluginFile): boolean {
  if (file.diskPath === undefined) return true;
  return entry?.mode === (file.executable ? EXECUTABLE : REGULAR) && isObjectOf(entry, file);
}

/** What a bundled server is made from need not ship, and may lie elsewhere in the repository. */
function uncommittedSources(checkout: Checkout, sourceRoot: string, { root, unbundled }: LoadedPlugin): string[] {
  if (!unbundled) return [];
  const committed = checkout.committedAnywhere();
  const from = (folder: string, { diskPath = '' }: PluginFile) => relative(folder, diskPath).replaceAll(sep, '/');
  const differs = (file: PluginFile, entry = committed.get(from(sourceRoot, file))) =>
    !entry || !isObjectOf(entry, file);
  return unbundled.sources
    .filter((file) => file.diskPath !== undefined && differs(file))
    .map((file) => from(root, file));
}

function deletedFiles({ committed }: Checkout, folder: string, root: string, { files }: Plugin): string[] {
  const prefix = childPath(folder, '');
  return [...committed.keys()]
    .flatMap((path) => (path.startsWith(prefix) ? [path.slice(prefix.length)] : []))
    .filter((path) => !files.has(path) && !existsSync(join(root, path)));
}
