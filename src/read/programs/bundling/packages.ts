import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unique } from '../../../base/lists.js';
import { asObject, asString, type JsonObject } from '../../../base/text/json.js';
import { foldersUp, pathWithin } from '../../../base/tree/disk.js';
import { isFile, jsonFileAt, type Workspace } from './workspace.js';

/** A package that a server takes code from. */
export interface TakenPackage {
  folder: string;
  manifest: JsonObject;
  /** Its name and version. */
  id: string;
}

const LICENCE_FILE = /^(?:(?:un)?licen[cs]es?|copying|notice)(?:[-_.][\w.-]*)?(?<!\.[cm]?[jt]s)$/i;
const LOADS_ADDON = /^(?:bindings|node-gyp-build(?:-optional-packages)?|prebuild-install|(?:@mapbox\/)?node-pre-gyp)$/;
const FOR_ONE_SYSTEM = /\b(?:linux|darwin|win32)-(?:x64|arm64)\b/;

export class Packages {
  readonly #byFolder = new Map<string, TakenPackage | undefined>();

  constructor(private readonly workspace: Workspace) {}

  /** The package of a file, which may be the plugin's own. A `package.json` that only sets a module type is none. */
  of(file: string): TakenPackage | undefined {
    const folder = dirname(file);
    if (folder === file || !this.workspace.holds(folder)) return undefined;
    if (!this.#byFolder.has(folder)) {
      const path = join(folder, 'package.json');
      const manifest = this.#isReadable(path) ? jsonFileAt(path) : {};
      const isPackage = this.workspace.isInstalled(file)
        ? /[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/@]+$/.test(folder)
        : manifest.name !== undefined || manifest.dependencies !== undefined;
      const id = [manifest.name, manifest.version].flatMap((part) => asString(part) ?? []).join('@');
      this.#byFolder.set(folder, isPackage ? { folder, manifest, id } : this.of(folder));
    }
    return this.#byFolder.get(folder);
  }

  /** A file's name in the output, which is the same wherever and however the packages are installed. */
  nameOf(file: string): string {
    const taken = this.workspace.isInstalled(file) ? this.of(file) : undefined;
    if (taken) return `${taken.id}/${pathWithin(taken.folder, file)}`;
    const { root } = this.workspace;
    const steps = foldersUp(root).map((folder) => pathWithin(folder, file));
    const up = steps.findIndex((path) => path !== undefined);
    return up < 0 ? file : '../'.repeat(up) + steps[up];
  }

  /** The licence of each package of `files`, other than the plugin's own. */
  licences(files: readonly string[]): string {
    const taken = unique(files.flatMap((file) => this.of(file) ?? []));
    const notices = taken
      .filter(({ folder }) => pathWithin(folder, this.workspace.root) === undefined)
      .map(({ folder, manifest, id }) => {
        const texts = readdirSync(folder)
          .sort()
          .filter((name) => LICENCE_FILE.test(name) && this.#isReadable(join(folder, name)))
          .map((name) => readFileSync(join(folder, name), 'utf8').replaceAll('\r\n', '\n').trim());
        const licence = asString(manifest.license) ?? asString(asObject(manifest.license).type) ?? 'no licence named';
        return [`===== ${id} (${licence}) =====`, ...(texts.length > 0 ? texts : ['It has no licence file.'])];
      });
    return unique(notices.map((parts) => `${parts.join('\n\n')}\n`))
      .sort()
      .join('\n');
  }

  #isReadable(path: string): boolean {
    return isFile(path) && !this.workspace.refusal(realpathSync.native(path));
  }
}

export function isNative({ folder, manifest }: TakenPackage): boolean {
  const loadsAddon = Object.keys(asObject(manifest.dependencies)).some((name) => LOADS_ADDON.test(name));
  const hasBuilds = Object.keys(asObject(manifest.optionalDependencies)).some((name) => FOR_ONE_SYSTEM.test(name));
  return loadsAddon || hasBuilds || existsSync(join(folder, 'binding.gyp'));
}
