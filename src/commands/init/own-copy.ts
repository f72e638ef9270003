import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import packageJson from '../../../package.json' with { type: 'json' };
import { mapValues } from '../../base/text/json.js';
import { sha256 } from '../../base/tree/digest.js';
import { DiskFile, DiskTree } from '../../base/tree/disk.js';
import { jsonFile, type PluginFile, textFile } from '../../base/tree/file.js';
import { leavesBelow } from '../../emit/output/output-changes.js';
import { OUTPUT_MARKER } from '../../model/settings.js';
import { archiveBytes } from '../../pack/archive.js';
import { parseEpoch } from '../../pack/epoch.js';
import { outputRecordFile } from '../../read/shipping/output-record.js';

/** Where a repository keeps the plugport that its workflow runs. */
export const COPY_FOLDER = '.github/plugport';
export const COPY_FILE = 'plugport.tgz';

/** The command line needs no types, and the bytecode is of one machine. */
const NEEDLESS = /^dist\/(?:types|cli\/bytecode)\//;

const { resolve: locate } = createRequire(import.meta.url);

/** The contents of `COPY_FOLDER`: the running plugport as a package, and what keeps it in git and out of the plugin. */
export async function ownCopy(): Promise<Map<string, PluginFile>> {
  const bytes = await ownPackage();
  const files = new Map<string, PluginFile>([
    [COPY_FILE, { executable: false, size: bytes.length, read: () => bytes }],
    ['.gitignore', textFile('!*\n')],
    ['.gitattributes', textFile(`* -filter -text\n${COPY_FILE} binary\n`)],
  ]);
  const sums = new Map([...files].map(([name, file]) => [name, sha256(file)]));
  return files.set(OUTPUT_MARKER, outputRecordFile('init', sums));
}

function ownPackage(): Promise<Buffer> {
  const { name, version, license, type, engines, bin, exports, dependencies } = packageJson;
  const pinned = mapValues(dependencies, (range, dependency) => installedVersion(dependency) ?? range);
  const root = dirname(locate('plugport/package.json'));
  const built = ['bin', 'dist'].flatMap((folder) => leavesBelow(new DiskTree(root), folder));
  const paths = ['LICENSE', ...built.filter((path) => !NEEDLESS.test(path))];
  const files = new Map<string, PluginFile>(paths.map((path) => [path, new DiskFile(join(root, path))]));
  files.set(
    'package.json',
    jsonFile({ name, version, private: true, license, type, engines, bin, exports, dependencies: pinned }),
  );
  const packaged = new Map([...files].map(([path, file]) => [`package/${path}`, file]));
  return buffer(archiveBytes('tar.gz', packaged, parseEpoch(undefined), () => {}));
}

/** Not by `resolve`, since few packages export their manifest. */
function installedVersion(dependency: string): string | undefined {
  const manifest = locate
    .paths(dependency)
    ?.map((folder) => join(folder, dependency, 'package.json'))
    .find(existsSync);
  return manifest && JSON.parse(readFileSync(manifest, 'utf8')).version;
}
