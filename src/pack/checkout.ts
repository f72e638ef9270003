import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { chunksOf } from '../tree/chunks.js';
import type { PluginFile } from '../tree/file.js';
import type { Provenance } from './release-manifest.js';
import { repositoryTop } from './repository-top.js';

export interface GitEntry {
  mode: string;
  object: string;
}

/** What git knows of a source. Paths are from the source's root. */
export interface Checkout {
  provenance: Provenance;
  /** Whether the file system's run bits mean anything, as git found when it made the checkout. */
  keepsRunBits: boolean;
  committed: ReadonlyMap<string, GitEntry>;
  staged(): Promise<ReadonlyMap<string, GitEntry>>;
}

/**
 * Reads the repository that holds `root`. A source may bring its own `.git/config`, so this uses only commands that
 * never look at the working files, where git would run that config's filters and monitors.
 */
export async function readCheckout(root: string): Promise<Checkout | undefined> {
  if (!repositoryTop(root)) return undefined;
  const [place, config = '', tree] = await Promise.all([
    git(root, 'rev-parse', '--show-prefix', '--revs-only', 'HEAD'),
    git(root, 'config', '--get-regexp', '^(core\\.filemode|remote\\.origin\\.url)$'),
    git(root, 'ls-tree', '-r', '-z', 'HEAD'),
  ]);
  if (place === undefined) return undefined;
  const [prefix = '', commit] = place.split('\n');
  const committed = parseEntries(tree);
  const origin = /^remote\.origin\.url (.*)/m.exec(config)?.[1];
  // A folder that merely lies inside some repository did not come from it.
  const isTracked = committed.size > 0;
  return {
    provenance: isTracked
      ? { repository: origin && publicUrl(origin), commit, subfolder: prefix.slice(0, -1) || '.' }
      : {},
    keepsRunBits: process.platform !== 'win32' && !/^core\.filemode (?:false|no|off|0)\n(?!core)/im.test(config),
    committed,
    staged: async () => parseEntries(await git(root, 'ls-files', '--stage', '-z')),
  };
}

/** One spelling for every way to clone a repository, without credentials. A path on this machine gives none. */
export function publicUrl(remote: string): string | undefined {
  const url = URL.parse(remote.replace(/^(?:[^@/]+@)?([\w-]+\.[\w.-]+):(?!\/\/)\/?/, 'ssh://$1/'));
  if (!url?.hostname || url.protocol === 'file:') return undefined;
  const origin = /^https?:$/.test(url.protocol) ? url.origin : `https://${url.hostname.toLowerCase()}`;
  return origin + url.pathname.replace(/(?:\.git)?\/*$/, '');
}

/** Whether a file has the bytes of a git object. */
export function isObjectOf({ object }: GitEntry, file: PluginFile): boolean {
  const hash = createHash(object.length === 40 ? 'sha1' : 'sha256').update(`blob ${file.size}\0`);
  for (const chunk of chunksOf(file)) hash.update(chunk);
  return hash.digest('hex') === object;
}

function parseEntries(listing = ''): Map<string, GitEntry> {
  const rows = listing.matchAll(/(\d{6}) (?:[a-z]+ )?([0-9a-f]+)(?: \d)?\t([^\0]+)\0/g);
  return new Map([...rows].map(([, mode = '', object = '', path = '']) => [path, { mode, object }]));
}

function git(root: string, ...args: string[]): Promise<string | undefined> {
  // A hook's GIT_DIR would point at another repository, and a partial clone would fetch what it lacks.
  const env = {
    ...process.env,
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_NO_LAZY_FETCH: '1',
  };
  const safely = ['-C', root, '-c', 'core.fsmonitor=', '-c', 'protocol.allow=never'];
  // Not in the plugin's folder: Windows looks for a program in the working folder first.
  const options = { cwd: dirname(process.execPath), env, maxBuffer: Number.POSITIVE_INFINITY };
  return new Promise((done) => {
    execFile('git', [...safely, ...args], options, (error, stdout) => done(error ? undefined : stdout));
  });
}
