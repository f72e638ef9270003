import { posix } from 'node:path';
import type { Draft } from '../../model/contract/draft.js';
import { partKey } from '../../model/ledger.js';
import type { Part } from '../../model/plugin.js';
import { overlayFolder } from '../../model/settings.js';
import { MANIFEST_FILE } from '../../model/standard.js';
import type { NeutralPart } from '../../model/vocabulary.js';
import { placeOf } from '../../read/parts/read.js';
import { labelOf, lost, OMITTED, type PartAccount, waived } from './account.js';
import type { OwnParts } from './place-own-parts.js';

const SETTING = { command: 'commands', agent: 'agents', hook: 'hooks', rule: 'rules' } as const;

/** Picks the parts to translate for one client, and settles all the others. */
export function selectParts(draft: Draft, account: PartAccount, own: OwnParts): NeutralPart[] {
  const isForeign = ({ dialect }: Part | NeutralPart) => !draft.traits.parts?.dialects.includes(dialect);
  for (const source of account.sources.filter((part) => isForeign(part) && account.partsIn(part).length === 0)) {
    const reason = account.whyUnreadable(source) ?? `It is written for ${labelOf(draft, source.dialect)}.`;
    const isEmpty = source.kind === 'hook' && !account.whyUnreadable(source);
    account.settle(source, account.isOmitted(source) ? OMITTED : isEmpty ? waived('It holds no hook.') : lost(reason));
  }

  for (const part of account.parts) if (account.isOmitted(part)) account.settle(part, OMITTED);
  const loaded = new Set(own.loaded.map(placeKey));
  for (const part of account.parts) {
    if (loaded.has(placeKey(part))) account.settle(part, waived(`${draft.label} loads it under another name.`));
  }

  const open = (parts: Iterable<NeutralPart>) => [...parts].filter((part) => !account.isSettled(part));
  const mendable = open(own.unloaded.keys()).filter((part) => canMend(draft, part));
  const candidates = [...open(account.parts.filter(isForeign)), ...mendable];
  const refusals = new Map(Object.values(SETTING).map((setting) => [setting, whyNotTranslated(draft, own, setting)]));

  const wanted = candidates.filter(({ kind }) => !refusals.get(SETTING[kind]));
  const chosen = oneVersionOfEach(wanted);
  const standing = [...own.loaded, ...chosen];
  const chosenNames = new Set(chosen.map(partKey));

  for (const part of candidates.filter((each) => isForeign(each) && !chosenNames.has(partKey(each)))) {
    const refusal = refusals.get(SETTING[part.kind]);
    const standIn = standing.find((other) => doesSameJob(other, part));
    const isUnguarded = part.kind === 'hook' && part.canBlock && !standIn;
    const other = standIn ?? chosen.find(({ kind }) => kind === part.kind) ?? part;
    const reason =
      refusal ?? `The ${SETTING[part.kind]} written for ${labelOf(draft, other.dialect)} are used instead.`;
    account.settle(part, (refusal || standIn) && !isUnguarded ? waived(reason) : lost(reason));
  }
  for (const [part, refusal] of own.unloaded) {
    if (!chosenNames.has(partKey(part))) account.settle(part, { changes: [refusal] });
  }
  return chosen;
}

/** The same for each dialect's reading of one file, or of one handler in it. Each manifest has fields of its own. */
function placeKey(part: NeutralPart): string {
  return JSON.stringify([part.kind, placeOf(part), part.source.path === undefined && [part.dialect, part.name]]);
}

/** A file that is written for the client keeps its bytes, so a version that loads needs another path. */
function canMend(draft: Draft, part: NeutralPart): boolean {
  if (part.kind === 'hook') return false;
  const { command, agent, rule } = draft.traits.parts?.formats ?? {};
  const path = { command, agent, rule: rule?.files }[part.kind]?.file(part.name);
  return path === undefined || posix.basename(path) !== posix.basename(part.file);
}

type TranslateKey = (typeof SETTING)[keyof typeof SETTING];

function whyNotTranslated(draft: Draft, own: OwnParts, setting: TranslateKey): string | undefined {
  const { plugin, context, override, label } = draft;
  const choice = override.translate?.[setting];
  const how = `overrides.${context.owner.id}.translate.${setting}`;
  if (choice !== undefined) return choice ? undefined : `It is not translated, since ${how} is false.`;
  if (setting === 'commands' || setting === 'agents') return undefined;

  if (own.loaded.some(({ kind }) => SETTING[kind] === setting)) {
    return `${label} has ${setting} of its own. To add this one, set ${how}.`;
  }
  const hasManifest = context.owner.dialect?.manifests.some(
    (path) =>
      path !== MANIFEST_FILE &&
      [path, `${overlayFolder(context.owner.id)}/${path}`].some((file) => plugin.files.has(file)),
  );
  return hasManifest
    ? `The plugin has a manifest of its own for ${label}. To translate this one, set ${how}.`
    : undefined;
}

/**
 * Authors write the same thing in several dialects. Commands and agents are matched by name, and rules by when they
 * apply. Hooks work together, so all come from the dialect that has the most.
 */
function oneVersionOfEach(parts: readonly NeutralPart[]): NeutralPart[] {
  const usable = new Map<string, number>();
  for (const part of parts) {
    if (part.kind === 'hook') usable.set(part.dialect, (usable.get(part.dialect) ?? 0) + (part.event ? 1 : 0));
  }
  const [hookDialect] = [...usable].sort((a, b) => b[1] - a[1])[0] ?? [];

  const firstDialect = new Map<string, string>();
  const names = new Set<string>();
  return parts.filter((part) => {
    if (part.kind === 'hook') return part.dialect === hookDialect;
    if (part.kind === 'rule') {
      if (!firstDialect.has(part.scope)) firstDialect.set(part.scope, part.dialect);
      if (firstDialect.get(part.scope) !== part.dialect) return false;
    }
    return !names.has(partKey(part)) && names.add(partKey(part));
  });
}

function doesSameJob(standing: NeutralPart, part: NeutralPart): boolean {
  if (standing.kind === 'rule' && part.kind === 'rule') return standing.scope === part.scope;
  return standing.kind === 'hook' && part.kind === 'hook' && part.event !== undefined && standing.event === part.event;
}
