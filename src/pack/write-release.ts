import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OUTPUT_MARKER } from '../model/settings.js';
import { sha256 } from '../tree/digest.js';
import type { PluginFile } from '../tree/file.js';
import { jsonFile, textFile } from '../tree/file.js';
import { replaceContents } from '../write/output-folder.js';
import type { PreparedRelease } from './prepare.js';
import { releaseManifest } from './prepare.js';
import type { Asset } from './release-manifest.js';
import { RELEASE_MANIFEST, SUMS_FILE } from './release-manifest.js';
import { signFile } from './signature.js';
import { formatSums } from './sums.js';
import type { PackProgress } from './write-archives.js';
import { writeArchives } from './write-archives.js';

export interface ReleaseExtras {
  matrix?: PluginFile;
  /** The path of an SSH key. */
  sign?: string;
  onProgress?(progress: PackProgress): void;
}

export const MATRIX_ASSET = 'matrix.json';

/** Replaces the output folder's contents with the release, all at once. Gives its assets. */
export async function writeRelease(
  prepared: PreparedRelease,
  out: string,
  { matrix, sign, onProgress }: ReleaseExtras,
): Promise<Asset[]> {
  const assets: Asset[] = [];
  await replaceContents(out, async (folder) => {
    const put = (name: string, file: PluginFile) => {
      writeFileSync(join(folder, name), file.read());
      return { name, sha256: sha256(file) };
    };
    assets.push(...(await writeArchives(prepared, folder, onProgress)));
    if (matrix)
      assets.push({ name: MATRIX_ASSET, kind: 'matrix', size: matrix.size, sha256: put(MATRIX_ASSET, matrix).sha256 });
    const manifest = put(RELEASE_MANIFEST, jsonFile(releaseManifest(prepared, assets)));
    put(SUMS_FILE, textFile(formatSums([...assets, manifest])));
    // Not in the sums: it is not published, and release hosts rename files that start with a dot.
    put(OUTPUT_MARKER, jsonFile({ formatVersion: 1, writtenBy: 'plugport pack' }));
    if (sign !== undefined) signFile(join(folder, SUMS_FILE), sign);
  });
  return assets;
}
