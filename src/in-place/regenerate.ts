import { isSameJson } from '../base/text/json.js';
import { looseValue } from '../base/text/parse-json.js';
import { textOf } from '../base/tree/file.js';
import { childPath, fileAt } from '../base/tree/tree.js';
import type { Findings } from '../model/diagnostics/findings.js';
import { RECORD_FILE } from '../read/record.js';
import { Authorship, judgeValues } from './authorship.js';
import type { RootCatalogs } from './catalogs.js';
import { type PendingFileChange, pendingChanges, type Wanted } from './changes.js';
import { jsonObjectIn } from './edit-json.js';
import { type Plan, recordFile } from './plan.js';
import type { PluginFolder } from './shared-folder.js';

/** One plugin of a source, and what a build in place has planned for it. */
export interface PlannedSite {
  /** From the source's root. */
  folder: string;
  findings: Findings;
  site: PluginFolder;
  plan: Plan;
}

/** Joins the plugins' files, their records and the catalogs, and says of each change whose work it replaces. */
export function regenerate(
  planned: readonly PlannedSite[],
  catalogs: RootCatalogs,
  catalogFiles: Wanted,
): { wanted: Wanted; pending: PendingFileChange[] } {
  const wanted: Wanted = new Map();
  const ownerOf = new Map<string, Authorship>();
  const owners = planned.map(({ folder, site, plan }) => {
    const names = plan.placements.map((placement) => catalogs.nameOf({ plugin: site.plugin, folder, placement }));
    const owner = new Authorship(site, plan.record, folder, new Set(names));
    const files: Wanted = new Map([...plan.wanted].map(([path, file]) => [childPath(folder, path), file]));
    const digests = owner.digests(new Map([...files, ...catalogFiles]));
    files.set(childPath(folder, RECORD_FILE), recordFile({ ...plan.record, digests }));
    for (const [path, file] of files) {
      wanted.set(path, file);
      ownerOf.set(path, owner);
    }
    return owner;
  });
  for (const [path, file] of catalogFiles) wanted.set(path, file);
  const pending = pendingChanges(catalogs.tree, wanted).map((change) => ({
    ...change,
    ...(ownerOf.get(change.path)?.judge(change) ?? judgeValues(change, owners)),
  }));
  return { wanted, pending };
}

/** Digests are no output, so a record that lacks them, as those of the first release do, is not stale. */
export function changesOnlyDigests({ path, before, after }: PendingFileChange): boolean {
  const [old, now] = [before, after].map((file) => ({ ...jsonObjectIn(file), digests: null }));
  return `/${path}`.endsWith(`/${RECORD_FILE}`) && isSameJson(old, now);
}

/** Reading passes over the lists that a build manages, yet their other keys are the author's. */
export function checkServerLists({ disk, record }: PluginFolder, findings: Findings): void {
  for (const file of Object.keys(record.serverLists)) {
    const list = fileAt(disk, file);
    if (!list || looseValue(textOf(list) ?? '') !== undefined) continue;
    findings.report('json-syntax', { file }, `${file} is not valid JSON, and a build in place would overwrite it.`, {
      hint: 'Correct it, or delete it to have it generated again.',
    });
  }
}
