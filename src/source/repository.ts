import { createHash } from 'node:crypto';
import { askGit } from '../base/process/git.js';
import { chunksOf } from '../base/tree/chunks.js';
import type { PluginFile } from '../base/tree/file.js';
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
  staged(): ReadonlyMap<string, GitEntry>;
  /** The same for the whole repository: a path outside the source starts with `../`. */
  committedAnywhere(): ReadonlyMap<string, GitEntry>;
}

/** Reads the repository that holds `root`. */
export function readCheckout(root: string): Checkout | undefined {
  const place = repositoryTop(root) && askGit(root, ['rev-parse', '--show-prefix', '--revs-only', 'HEAD']);
  if (place === undefined) return undefined;
  const [prefix = '', commit] = place.split('\n');
  const config = askGit(root, ['config', '--get-regexp', '^(core\\.filemode|remote\\.origin\\.url)$']) ?? '';
  const committed = parseEntries(askGit(root, ['ls-tree', '-r', '-z', 'HEAD']));
  const origin = /^remote\.origin\.url (.*)/m.exec(config)?.[1];
  // A folder that merely lies inside some repository did not come from it.
  const isTracked = committed.size > 0;
  return {
    provenance: isTracked
      ? { repository: origin && publicUrl(origin), commit, subfolder: prefix.slice(0, -1) || '.' }
      : {},
    keepsRunBits: process.platform !== 'win32' && !/^core\.filemode (?:false|no|off|0)\n(?!core)/im.test(config),
    committed,
    staged: () => parseEntries(askGit(root, ['ls-files', '--stage', '-z'])),
    committedAnywhere: () =>
      parseEntries(askGit(root, ['ls-tree', '-r', '-z', 'HEAD', '--', prefix.replace(/[^/]+/g, '..') || '.'])),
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

export interface Provenance {
  repository?: string;
  commit?: string;
  /** From the top of the repository to the source; `.` for the top itself. */
  subfolder?: string;
}
