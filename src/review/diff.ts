import { groupBy } from '../base/lists.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Plugin } from '../model/plugin.js';
import { MANIFEST_FILE } from '../model/standard.js';
import { fieldChanges, fileChanges, type Side } from './diff/files.js';
import type { PluginDiff } from './diff/model.js';
import { partChanges } from './diff/parts.js';
import { reachChanges } from './diff/reach.js';
import { contentChange } from './diff/text.js';
import { bumped, bumpFor, versionFaults } from './diff/version.js';
import { capabilityPlan } from './plan.js';

/** What changes between two versions of a plugin, and whether that widens what it can do. One of them may be missing. */
export function diffPlugins(
  oldPlugin: Plugin | undefined,
  newPlugin: Plugin | undefined,
  adapters: readonly Adapter[],
): PluginDiff {
  const [old, next] = [oldPlugin, newPlugin].map(
    (plugin) => plugin && { plugin, plan: capabilityPlan(plugin, adapters) },
  );
  const fileOf = (side: Side | undefined, path: string | undefined) =>
    path === undefined ? undefined : side?.plugin.files.get(path);
  const parts = partChanges(old?.plan, next?.plan, (before, after) =>
    after === MANIFEST_FILE ? undefined : contentChange(fileOf(old, before), fileOf(next, after)),
  );
  const told = [...parts, ...reachChanges(old, next), ...(old && next ? fieldChanges(old.plugin, next.plugin) : [])];
  const changes = [...told, ...fileChanges(old, next, told)];

  const [from, to] = [old, next].map((side) => side && { version: side.plan.version, digest: side.plan.digest });
  const bump = from?.digest === to?.digest ? 'none' : bumpFor(changes);
  return {
    name: (next ?? old)?.plan.name ?? '',
    old: from,
    new: to,
    changes,
    widens: changes.some(({ widens }) => widens),
    bump,
    recommendedVersion: to && bumped(from?.version, bump),
    findings: newFindings(old?.plan.findings ?? [], next?.plan.findings ?? []),
    diagnostics: from && to ? versionFaults(from, to, bump) : [],
  };
}

/** Lines move, so a finding is known by its file and text. */
function newFindings(old: readonly Diagnostic[], next: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ file, message }: Diagnostic) => `${file} ${message}`;
  const known = groupBy(old, keyOf);
  return next.filter((finding) => !known.get(keyOf(finding))?.pop());
}
