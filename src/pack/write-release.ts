import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../base/tree/digest.js';
import { DiskFile } from '../base/tree/disk.js';
import { jsonFile, type PluginFile, textFile, textOf } from '../base/tree/file.js';
import { type FileTree, fileAt } from '../base/tree/tree.js';
import { makeFolder } from '../emit/output/files.js';
import type { WrittenDigests } from '../emit/output/output-changes.js';
import { foreignFiles, replaceOutput } from '../emit/output/output-folder.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { type PreparedRelease, releaseManifest } from './prepare.js';
import { type Asset, RELEASE_MANIFEST, SIGNATURE_FILE, SUMS_FILE } from './release-manifest.js';
import { signFile } from './signature.js';
import { formatSums, parseSums } from './sums.js';
import { type PackProgress, writeArchives } from './write-archives.js';

interface ReleaseExtras {
  matrix?: PluginFile;
  /** The path of an SSH key. */
  sign?: string;
  onProgress?(progress: PackProgress): void;
}

export const MATRIX_ASSET = 'matrix.json';

/** Replaces the output folder's earlier release with this one, all at once. */
export async function writeRelease(
  prepared: PreparedRelease,
  out: string,
  { matrix, sign, onProgress }: ReleaseExtras,
): Promise<{ assets: Asset[]; diagnostics: Diagnostic[] }> {
  const assets: Asset[] = [];
  const files = new Map<string, PluginFile>();
  const diagnostics = await replaceOutput(out, async (folder) => {
    const put = (name: string, file: PluginFile) => {
      writeFileSync(join(folder, name), file.read());
      return { name, sha256: sha256(file) };
    };
    makeFolder(folder);
    assets.push(...(await writeArchives(prepared, folder, onProgress)));
    if (matrix)
      assets.push({ name: MATRIX_ASSET, kind: 'matrix', size: matrix.size, sha256: put(MATRIX_ASSET, matrix).sha256 });
    const manifest = put(RELEASE_MANIFEST, jsonFile(releaseManifest(prepared, assets)));
    // The folder's marker is not in the sums: it is not published, and release hosts rename files that start with a dot.
    put(SUMS_FILE, textFile(formatSums([...assets, manifest])));
    if (sign !== undefined) signFile(join(folder, SUMS_FILE), sign);
    for (const name of readdirSync(folder)) files.set(name, new DiskFile(join(folder, name)));
    return { command: 'pack', files, unlisted: filesInSums };
  });
  return { assets, diagnostics: [...diagnostics, ...foreignFiles(out, [''], files)] };
}

function filesInSums(tree: FileTree): WrittenDigests {
  const { sums } = parseSums(textOf(fileAt(tree, SUMS_FILE)) ?? '');
  for (const name of sums.size > 0 ? [SUMS_FILE, SIGNATURE_FILE] : []) {
    const file = fileAt(tree, name);
    if (file) sums.set(name, sha256(file));
  }
  return sums;
}
