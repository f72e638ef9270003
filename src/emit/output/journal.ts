import { chmodSync, constants, copyFileSync, existsSync, lstatSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { displayPath } from '../../base/text/display-path.js';
import { asObject, asString } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { sha256 } from '../../base/tree/digest.js';
import { DiskFile, pathWithin } from '../../base/tree/disk.js';
import { jsonFile } from '../../base/tree/file.js';
import { renamePatiently } from '../../base/tree/rename.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { JOURNAL_FILE, STAGING_FOLDER } from '../../read/work-folder.js';
import { isFile, makeFolder, realPathOf, removeEmptyFolders, writeFiles } from './files.js';

/** One file that is removed, or written from the staged file with the step's index. */
export interface Step {
  path: string;
  /** Of the new file. None for a removal. */
  sha256?: string;
  /** No file was there before. */
  isNew: boolean;
}

const journalIn = (root: string) => join(root, JOURNAL_FILE);
const displacedFile = (root: string, index: number) => join(root, STAGING_FOLDER, `old-${index}`);

export const stagedName = (index: number) => `new-${index}`;

/** Takes the steps. Until the last is done, a journal lets `undo` take them back, in this run or in the next. */
export function takeSteps(root: string, steps: readonly Step[]): void {
  const staging = join(root, STAGING_FOLDER);
  writeFiles(staging, [['new-journal', jsonFile({ formatVersion: 1, steps })]]);
  renamePatiently(join(staging, 'new-journal'), journalIn(root));
  for (const [index, step] of steps.entries()) {
    const [file, fresh] = [join(root, step.path), join(staging, stagedName(index))];
    if (step.sha256 === undefined) {
      renamePatiently(file, displacedFile(root, index));
      removeEmptyFolders(dirname(file), root);
      continue;
    }
    makeFolder(dirname(file));
    const old = lstatSync(file, { throwIfNoEntry: false });
    if (old?.isFile()) {
      // Copied rather than moved, so that the file is never missing.
      copyFileSync(file, displacedFile(root, index), constants.COPYFILE_FICLONE);
      if ((old.mode & 0o100) === (statSync(fresh).mode & 0o100)) chmodSync(fresh, old.mode);
    }
    renamePatiently(fresh, file);
  }
  rmSync(journalIn(root));
}

/** Takes back the steps of a change that did not finish, and clears the staging folder. It can be repeated. */
export function undo(root: string): void {
  const steps = existsSync(journalIn(root)) ? readSteps(root) : [];
  for (const [index, step] of [...steps.entries()].reverse()) {
    const [file, old] = [join(root, step.path), displacedFile(root, index)];
    // A repository can hold a journal like any other file, so its paths are not trusted.
    if (!mayChange(root, step.path)) throw damaged(root);
    // What the user has written since the kill stays.
    const isAsLeft =
      step.sha256 === undefined ? !existsSync(file) : isFile(file) && sha256(new DiskFile(file)) === step.sha256;
    if (!isAsLeft || existsSync(join(root, STAGING_FOLDER, stagedName(index)))) continue;
    if (existsSync(old)) {
      makeFolder(dirname(file));
      renamePatiently(old, file);
    } else if (step.isNew) {
      rmSync(file, { force: true });
      removeEmptyFolders(dirname(file), root);
    }
  }
  rmSync(journalIn(root), { force: true });
  rmSync(join(root, STAGING_FOLDER), { recursive: true, force: true, maxRetries: 3 });
}

/** Whether a path stays in the folder, whatever links it passes, and out of git's own files. */
export function mayChange(root: string, path: string): boolean {
  const file = join(root, path);
  const inside = pathWithin(root, join(realPathOf(dirname(file)), basename(file)));
  return Boolean(inside) && !/(?:^|\/)\.git(?:\/|$)/i.test(inside ?? '');
}

function readSteps(root: string): Step[] {
  const parsed = parseJson(readFileSync(journalIn(root), 'utf8'));
  const { formatVersion, steps } = asObject('value' in parsed && parsed.value);
  if (formatVersion !== 1 || !Array.isArray(steps)) throw damaged(root);
  return steps
    .map(asObject)
    .map((step) => ({ path: String(step.path), sha256: asString(step.sha256), isNew: step.isNew === true }));
}

function damaged(root: string): PlugportError {
  const path = displayPath(join(root, STAGING_FOLDER));
  return new PlugportError('output-refused', `${path} is left from a run that was cut short, and cannot be undone.`, {
    path,
    hint: 'Its old-* files are those that the run replaced. Take what you need, and delete the folder.',
  });
}
