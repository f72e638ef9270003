import { oncePer } from '../base/once.js';
import { digestOf } from '../base/tree/digest.js';
import type { Files } from '../base/tree/file.js';
import { memoryTree } from '../base/tree/tree.js';
import type { Adapter, Layout } from '../model/contract/adapter.js';
import type { Bundle, Loss } from '../model/contract/bundle.js';
import { Draft, type EmitContext } from '../model/contract/draft.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { Findings } from '../model/diagnostics/findings.js';
import type { LedgerEntry } from '../model/ledger.js';
import type { Plugin } from '../model/plugin.js';
import { adapterFor } from '../model/registry.js';
import type { LauncherChoice } from '../model/settings.js';
import { emitFields } from './fields.js';
import { emitFiles, layOverlay } from './files.js';
import { bundleLedger } from './inventory.js';
import { checkToolNames } from './limits.js';
import { withOverlaidParts } from './overlaid.js';
import { emitParts } from './parts/emit-parts.js';
import { emitServers } from './servers/servers.js';
import { emitServersOnly } from './servers-only.js';
import { emitSkills } from './skills.js';

const digestOfFiles = oncePer((files: Files) => digestOf(files));

export const pluginDigest = ({ files }: Pick<Plugin, 'files'>) => digestOfFiles(files);

/** With `confinedAt`, the bundle is for that folder alone, and still lacks the wrapper that its programs start through. */
export function emit(
  source: Plugin,
  adapter: Adapter,
  adapters: readonly Adapter[],
  launcher?: LauncherChoice,
  confinedAt?: string,
): Bundle {
  const owner = adapterFor(adapters, adapter.aliasOf) ?? adapter;
  const { plugin, diagnostics: faults } = withOverlaidParts(source, owner, adapters);
  const context: EmitContext = {
    plugin,
    adapter,
    owner,
    adapters,
    launcher: launcher ?? plugin.settings.launcher ?? 'auto',
    digest: () => pluginDigest(source),
  };

  const [preferred, ...others] = adapter.layouts;
  const first = draftLayout(context, preferred);
  let best = first;
  for (const layout of others) {
    if (best.losses.length === 0) break;
    const draft = draftLayout(context, layout);
    if (losesLess(draft, best)) best = draft;
  }
  const avoided = first.losses.filter((loss) => !best.losses.some((kept) => isSameLoss(kept, loss)));
  // Confinement has no say in the layout, on which the plugin's name and data folder depend.
  if (confinedAt) best = draftLayout({ ...context, confinedAt }, best.layout);
  if (best.layout !== preferred) best.ledger.unshift(explainChoice(best, first, avoided));

  const { layout, name, version, files, losses, carried, windowsGaps } = best;
  const diagnostics = [...faults, ...locatedWarnings(best)];
  const mode = layout.portable ? (best.patched ? 'patched' : 'native') : 'translated';
  return {
    target: adapter.id,
    layout: layout.id,
    mode,
    name,
    version,
    files,
    ledger: bundleLedger(best, source),
    losses,
    carried,
    avoided,
    windowsGaps,
    ...(confinedAt && { confined: best.confined }),
    diagnostics,
  };
}

function draftLayout(context: EmitContext, layout: Layout): Draft {
  return runSteps({ ...context, rehearse: () => runSteps(context, layout) }, layout);
}

function runSteps(context: EmitContext, layout: Layout): Draft {
  const draft = new Draft(context, layout);
  if (layout.traits.serversOnly) return emitServersOnly(draft);
  emitFiles(draft);
  emitSkills(draft);
  emitServers(draft);
  emitParts(draft);
  emitFields(draft);
  layout.write(draft);
  layOverlay(draft);
  checkToolNames(draft);
  return draft;
}

function locatedWarnings({ warnings, plugin, context }: Draft): Diagnostic[] {
  if (warnings.length === 0) return [];
  const findings = new Findings(memoryTree(plugin.files));
  for (const { code, place, message, hint } of warnings) {
    findings.report(code, place, message, { hint, target: context.adapter.id });
  }
  return findings.list();
}

function losesLess(a: Draft, b: Draft): boolean {
  const drops = ({ losses }: Draft) =>
    losses.filter(({ outcome, kind }) => outcome === 'dropped' && kind !== 'field').length;
  // A part that is something else in the client has lost more than one that only behaves differently.
  const standIns = ({ ledger }: Draft) => ledger.filter(({ kind, as }) => as && as.kind !== kind).length;
  // Leaving a skill out is no way to keep its restriction.
  const widenings = ({ losses }: Draft) =>
    losses.filter(({ widens, outcome, kind }) => widens || (outcome === 'dropped' && kind === 'skill')).length;
  const measures = [widenings, drops, standIns, ({ losses }: Draft) => losses.length];
  return (measures.map((measure) => measure(a) - measure(b)).find(Boolean) ?? 0) < 0;
}

function isSameLoss(a: Loss, b: Loss): boolean {
  return a.kind === b.kind && a.name === b.name && a.reason === b.reason;
}

function explainChoice(chosen: Draft, first: Draft, avoided: readonly Loss[]): LedgerEntry {
  const examples = avoided.slice(0, 3).map(({ kind, name, reason }) => `${kind} ${name}: ${reason}`);
  const movesData =
    first.traits.data && !chosen.traits.data && chosen.servers.some(({ transport }) => transport === 'stdio');
  const reason = [
    `The ${first.layout.id} layout would lose more.`,
    ...examples,
    ...(movesData ? ['A server has another data folder in this layout than in that one.'] : []),
  ].join(' ');
  return { kind: 'layout', name: chosen.layout.id, outcome: 'translated', reason };
}
