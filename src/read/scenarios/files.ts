import { DiskTree } from '../../base/tree/disk.js';
import type { PluginFile } from '../../base/tree/file.js';
import { childPath, type LeftOutReason, REFUSALS } from '../../base/tree/tree.js';
import { LEFT_OUT } from '../../model/plugin.js';
import { SCENARIO_FOLDER } from '../../model/scenario.js';
import type { LoadedPlugin } from '../load.js';
import { reasonLeftOut } from '../portable.js';

const ENDING = /\.ya?ml$/i;
/** A fault quotes its line, so a link must not lead to a file that is left out for being private. */
const NOT_PRIVATE: readonly LeftOutReason[] = ['scenario', 'unlisted', 'excluded'];

/** A plugin's scenario files. They are read from the disk, since no reader's tree has the contents of what does not ship. */
export function scenarioFiles({ root, plugin, findings }: LoadedPlugin): Map<string, PluginFile> {
  const files = new Map<string, PluginFile>();
  if (!plugin) return files;
  const tree = new DiskTree(root);
  const refuse = (file: string, cause: string) =>
    findings.report('scenario-invalid', { file }, `${file} ${cause}.`, { hint: 'Put a plain file in its place.' });
  const passOver = (file: string) =>
    findings.report('scenario-misplaced', { file }, `${file} is not read as a scenario file.`);

  const folder = tree.entry(SCENARIO_FOLDER);
  if (folder.kind === 'refused' && folder.refusal !== 'unfetched') refuse(SCENARIO_FOLDER, REFUSALS[folder.refusal]);
  for (const stray of ['', '.yaml', '.yml'].map((ending) => SCENARIO_FOLDER + ending))
    if (tree.entry(stray).kind === 'file') passOver(stray);

  // Editors and file managers leave hidden files beside the real ones.
  for (const name of tree.list(SCENARIO_FOLDER).filter((each) => !each.startsWith('.'))) {
    const path = childPath(SCENARIO_FOLDER, name);
    const entry = tree.entry(path);
    if (entry.kind === 'folder') {
      for (const below of tree.list(path).filter((each) => ENDING.test(each))) passOver(childPath(path, below));
    } else if (!ENDING.test(name)) {
      if (/\.(?:json|ya?ml\.txt)$/i.test(name)) passOver(path);
    } else if (entry.kind === 'refused') refuse(path, REFUSALS[entry.refusal]);
    else if (entry.kind === 'file') {
      const reason = entry.realPath === path ? undefined : reasonLeftOut(plugin, entry.realPath);
      if (reason && !NOT_PRIVATE.includes(reason))
        refuse(path, `is a link to ${entry.realPath}, which is not read: ${LEFT_OUT[reason]}`);
      else files.set(path, entry.file);
    }
  }
  return files;
}
