import { lstatSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { PlugportError } from '../diagnostics/error.js';
import { starterFiles } from '../init/starter.js';
import type { Adapter } from '../model/adapter.js';
import { DEFAULT_BUILD_FOLDER, DEFAULT_RELEASE_FOLDER } from '../model/settings.js';
import { isLegalPluginName } from '../read/manifest.js';
import { displayPath } from '../text/display-path.js';
import { slug } from '../text/words.js';
import { textFile } from '../tree/file.js';
import { writeFiles } from '../write/files.js';
import { check } from './check.js';
import type { Report } from './report.js';

export interface InitOptions {
  /** Defaults to the working folder. */
  folder?: string;
  /** Defaults to the folder's name, made legal. */
  name?: string;
}

export interface InitReport extends Report {
  /** The files written, from the working folder. */
  files: string[];
}

/** Writes a working plugin. It adds to a folder, and never replaces a file. */
export async function init(adapters: readonly Adapter[], { folder = '.', name }: InitOptions): Promise<InitReport> {
  const wanted = name ?? basename(resolve(folder));
  const files = new Map(starterFiles(isLegalPluginName(wanted) ? wanted : slug(wanted, 'my-plugin')));
  const isTaken = (path: string) => lstatSync(join(folder, path), { throwIfNoEntry: false }) !== undefined;

  const manifests = adapters.flatMap(({ dialect }) => dialect?.manifests ?? []);
  const taken = [...files.keys(), ...manifests].find(isTaken);
  if (taken) {
    const path = displayPath(join(folder, taken));
    const hint =
      'Choose another folder. For a plugin that is already there, run `plugport check` or `plugport convert`.';
    throw new PlugportError('output-refused', `${path} exists already.`, { path, hint });
  }
  if (!isTaken('.gitignore'))
    files.set('.gitignore', textFile(`/${DEFAULT_BUILD_FOLDER}/\n/${DEFAULT_RELEASE_FOLDER}/\n`));
  writeFiles(folder, files);
  const written = [...files.keys()].map((path) => displayPath(join(folder, path)));
  return { ...(await check(adapters, { source: folder })), command: 'init', files: written };
}
