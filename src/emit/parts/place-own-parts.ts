import { isObject, isSameJson, type Json, type JsonObject, type JsonPath, unlessEmpty } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { pathAndParents, textOf } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, degraded, dropped, partKey, translated } from '../../model/ledger.js';
import type { Part } from '../../model/plugin.js';
import { MANIFEST_FILE } from '../../model/standard.js';
import type { NeutralPart } from '../../model/vocabulary.js';
import { THROUGH_WRAPPER } from '../confined.js';
import { adapterOf, formatsOf, lost, OMITTED, type PartAccount } from './account.js';
import { confineOwnHooks } from './confine-hooks.js';
import { emitLanguageServers } from './language-servers/emit.js';
import { mendOwnFile } from './mend-own-files.js';
import { type Fitted, fitOwnHooks } from './quote-own-hooks.js';

/** What a client has in its own dialect. */
export interface OwnParts {
  loaded: NeutralPart[];
  /** Those that it would not load from this layout, each with why. A translation may still stand in. */
  unloaded: Map<NeutralPart, Change>;
}

/** Puts each part that is written for this client where the client looks, unchanged unless it needs mending. */
export function placeOwnParts(draft: Draft, account: PartAccount): OwnParts {
  const { traits } = draft;
  emitLanguageServers(draft);
  const own: OwnParts = { loaded: [], unloaded: new Map() };
  const withdrawn: Part[] = [];
  const listed = new Set<string>();

  for (const source of account.sources.filter(({ dialect }) => traits.parts?.dialects.includes(dialect))) {
    const parts = account.partsIn(source);
    const omitted = parts.filter((part) => account.isOmitted(part));
    for (const part of omitted) account.settle(part, OMITTED);
    if (parts.length > 0 ? omitted.length === parts.length : account.isOmitted(source)) {
      if (parts.length === 0) account.settle(source, OMITTED);
      withdrawn.push(source);
      continue;
    }

    const unreadable = account.whyUnreadable(source);
    if (unreadable && parts.length === 0 && source.kind !== 'hook') {
      // A lenient client would load it all the same, without the limits that it sets.
      account.settle(source, lost(unreadable));
      withdrawn.push(source);
      continue;
    }

    const { changes, placedAt } = place(draft, source);
    if (placedAt) changes.push(...mendOwnFile(draft, source, placedAt, parts));
    const ownFiles = placedAt ? [placedAt] : [MANIFEST_FILE, ...(draft.context.owner.dialect?.manifests ?? [])];
    if (parts.length === 0) account.settle(source, unreadable ? lost(unreadable) : { changes });
    const fit = fitOwnHooks(draft, source, placedAt, parts);
    if (omitted.length > 0) cutOut(draft, source, placedAt, omitted);
    const confine = confiner(draft, source, placedAt);
    for (const part of parts.filter((each) => !omitted.includes(each))) {
      const fitted = confine(fit(part));
      const all = [...changes, ...fitted.changes, traits.parts?.formats?.limit?.(part) ?? []].flat();
      const refusal = all.find(({ outcome }) => outcome === 'dropped');
      if (refusal) own.unloaded.set(part, refusal);
      else {
        const as = { kind: part.kind, name: part.ownName ?? part.name };
        if (listed.has(partKey(as))) all.push(degraded(`Another ${part.kind} has its name, so one hides the other.`));
        listed.add(partKey(as));
        own.loaded.push(part);
        account.settle(fitted.part, { changes: all, as, ownFiles });
      }
    }
  }
  for (const source of withdrawn) withdraw(draft, source);
  return own;
}

/** Under confinement, rewrites a placed hook document. The result tells how each part of it then stands. */
function confiner(draft: Draft, source: Part, placedAt: string | undefined): (fitted: Fitted) => Fitted {
  const isLoaded =
    source.kind === 'hook' && draft.parts.some((part) => part.kind === 'hook' && part.file === source.file);
  const format = draft.context.confinedAt && isLoaded ? formatsOf(draft, source.dialect)?.hook : undefined;
  const commandFor = format && confineOwnHooks(draft, source, placedAt, format);
  return ({ part, changes }) => {
    const command = part.kind === 'hook' && commandFor?.(part);
    if (!command) return { part, changes };
    draft.patched = true;
    return { part: { ...part, command, args: undefined }, changes: [...changes, THROUGH_WRAPPER] };
  };
}

function pathInBundle(draft: Draft, part: Part): string | undefined {
  if (!draft.layout.portable) return part.path ?? part.file;
  return adapterOf(draft, part.dialect).dialect?.namespace?.pathOf(part);
}

const holdsInline = (value: Json | undefined) => [value].flat().some((item) => isObject(item) && unlessEmpty(item));

function place(draft: Draft, part: Part): { changes: Change[]; placedAt?: string } {
  const { plugin, layout, traits } = draft;
  const placedAt = pathInBundle(draft, part);
  const isTaken =
    part.path !== undefined && draft.parts.some((other) => other.placedAt === placedAt && other.file !== part.file);
  if (placedAt === undefined || isTaken || !traits.parts?.kinds.includes(part.kind)) {
    return { changes: [dropped(`${draft.label} does not load it from the ${layout.id} layout.`)] };
  }
  const isRefused =
    part.path === undefined && !['hook', 'rule'].includes(part.kind) && !holdsInline(draft.fields[part.field ?? '']);
  if (isRefused) return { changes: [dropped(`${draft.label} takes nothing of its ${quote(part.field ?? '')}.`)] };
  const file = plugin.files.get(part.file);
  draft.parts.push({ ...part, placedAt: part.path === undefined ? undefined : placedAt });
  if (part.path === undefined || !file) return { changes: [] };

  draft.files.set(placedAt, file);
  if (!layout.portable || placedAt === part.file) return { changes: [], placedAt };
  draft.patched = true;
  return { changes: [translated(`It is placed at ${placedAt}.`)], placedAt };
}

/** Takes an omitted part out of the bundle, and out of the manifest, where a dangling path can be fatal. */
function withdraw(draft: Draft, source: Part): void {
  const { fields, files, parts } = draft;
  const { field, path } = source;
  if (path !== undefined) files.delete(pathInBundle(draft, source) ?? path);
  draft.patched = true;
  if (field === undefined) return;
  const stays = (item: Json | undefined) => {
    if (typeof item !== 'string') return path !== undefined;
    const declared = insidePath(item) ?? item;
    return parts.some((part) => part.field === field && [...pathAndParents(part.path ?? ''), ''].includes(declared));
  };
  const value = fields[field];
  fields[field] = Array.isArray(value) ? unlessEmpty(value.filter(stays)) : stays(value) ? value : undefined;
}

/** Rewrites a hook file, or a manifest's field, without the omitted ones among the parts that it holds. */
function cutOut(
  draft: Draft,
  { path, field = '' }: Part,
  placedAt: string | undefined,
  omitted: readonly NeutralPart[],
): void {
  if (path !== undefined && placedAt === undefined) return;
  const whole = placedAt ? JSON.parse(textOf(draft.files.get(placedAt)) ?? '') : structuredClone(draft.fields[field]);
  const documents = [whole].flat().filter(isObject);
  const isOmitted = ({ event, matcher, command }: JsonObject) =>
    omitted.some(
      (part) =>
        part.kind === 'hook' && isSameJson([part.nativeEvent, part.matcher, part.command], [event, matcher, command]),
    );
  // From the end, so that the indexes of the others hold.
  for (const part of omitted.toReversed()) {
    for (const document of documents) removeAt(document, part.kind === 'hook' ? part.at : [part.name]);
  }
  if (placedAt) draft.putJson(placedAt, whole);
  // In a list of handlers, each is a document of its own.
  else draft.fields[field] = Array.isArray(whole) ? whole.filter((item) => !isOmitted(item)) : whole;
  draft.patched = true;
}

/** Removes a value, and each list or matcher group that this leaves empty. Tells whether `parent` is now one. */
function removeAt(parent: Json | undefined, [step, ...rest]: JsonPath): boolean {
  if (Array.isArray(parent) && typeof step === 'number') {
    if (rest.length === 0 || removeAt(parent[step], rest)) parent.splice(step, 1);
    return parent.length === 0;
  }
  if (!isObject(parent) || typeof step !== 'string') return false;
  const isEmptied = rest.length === 0 || removeAt(parent[step], rest);
  if (isEmptied) delete parent[step];
  return isEmptied && typeof rest[0] === 'number' && step === 'hooks';
}
