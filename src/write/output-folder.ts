import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { PlugportError } from '../diagnostics/error.js';
import { OUTPUT_MARKER } from '../model/settings.js';
import { sha256 } from '../tree/digest.js';
import { DiskTree, pathWithin } from '../tree/disk.js';
import type { Files, PluginFile } from '../tree/file.js';
import { childPath } from '../tree/tree.js';
import { writeFiles } from './files.js';

const STAGING = '.plugport-staging';

/** Never ours to replace: an output folder may be a checkout of the branch that it is published on. */
const LEFT_ALONE = new Set(['.git', '.DS_Store', STAGING]);

/** Resolves links in a path whose last parts may not exist yet. */
export function realPathOf(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) ? realpathSync.native(absolute) : join(realPathOf(dirname(absolute)), basename(absolute));
}

function contentsOf(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => !LEFT_ALONE.has(name)) : [];
}

/** Refuses a folder whose replacement would destroy anything but plugport's earlier output. */
export function assertReplaceable(folder: string, sourceRoot: string, { mayHoldOutput = true } = {}): void {
  const refuse = (cause: string) =>
    new PlugportError('output-refused', `The output folder ${folder} ${cause}.`, { path: folder });
  if (pathWithin(realPathOf(folder), sourceRoot) !== undefined) throw refuse('holds the source');
  if (existsSync(folder) && !statSync(folder).isDirectory()) throw refuse('is a file');
  const contents = contentsOf(folder);
  if (contents.length === 0) return;
  if (!mayHoldOutput) throw refuse('is not empty');
  if (!contents.includes(OUTPUT_MARKER)) throw refuse('is not empty, and plugport did not write it');
}

/** Replaces a folder's contents with what `fill` writes. If anything fails, the folder is as it was. */
export async function replaceContents(folder: string, fill: (staged: string) => void | Promise<void>): Promise<void> {
  const created = mkdirSync(folder, { recursive: true });
  const staging = join(folder, STAGING);
  const [fresh, old] = [join(staging, 'new'), join(staging, 'old')];
  const moves: [from: string, to: string][] = [];
  const move = (name: string, from: string, to: string) => {
    renameSync(join(from, name), join(to, name));
    moves.unshift([join(to, name), join(from, name)]);
  };
  const discard = () => rmSync(created ?? staging, { recursive: true, force: true });
  // Ctrl-C exits through here, and only between the synchronous steps below.
  process.once('exit', discard);
  try {
    rmSync(staging, { recursive: true, force: true });
    for (const made of [fresh, old]) mkdirSync(made, { recursive: true });
    await fill(fresh);
    await new Promise((proceed) => setImmediate(proceed));
    // The marker stays until it is replaced, so that even a killed run leaves a folder that the next one accepts.
    const incoming = contentsOf(fresh).sort((a, b) => Number(b === OUTPUT_MARKER) - Number(a === OUTPUT_MARKER));
    for (const name of contentsOf(folder)) if (name !== OUTPUT_MARKER) move(name, folder, old);
    for (const name of incoming) move(name, fresh, folder);
    rmSync(staging, { recursive: true, force: true });
  } catch (error) {
    for (const [from, to] of moves) if (basename(from) !== OUTPUT_MARKER) renameSync(from, to);
    discard();
    throw error;
  } finally {
    process.off('exit', discard);
  }
}

export function replaceWithFiles(folder: string, files: Files): Promise<void> {
  return replaceContents(folder, (staged) => writeFiles(staged, files));
}

export interface Difference {
  path: string;
  state: 'missing' | 'changed' | 'extra';
}

/** How a folder differs from the files that it should hold. */
export function differences(folder: string, expected: Files): Difference[] {
  const found: Difference[] = [];
  const seen = new Set<string>();
  const tree = existsSync(folder) ? new DiskTree(folder) : undefined;
  const visit = (parent: string) => {
    for (const name of tree?.list(parent) ?? []) {
      if (LEFT_ALONE.has(name)) continue;
      const path = childPath(parent, name);
      const [entry, file] = [tree?.entry(path), expected.get(path)];
      seen.add(path);
      if (entry?.kind === 'folder' && entry.realPath === path && !file) visit(path);
      else if (!file) found.push({ path, state: 'extra' });
      else if (entry?.kind !== 'file' || !isSameFile(entry.file, file)) found.push({ path, state: 'changed' });
    }
  };
  visit('');
  for (const path of expected.keys()) if (!seen.has(path)) found.push({ path, state: 'missing' });
  return found;
}

export function isSameFile(a: PluginFile, b: PluginFile): boolean {
  const sameRunBit = a.executable === b.executable || process.platform === 'win32';
  return sameRunBit && a.size === b.size && sha256(a) === sha256(b);
}
