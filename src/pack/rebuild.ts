import { posix } from 'node:path';
import { isSameJson } from '../base/text/json.js';
import { compareText, sample } from '../base/text/words.js';
import { realPathOf } from '../emit/output/output-folder.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Details, type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { MANIFEST_FILE } from '../model/standard.js';
import { withPlugins } from '../read/load.js';
import { prepareRelease, releaseManifest } from './prepare.js';
import { RELEASE_MANIFEST, type ReleasedPlugin, type ReleaseManifest, type ShippedFile } from './release-manifest.js';
import { type PackProgress, writeArchives } from './write-archives.js';

/** Makes a release again from a source, in memory, and names what comes out differently. */
export function compareWithSource(
  adapters: readonly Adapter[],
  manifest: ReleaseManifest,
  { source, folder, verified }: { source: string; folder: string; verified: readonly string[] },
  onProgress?: (progress: PackProgress) => void,
): Promise<Diagnostic[]> {
  const released = new Map(manifest.plugins.map((plugin) => [plugin.name, plugin]));
  const { recipe } = manifest;
  return withPlugins(adapters, { source, all: recipe.all, outputFolder: realPathOf(folder) }, async (loaded) => {
    const plugins = loaded.plugins.filter(({ name, plugin }) => plugin && released.has(name));
    const absent = [...released.keys()].filter((name) => !plugins.some((plugin) => plugin.name === name));
    if (absent.length > 0) {
      const subfolder = manifest.source?.subfolder ?? '.';
      const hint = `Name the folder that was packed${subfolder === '.' ? '' : `, which is ${subfolder} in its repository`}.`;
      return [diagnostic('rebuild-differs', `${source} holds no valid plugin named ${sample(absent)}.`, { hint })];
    }
    const targetsOf = (name: string) => Object.keys(released.get(name)?.targets ?? {});
    const prepared = await prepareRelease(
      adapters,
      { ...loaded, plugins, unpicked: loaded.plugins.filter((plugin) => !plugins.includes(plugin)) },
      { recipe, targetsOf, provenance: manifest.source ?? {} },
    );
    const wanted = manifest.assets.filter(({ name, kind }) => kind !== 'matrix' && verified.includes(name));
    const archives = prepared.archives.filter(({ name }) => wanted.some((asset) => asset.name === name));
    const rebuilt = releaseManifest(prepared, await writeArchives({ ...prepared, archives }, undefined, onProgress));

    const hint = likelyCause(manifest, rebuilt);
    const differs = (message: string, details?: Details) =>
      diagnostic('rebuild-differs', message, { ...details, hint });
    const sums = new Map(rebuilt.assets.map(({ name, sha256 }) => [name, sha256]));
    const changed = wanted.filter(({ name, sha256 }) => sums.get(name) !== sha256).map(({ name }) => name);
    return [
      ...rebuilt.plugins.flatMap((plugin, index) =>
        pluginDifferences(released.get(plugin.name) as ReleasedPlugin, plugin).map(([file, clause]) =>
          differs(`${file} ${clause}.`, { path: posix.join(plugins[index]?.path ?? '', file) }),
        ),
      ),
      ...(changed.length > 0 ? [differs(`The source does not give the release's ${sample(changed)}.`)] : []),
    ];
  });
}

function pluginDifferences(released: ReleasedPlugin, rebuilt: ReleasedPlugin): [file: string, clause: string][] {
  const [theirs, ours] = [released, rebuilt].map(({ files }) => new Map(files.map((file) => [file.path, file])));
  const paths = [...new Set([...released.files, ...rebuilt.files].map(({ path }) => path))].sort(compareText);
  const found = paths.flatMap((path): [string, string][] => {
    const clause = fileDifference(theirs?.get(path), ours?.get(path));
    return clause ? [[path, clause]] : [];
  });
  const claims = ({ version, digest, targets }: ReleasedPlugin) => ({ version, digest, targets });
  if (found.length > 0 || isSameJson(claims(released), claims(rebuilt))) return found;
  return [[MANIFEST_FILE, `gives another version, digest or ledger than ${RELEASE_MANIFEST} has`]];
}

function fileDifference(released: ShippedFile | undefined, rebuilt: ShippedFile | undefined): string | undefined {
  if (!released) return 'ships from the source, and is not in the release';
  if (!rebuilt) return 'is in the release, and does not ship from the source';
  if (released.sha256 !== rebuilt.sha256) return 'has other bytes in the source than in the release';
  if (released.executable === rebuilt.executable) return undefined;
  return `is executable only in the ${released.executable ? 'release' : 'source'}`;
}

function likelyCause(released: ReleaseManifest, rebuilt: ReleaseManifest): string | undefined {
  const [theirs, ours] = [released.source?.commit, rebuilt.source?.commit];
  if (theirs && ours && theirs !== ours) return `The release names commit ${theirs}, and the source is at ${ours}.`;
  if (released.plugport === rebuilt.plugport) return undefined;
  return `It was packed by plugport ${released.plugport}, and this is ${rebuilt.plugport}: verify with that version.`;
}
