import { basename, join } from 'node:path';
import { makeScratch, removeScratch } from '../base/scratch.js';
import { quote, slug } from '../base/text/words.js';
import { sha256 } from '../base/tree/digest.js';
import { DiskFile, DiskTree } from '../base/tree/disk.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { parseAddress, type SourceAddress, withoutCredentials } from './address.js';
import { checkOut } from './checkout.js';
import { download } from './download.js';
import type { OpenSource, SourceOptions, SourceOrigin } from './open.js';

/** Brings any source into a folder. */
export async function fetchSource(options: SourceOptions): Promise<OpenSource> {
  const address = parseAddress(options);
  const { kind, location, ref, subfolder } = address;
  const origin: SourceOrigin = { kind, location: withoutCredentials(location), ref, subfolder };
  if (kind === 'folder') return { folder: descend(location, origin), origin, diagnostics: [], close() {} };

  const scratch = makeScratch();
  const close = () => removeScratch(scratch);
  // A plugin or catalog that has no name takes its folder's.
  const name = slug(basename(location).replace(/(?:\.tar)?\.(?:git|zip|t?gz)(?:\?.*)?$/i, ''), 'source');
  const bring = kind === 'git' ? checkOut : unpack;
  try {
    const { root, revision, diagnostics = [] } = await bring(address, join(scratch, name));
    return { folder: descend(root, origin), origin: { ...origin, revision }, diagnostics, close };
  } catch (error) {
    close();
    throw error;
  }
}

export interface Fetched {
  root: string;
  revision: string;
  diagnostics?: Diagnostic[];
}

async function unpack({ kind, location, sha256: expected }: SourceAddress, folder: string): Promise<Fetched> {
  const shown = withoutCredentials(location);
  const file = kind === 'url' ? await download(location, `${folder}.download`) : location;
  const revision = sha256(new DiskFile(file));
  if (expected !== undefined && revision !== expected) {
    throw new PlugportError('checksum-mismatch', `${shown} has the SHA-256 ${revision}, not ${expected}.`);
  }
  const { extractArchive, contentRoot } = await import('./archive.js');
  await extractArchive(file, folder, { shownAs: shown });
  return { root: contentRoot(folder), revision };
}

function descend(root: string, { subfolder, location }: SourceOrigin): string {
  if (subfolder === undefined) return root;
  const tree = new DiskTree(root);
  if (tree.entry(subfolder).kind === 'folder') return join(root, subfolder);
  const folders = tree.list('').filter((name) => name !== '.git' && tree.entry(name).kind === 'folder');
  throw new PlugportError('source-not-found', `${location} has no folder ${quote(subfolder)}.`, {
    hint: folders.length > 0 ? `At its top are: ${folders.slice(0, 20).join(', ')}.` : 'Leave the subfolder out.',
  });
}
