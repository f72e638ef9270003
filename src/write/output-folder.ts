import { existsSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, normalize, resolve } from 'node:path';
import { PlugportError } from '../diagnostics/error.js';
import { OUTPUT_MARKER } from '../model/settings.js';
import { sha256 } from '../tree/digest.js';
import { DiskTree, pathWithin } from '../tree/disk.js';
import type { Files, PluginFile } from '../tree/file.js';
import { childPath } from '../tree/tree.js';
import { makeFolder, writeFiles } from './files.js';
import { yieldToSignals } from './signals.js';

const STAGING = '.plugport-staging';
const FILES_BETWEEN_SIGNALS = 500;

/** Never ours to replace: an output folder may be a checkout of the branch that it is published on. */
const LEFT_ALONE = new Set(['.git', '.DS_Store', STAGING]);

/** Resolves links in a path whose last parts may not exist yet. */
export function realPathOf(path: string): string {
  const absolute = resolve(path);
  if (existsSync(absolute)) return realpathSync.native(absolute);
  // On Windows, even the top of a path may be missing.
  const parent = dirname(absolute);
  return parent === absolute ? absolute : join(realPathOf(parent), basename(absolute));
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
  const created = makeFolder(normalize(folder));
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
    for (const made of [fresh, old]) makeFolder(made);
    await fill(fresh);
    await yieldToSignals();
    // The marker stays until it is replaced, so that even a killed run leaves a folder that the next one accepts.
    const incoming = contentsOf(fresh).sort((a, b) => Number(b === OUTPUT_MARKER) - Number(a === OUTPUT_MARKER));
    for (const name of contentsOf(folder)) if (name !== OUTPUT_MARKER) move(name, folder, old);
    for (const name of incoming) move(name, fresh, folder);
    rmSync(staging, { recursive: true, force: true });
  } catch (error) {
    for (const [from, to] of moves) if (basename(from) !== OUTPUT_MARKER) renameSync(from, to);
    discard();
    throw blamed(error, folder);
  } finally {
    process.off('exit', discard);
  }
}

/** A failure in the staging folder is one of the output folder, which is the one that the user knows. */
function blamed(error: unknown, folder: string): unknown {
  const { code, syscall, path } = error as NodeJS.ErrnoException;
  // A copy names its source, which is to blame unless there is no room.
  const isOurs = syscall === 'write' || path?.includes(STAGING) || /^E(?:NOSPC|DQUOT|FBIG)$/.test(code ?? '');
  return isOurs ? Object.assign(error as Error, { syscall: 'write', path: folder, dest: undefined }) : error;
}

export function replaceWithFiles(folder: string, files: Files): Promise<void> {
  const entries = [...files];
  return replaceContents(folder, async (staged) => {
    for (let start = 0; start < entries.length; start += FILES_BETWEEN_SIGNALS) {
      writeFiles(staged, entries.slice(start, start + FILES_BETWEEN_SIGNALS));
      await yieldToSignals();
    }
  });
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
