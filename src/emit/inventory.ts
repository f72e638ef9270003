import { groupBy } from '../base/lists.js';
import { asObject } from '../base/text/json.js';
import { parseJson } from '../base/text/parse-json.js';
import { filesUnder, textOf } from '../base/tree/file.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Draft } from '../model/contract/draft.js';
import {
  balanced,
  cosmeticLoss,
  dropped,
  isPart,
  type LedgerEntry,
  ledgerEntry,
  type PartId,
  partKey,
} from '../model/ledger.js';
import type { Part, Plugin } from '../model/plugin.js';
import { overlayFolder } from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE, SKILL_FILE, SKILLS_FOLDER } from '../model/standard.js';
import type { Converted } from '../read/legacy/convert.js';
import { languageLists } from '../read/parts/language-servers.js';
import { allParts, neutralParts } from '../read/parts/read.js';

/** Marks a part that no step of a build has accounted for, which is a fault in plugport. */
export const UNACCOUNTED = 'plugport cannot say what became of it, so it counts as lost. Please report this.';

/** Every part and input that a plugin has loaded. */
function inventory(plugin: Plugin, adapters: readonly Adapter[]): PartId[] {
  const ownServers = Object.values(plugin.settings.overrides ?? {}).flatMap(({ servers = {} }) =>
    Object.entries(servers).flatMap(([name, { entry }]) => (entry ? [{ name }] : [])),
  );
  const all = (kind: PartId['kind'], items: readonly { name: string }[]) => items.map(({ name }) => ({ kind, name }));
  return [
    ...all('skill', plugin.skills),
    ...all('server', [...plugin.servers, ...ownServers]),
    ...all('input', plugin.inputs),
    ...partsBySource(plugin, adapters).flatMap(([, parts]) => parts),
  ];
}

/** What each file or field holds. One that holds nothing readable stands for itself. */
export function partsBySource(plugin: Plugin, adapters: readonly Adapter[]): [Part, HeldPart[]][] {
  if (plugin.parts.length === 0) return [];
  const languageServers = languageLists(plugin, adapters).flatMap(({ entries }) => entries);
  const read = groupBy([...allParts(neutralParts(plugin, adapters)), ...languageServers], ({ source }) => source);
  return plugin.parts.map((source) => [source, read.get(source) ?? [source]]);
}

type HeldPart = Pick<Part, 'kind' | 'name' | 'dialect'>;

const overlayCache = new WeakMap<Plugin, LedgerEntry[]>();

/** The skills and servers of each target's overlay, as the other targets account for them. */
function overlaidForOthers(source: Plugin, adapters: readonly Adapter[]): LedgerEntry[] {
  const entries =
    overlayCache.get(source) ??
    adapters.flatMap(({ id, label }) => {
      const overlay = filesUnder(source.files, overlayFolder(id));
      const skills = [...overlay.keys()]
        .map((path) => path.split('/'))
        .flatMap(([top, name = '', file]) => (top === SKILLS_FOLDER && file === SKILL_FILE ? [name] : []));
      const parsed = parseJson(textOf(overlay.get(SERVERS_FILE)) ?? '{}');
      const servers = Object.keys(asObject(asObject('value' in parsed ? parsed.value : {}).mcpServers));
      const reason = `Only the overlay for ${label} has it.`;
      return [
        ...skills.map((name) => cosmeticLoss('skill', name, reason)),
        ...servers.map((name) => cosmeticLoss('server', name, reason)),
      ];
    });
  overlayCache.set(source, entries);
  return entries;
}

const stored = ({ kind, name, reason }: LedgerEntry): LedgerEntry => ({ kind, name, outcome: 'kept', reason });

/** A bundle's ledger, with each part and input of `source` exactly once, whatever the steps have recorded. */
export function bundleLedger({ ledger, plugin, context, layout }: Draft, source: Plugin): LedgerEntry[] {
  const { adapters, owner } = context;
  const replaced = `The overlay in ${overlayFolder(owner.id)} replaces the file that has it.`;
  return balanced(ledger, [
    ...plugin.losses,
    ...inventory(plugin, adapters).map(({ kind, name }) => ledgerEntry(kind, name, [dropped(UNACCOUNTED)])),
    ...(plugin === source ? [] : inventory(source, adapters)).map(({ kind, name }) =>
      cosmeticLoss(kind, name, replaced),
    ),
    ...overlaidForOthers(source, adapters).map((entry) => (layout.whole ? stored(entry) : entry)),
  ]);
}

/**
 * Likewise for a conversion, which gave `plugin`. It records a part by its file, once for each client that claims it;
 * here each part has the name that it has in a bundle's ledger.
 */
export function conversionLedger(
  { ledger, claims }: Pick<Converted, 'ledger' | 'claims'>,
  plugin: Plugin,
  adapters: readonly Adapter[],
): LedgerEntry[] {
  // In place, only the manifests that stay say whose the parts are.
  const known = new Set(plugin.parts.map((part) => `${part.dialect} ${partKey(part)}`));
  const staying = claims
    .map(({ view, ...part }): Part => ({ ...part, dialect: view.adapter.id, file: part.path ?? MANIFEST_FILE }))
    .filter((part) => !known.has(`${part.dialect} ${partKey(part)}`));
  const whole = staying.length > 0 ? { ...plugin, parts: [...plugin.parts, ...staying] } : plugin;

  const held = groupBy(partsBySource(whole, adapters), ([source]) => partKey(source));
  const byPart = ledger.flatMap((entry) => {
    const parts = isPart(entry) && held.get(partKey(entry))?.flatMap(([, each]) => each);
    return parts ? parts.map(({ kind, name }) => ({ ...entry, kind, name })) : [entry];
  });
  return balanced(byPart, [
    ...plugin.losses.filter(isPart),
    ...inventory(whole, adapters).map(({ kind, name }) => ledgerEntry(kind, name)),
    ...overlaidForOthers(plugin, adapters).map(stored),
  ]);
}
