import { lstatSync, rmSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { yieldToSignals } from '../../base/process/signals.js';
import { displayPath } from '../../base/text/display-path.js';
import { sample } from '../../base/text/words.js';
import type { PluginFile } from '../../base/tree/file.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { GENERATED_FOLDER } from '../../model/settings.js';
import { KEPT_FOLDER, STAGING_FOLDER, WORK_FOLDER } from '../../read/work-folder.js';
import { isFile, makeFolder, realPathOf, removeEmptyFolders, writeFiles } from './files.js';
import { mayChange, stagedName, takeSteps, undo } from './journal.js';
import { keepCopies } from './keep-copies.js';
import { withLock } from './lock.js';
import { digestOfFile } from './same-file.js';

const FILES_BETWEEN_SIGNALS = 500;

export interface PathChange {
  /** From the folder. */
  path: string;
  /** The file that is there. */
  before?: PluginFile;
  /** None to remove the file. */
  after?: PluginFile;
  /** Nothing of the user's goes with the file that is there. Any other is copied first, unless git holds it. */
  isDispensable?: boolean;
  /** The hand edit that this undoes, and where that belongs. */
  edit?: { subject: string; hint: string };
}

/** Makes all of the changes or none, once. Says what became of the edits and files that they replace. */
export type Apply = (changes: readonly PathChange[]) => Promise<Diagnostic[]>;

/**
 * The one way to change a folder that may hold a user's files. `work` runs while no other plugport changes the folder,
 * and after what a killed one left has been undone. If it fails, the folder is as it was.
 */
export async function changeFolder<T>(folder: string, work: (apply: Apply) => Promise<T>): Promise<T> {
  const created = makeFolder(normalize(folder));
  const root = realPathOf(folder);
  const workFolder = join(root, WORK_FOLDER);
  assertNoLinks(root);
  const tidy = () => removeEmptyFolders(workFolder, created ? dirname(realPathOf(created)) : root);
  const abandon = () => {
    undo(root);
    rmSync(workFolder, { recursive: true, force: true });
    tidy();
  };
  const locked = async () => {
    undo(root);
    // Ctrl-C exits through here, and never during the steps, which are synchronous.
    process.once('exit', abandon);
    try {
      return await work((changes) => apply(root, changes));
    } finally {
      process.off('exit', abandon);
      undo(root);
    }
  };
  try {
    return await withLock(workFolder, () => {}, locked);
  } catch (error) {
    throw blamed(error, root, folder);
  } finally {
    tidy();
  }
}

async function apply(root: string, unordered: readonly PathChange[]): Promise<Diagnostic[]> {
  if (unordered.length === 0) return [];
  const stray = unordered.find(({ path }) => !mayChange(root, path))?.path;
  if (stray !== undefined) {
    throw new PlugportError(
      'output-refused',
      `${stray} leads out of the folder or into git's, so nothing is written.`,
      {
        hint: 'Remove the link, or the line of the record that names it.',
      },
    );
  }
  // Removals make room for a file where a folder was.
  const changes = unordered.toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)));
  const staged = changes.flatMap(({ after }, index): [string, PluginFile][] =>
    after ? [[stagedName(index), after]] : [],
  );
  for (let start = 0; start < staged.length; start += FILES_BETWEEN_SIGNALS) {
    writeFiles(join(root, STAGING_FOLDER), staged.slice(start, start + FILES_BETWEEN_SIGNALS));
    await yieldToSignals();
  }

  // The disk is asked rather than the plan, since it may take two spellings for one name.
  const present = new Set(changes.filter(({ path }) => isFile(join(root, path))));
  const copies = await keepCopies(
    root,
    [...present].flatMap(({ path, isDispensable }) => (isDispensable ? [] : [path])),
  );
  takeSteps(
    root,
    changes.map((change) => ({
      path: change.path,
      sha256: change.after && digestOfFile(change.after),
      isNew: !present.has(change),
    })),
  );
  return describeReplaced(root, changes, copies);
}

/** Warns that a hand edit is not in the source. `fate` is a sentence on what becomes of it. */
export function editWarning(root: string, { path, edit }: PathChange, fate: string): Diagnostic[] {
  if (!edit) return [];
  const details = { path: displayPath(join(root, path)), hint: edit.hint };
  return [diagnostic('generated-file-edited', `A hand edit changed ${edit.subject}. ${fate}`, details)];
}

function describeReplaced(
  root: string,
  changes: readonly PathChange[],
  copies: ReadonlyMap<string, string>,
): Diagnostic[] {
  const shown = (path: string) => displayPath(join(root, path));
  const edits = changes.flatMap((change) => {
    const copy = copies.get(change.path);
    return editWarning(
      root,
      change,
      `The build replaced it; ${copy ? shown(copy) : 'the last commit'} still holds it.`,
    );
  });
  const others = changes.filter(({ path, edit }) => !edit && copies.has(path)).map(({ path }) => path);
  const [first] = others;
  if (first === undefined) return edits;
  const place = shown((copies.get(first) as string).slice(0, -first.length));
  return [...edits, diagnostic('copy-kept', `${place} keeps what ${sample(others)} held before.`, { path: place })];
}

/** What is in the work folder gets overwritten and removed, so none of it may lead elsewhere. */
function assertNoLinks(root: string): void {
  const inWork = [STAGING_FOLDER, `${WORK_FOLDER}/lock-holder`];
  const link = [GENERATED_FOLDER, WORK_FOLDER, KEPT_FOLDER, ...inWork]
    .map((path) => join(root, path))
    .find((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  if (!link) return;
  const path = displayPath(link);
  throw new PlugportError('output-refused', `${path} is a link, so nothing is written.`, {
    path,
    hint: `Remove the link: ${GENERATED_FOLDER} is plugport's own folder.`,
  });
}

/** A failure in the work folder is one of the folder itself, which is the one that the user knows. */
function blamed(error: unknown, root: string, folder: string): unknown {
  const { code, syscall, path } = error as NodeJS.ErrnoException;
  // A copy names its source, which is to blame unless there is no room.
  const isOurs =
    syscall === 'write' || path?.startsWith(join(root, GENERATED_FOLDER)) || /^E(?:NOSPC|DQUOT|FBIG)$/.test(code ?? '');
  return isOurs ? Object.assign(error as Error, { syscall: 'write', path: folder, dest: undefined }) : error;
}
