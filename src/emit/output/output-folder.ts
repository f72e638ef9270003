import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { displayPath } from '../../base/text/display-path.js';
import { sample } from '../../base/text/words.js';
import { DiskTree, pathWithin } from '../../base/tree/disk.js';
import { type Files, type PluginFile, textFile } from '../../base/tree/file.js';
import { exists, type FileTree, memoryTree } from '../../base/tree/tree.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { GENERATED_FOLDER, OUTPUT_MARKER } from '../../model/settings.js';
import type { LoadedSource } from '../../read/load.js';
import { outputRecordFile, readOutputRecord } from '../../read/shipping/output-record.js';
import { STAGING_FOLDER } from '../../read/work-folder.js';
import { changeFolder, type PathChange } from './change-folder.js';
import { realPathOf } from './files.js';
import { checkedChanges, leavesBelow, outputChanges, plainFileAt, type WrittenDigests } from './output-changes.js';
import { digestOfFile } from './same-file.js';

export { realPathOf } from './files.js';
export { isSameFile } from './same-file.js';

/** Lists the reports in a folder that has another use too, and so must not be marked as output. */
const REPORTS_RECORD = '.plugport-reports.json';

/** A folder with only these counts as empty: it may be a checkout of the branch that it is published on. */
const NO_CONTENT = new Set(['.git', '.DS_Store', '.plugport-staging', GENERATED_FOLDER]);

export interface FolderContents {
  command: string;
  files: Files;
  /** What the command of the first release wrote there, whose marker lists no files. */
  unlisted(tree: FileTree): WrittenDigests;
}

export interface Difference {
  path: string;
  state: 'missing' | 'changed' | 'extra';
}

const refused = (folder: string, cause: string) =>
  new PlugportError('output-refused', `The output folder ${folder} ${cause}.`, { path: folder });

const contentsOf = (folder: string) =>
  existsSync(folder) ? readdirSync(folder).filter((name) => !NO_CONTENT.has(name)) : [];

/** Refuses a folder that holds the source, or is no folder. */
export function assertApart(folder: string, { root, origin }: Pick<LoadedSource, 'root' | 'origin'>): void {
  const places = origin.kind === 'archive' ? [root, realPathOf(origin.location)] : [root];
  if (places.some((place) => pathWithin(realPathOf(folder), place) !== undefined))
    throw refused(folder, 'holds the source');
  if (existsSync(folder) && !statSync(folder).isDirectory()) throw refused(folder, 'is a file');
}

/** Refuses a folder that has another use. */
export function assertOurs(folder: string): void {
  const contents = contentsOf(folder);
  if (contents.length > 0 && !contents.includes(OUTPUT_MARKER))
    throw refused(folder, 'is not empty, and plugport did not write it');
}

/** Replaces plugport's earlier output with what `produce` gives, which may make `scratch`. Every other file stays. */
export function replaceOutput(
  folder: string,
  produce: (scratch: string) => FolderContents | Promise<FolderContents>,
): Promise<Diagnostic[]> {
  return changeFolder(folder, async (apply) => {
    assertOurs(folder);
    const output = await produce(join(realPathOf(folder), STAGING_FOLDER, 'scratch'));
    const tree = new DiskTree(folder);
    return apply([
      ...recordChange(tree, OUTPUT_MARKER, outputRecordFile(output.command, digestsOf(output.files))),
      ...checkedChanges(tree, writtenIn(folder, tree, output), output.files),
    ]);
  });
}

/** Whether a file that no record lists is a report all the same: the first release listed none, and reports get copied. */
type IsReport = (path: string, file: PluginFile) => boolean;

/**
 * Writes reports beside whatever a folder holds. An empty folder is marked as output, and so never ships.
 * What plugport wrote earlier below the folder `renewed` goes.
 */
export function addReports(folder: string, files: Files, isReport?: IsReport, renewed?: string): Promise<Diagnostic[]> {
  return changeFolder(folder, (apply) => apply(reportChanges(folder, files, isReport, renewed)));
}

/** Refuses ahead of a long run what `addReports` would refuse after it. */
export function assertRoomForReports(folder: string, names: readonly string[], isReport?: IsReport): void {
  if (existsSync(folder)) reportChanges(folder, new Map(names.map((name) => [name, textFile('')])), isReport);
}

function reportChanges(folder: string, files: Files, isReport?: IsReport, renewed?: string): PathChange[] {
  const [tree, contents] = [new DiskTree(folder), contentsOf(folder)];
  const record = contents.length === 0 || exists(tree, OUTPUT_MARKER) ? OUTPUT_MARKER : REPORTS_RECORD;
  const listed = listedIn(folder, tree, record);
  const paths = [...files.keys()].filter((path) => {
    const file = plainFileAt(tree, path);
    return listed?.has(path) || (file && isReport?.(path, file));
  });
  const stale = [...(listed?.keys() ?? [])].filter((path) => renewed && path.startsWith(`${renewed}/`));
  const changes = checkedChanges(tree, new Map([...paths, ...stale].map((path) => [path, listed?.get(path)])), files);
  // A list of only the reports would disown what that release built here.
  if (!listed && exists(tree, record) && contents.length > paths.length + 1) return changes;
  const earlier = [...(listed ?? [])].filter(([path]) => !stale.includes(path));
  const list = outputRecordFile('test', new Map([...earlier, ...digestsOf(files)]));
  return [...recordChange(tree, record, list), ...changes];
}

/** Fills a new or empty folder with files that are the author's from then on. The same files again are no fault. */
export async function fillNewFolder(folder: string, files: Files): Promise<void> {
  await changeFolder(folder, (apply) => {
    const tree = new DiskTree(folder);
    const changes = outputChanges(tree, new Map(), files);
    if (changes.length > 0 && contentsOf(folder).length > 0) throw refused(folder, 'is not empty');
    return apply(changes);
  });
}

/** How the files that plugport wrote in a folder differ from those that it would write now. */
export function staleFiles(folder: string, output: FolderContents): Difference[] {
  const tree = existsSync(folder) ? new DiskTree(folder) : memoryTree(new Map());
  const unmarked = exists(tree, OUTPUT_MARKER) ? [] : [{ path: OUTPUT_MARKER, state: 'missing' as const }];
  const found = outputChanges(tree, writtenIn(folder, tree, output), output.files).map(
    ({ path, after }): Difference => ({ path, state: !after ? 'extra' : exists(tree, path) ? 'changed' : 'missing' }),
  );
  return [...unmarked, ...found];
}

/** Warns of the user's files in the parts of an output folder that are published whole. */
export function foreignFiles(folder: string, parts: readonly string[], ours: Files): Diagnostic[] {
  const tree = new DiskTree(folder);
  const isOurs = (path: string) => ours.has(path) || path === OUTPUT_MARKER;
  const found = parts
    .flatMap((part) => (part === '' ? contentsOf(folder) : leavesBelow(tree, part)))
    .filter((path) => !isOurs(path) && !path.endsWith('/.DS_Store'));
  if (found.length === 0) return [];
  const message = `${folder} holds ${sample(found, 5)}, which plugport did not write and leaves there.`;
  return [diagnostic('foreign-file-in-output', message, { path: displayPath(join(folder, found[0] as string)) })];
}

function listedIn(folder: string, tree: FileTree, record: string): ReadonlyMap<string, string> | undefined {
  const file = plainFileAt(tree, record);
  const { files, isFromLaterRelease } = file ? readOutputRecord(file) : {};
  if (!isFromLaterRelease) return files;
  throw new PlugportError('record-invalid', `${join(folder, record)} is from a later plugport.`, {
    path: folder,
    hint: 'Upgrade plugport, or choose another folder.',
  });
}

function writtenIn(folder: string, tree: FileTree, { files, unlisted }: FolderContents): WrittenDigests {
  if (!exists(tree, OUTPUT_MARKER)) return new Map();
  const inTheWay = [...files.keys()].map((path): [string, undefined] => [path, undefined]);
  return listedIn(folder, tree, OUTPUT_MARKER) ?? new Map([...inTheWay, ...unlisted(tree)]);
}

function recordChange(tree: DiskTree, path: string, after: PluginFile): PathChange[] {
  const changes = checkedChanges(tree, new Map([[path, undefined]]), new Map([[path, after]]));
  return changes.map((change) => ({ ...change, isDispensable: true }));
}

function digestsOf(files: Files): Map<string, string> {
  return new Map([...files].map(([path, file]) => [path, digestOfFile(file)]));
}
