import { posix } from 'node:path';
import { groupBy } from '../../base/lists.js';
import { asObject, type Json, type JsonObject, unlessEmpty } from '../../base/text/json.js';
import { describeMend, isCutAtHash, mendFrontmatter } from '../../base/text/mend-frontmatter.js';
import { type PluginFile, textFile, textOf } from '../../base/tree/file.js';
import { translated } from '../../model/ledger.js';
import type { NativePart, PartKind } from '../../model/plugin.js';
import { overlayFolder } from '../../model/settings.js';
import { MANIFEST_FILE, SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import { partFields } from './client-entries.js';
import type { Conversion } from './conversion.js';
import { configurationText, mentionsIn, searchableText } from './mentions.js';
import type { View } from './views.js';

/** A part that one view's client loads. */
export interface ClaimedPart extends NativePart {
  view: View;
}

/** What each client loads, by its own rules. A file in another client's dialect is not its own for lying where it looks. */
export function claimParts(conversion: Conversion): ClaimedPart[] {
  const { views, source } = conversion.context;
  const claims = views.flatMap((view) => {
    if (view.shadowed || !view.adapter.dialect) return [];
    const fields = checkedPointers(conversion, view);
    const byConvention = view.generated ? new Map() : source;
    const found = view.adapter.dialect
      .parts(byConvention, fields, source)
      .map((part): ClaimedPart => ({ ...part, view }));
    return view.borrowedFrom ? stillLoadable(conversion, view, found) : found;
  });

  const byPath = groupBy(claims, ({ path }) => path);
  return claims.filter(({ path, field, view }) => {
    const rivals = path === undefined ? [] : (byPath.get(path) ?? []);
    if (rivals.length < 2 || field) return true;
    const text = searchableText(source.get(path as string) as PluginFile);
    const { adapter } = (rivals.find((rival) => rival.view.format.marks?.test(text)) ?? (rivals[0] as ClaimedPart))
      .view;
    return adapter === view.adapter || view.format.understands?.includes(adapter.id);
  });
}

/** Of another client's parts, a borrower keeps those that it can also load from a portable package. */
function stillLoadable(conversion: Conversion, view: View, claims: readonly ClaimedPart[]): ClaimedPart[] {
  const { id, dialect } = view.adapter;
  const kept = claims.filter((claim) =>
    dialect?.namespace?.pathOf({ ...claim, dialect: id, file: claim.path ?? MANIFEST_FILE }),
  );
  for (const field of Object.keys(partFields(conversion.context.adapters)))
    if (!kept.some((claim) => claim.field === field)) conversion.take(view, field);
  return kept;
}

/** The view's fields without the paths that lead nowhere. An empty declaration still turns the defaults off. */
function checkedPointers(conversion: Conversion, view: View): JsonObject {
  const fields = { ...view.fields };
  for (const field of Object.keys(partFields(conversion.context.adapters))) {
    const value = conversion.take(view, field);
    if (value === undefined) continue;
    const isUsable = (item: Json) =>
      typeof item === 'string' ? conversion.declaredPath(view, field, item) !== undefined : unlessEmpty(asObject(item));
    const usable = [value].flat().filter(isUsable);
    fields[field] = usable.length > 0 && !Array.isArray(value) ? value : usable;
    if (usable.length > 0) conversion.leave(view, field, fields[field] as Json);
  }
  return fields;
}

/** Moves each part to its client's folder, or lists it as that client's own where it has to stay. */
export function placeParts(conversion: Conversion, claims: readonly ClaimedPart[]): void {
  const { purpose, views } = conversion.context;
  const byPath = groupBy(claims, ({ path }) => path);
  const named = purpose === 'package' ? namedByOtherFiles(conversion, claims) : undefined;

  for (const claim of claims) {
    const { view, kind, name, path } = claim;
    const { label } = view.adapter;
    const record = (reason: string) => conversion.record(kind, name, [translated(`${reason} It is not portable.`)]);
    if (path === undefined) {
      record(`The plugport settings keep it for ${label}.`);
      continue;
    }
    const isShared = (byPath.get(path) ?? []).length > 1;
    const mustStay =
      !named ||
      isShared ||
      named.has(path) ||
      view.format.pointers?.[kind] ||
      !conversion.files.has(path) ||
      path.startsWith(`${SKILLS_FOLDER}/`);
    if (mustStay) {
      const override = conversion.override(view);
      // In place, the manifest that stays says whose it is.
      if (purpose !== 'in-place' || !view.file || view.file === MANIFEST_FILE) {
        override.own ??= [];
        override.own.push(path);
      }
      record(`It stays at ${path}, for ${label}.`);
    } else {
      const destination = homeOf(claim, path);
      conversion.move(path, destination);
      record(`It is kept for ${label} at ${destination}.`);
    }
  }

  for (const view of views.filter(({ shadowed }) => !shadowed)) {
    const ownClaims = claims.filter((claim) => claim.view === view);
    addPointers(conversion, view, ownClaims);
    if (purpose !== 'in-place' && !view.generated) keepNeighbours(conversion, view, byPath);

    respectOwnManifest(conversion, view, claims);
  }
}

function namedByOtherFiles(conversion: Conversion, claims: readonly ClaimedPart[]): Set<string> {
  const paths = new Set(claims.flatMap(({ path }) => path ?? []));
  const named = new Set<string>();
  if (paths.size === 0) return named;
  const folders = new Set([...paths].map((path) => posix.dirname(path)));
  const texts = [...conversion.files].map(([path, file]) => [path, searchableText(file)] as const);
  for (const [path, text] of [[MANIFEST_FILE, configurationText(conversion)] as const, ...texts]) {
    for (const mention of mentionsIn(text, path, (target) => paths.has(target) || folders.has(target))) {
      if (paths.has(mention.target) && mention.target !== path) named.add(mention.target);
      // A folder counts only after a placeholder: prose is full of `agents/`.
      if (!folders.has(mention.target) || !mention.path.startsWith('/')) continue;
      for (const inside of paths) if (inside.startsWith(`${mention.target}/`)) named.add(inside);
    }
  }
  return named;
}

/** The client's published namespace where it reads the part from there at its old path; otherwise its overlay. */
function homeOf(claim: ClaimedPart, path: string): string {
  const { id, dialect } = claim.view.adapter;
  const overlaid = `${overlayFolder(id)}/${path}`;
  const published = dialect?.namespace?.pathOf({ ...claim, dialect: id, file: overlaid });
  return published === `${dialect?.namespace?.name}/${path}` ? published : overlaid;
}

/** What a client found by convention in its own layout, it must be pointed at in a portable package. */
function addPointers(conversion: Conversion, view: View, claims: readonly ClaimedPart[]): void {
  for (const [kind, field] of Object.entries(view.format.pointers ?? {})) {
    const paths = claims.flatMap((claim) =>
      claim.kind === kind && claim.path && !claim.field ? [`./${claim.path}`] : [],
    );
    if (paths.length > 0) conversion.leave(view, field, paths.length === 1 ? (paths[0] as string) : paths);
  }
}

/** A file beside the declared parts, which the client did not load, still ships with them. */
function keepNeighbours(conversion: Conversion, view: View, claimed: ReadonlyMap<string | undefined, unknown>): void {
  const { dialect, layouts } = view.adapter;
  const actsOn = layouts.find(({ portable }) => !portable)?.traits.actsOn;
  const isManifest = (path: string) =>
    conversion.context.clients.some(({ format }) => format.precedence.includes(path));
  const unclaimed = new Map(
    [...conversion.files].filter(([path]) => actsOn?.test(path) && !claimed.has(path) && !isManifest(path)),
  );
  const wouldLoad = new Set(dialect?.parts(unclaimed, conversion.untaken(view), new Map()).map(({ path }) => path));
  const inert = [...unclaimed.keys()].filter(
    (path) => path.includes('/') && !path.startsWith('.') && !wouldLoad.has(path),
  );
  if (inert.length > 0) conversion.override(view).own = [...(conversion.override(view).own ?? []), ...inert];
}

/**
 * An author who wrote a client's manifest chose its hooks and rules, and its commands and agents where it has any.
 * In place, no client gains a part unasked.
 */
function respectOwnManifest(conversion: Conversion, view: View, claims: readonly ClaimedPart[]): void {
  const { purpose } = conversion.context;
  if (!(view.file ?? view.borrowedFrom) || view.managed) return;
  // What a borrower can no longer load is still worth translating for its bundles.
  if (view.borrowedFrom && view.format.pointers) return;
  const ownClaims = claims.filter((claim) => claim.view === view);
  const others = claims.filter((claim) => claim.view !== view && !ownClaims.some(({ path }) => path === claim.path));
  // Such a command only calls the skill, for a client that cannot.
  const repeatsSkill = ({ kind, name }: ClaimedPart) =>
    kind === 'command' && conversion.files.has(`${SKILLS_FOLDER}/${name}/${SKILL_FILE}`);
  const isChosen = (kind: PartKind) =>
    purpose === 'in-place' ||
    kind === 'hook' ||
    kind === 'rule' ||
    ownClaims.some((claim) => claim.kind === kind) ||
    others.filter((claim) => claim.kind === kind).every(repeatsSkill);
  const kinds: PartKind[] = ['command', 'agent', 'hook', 'rule'];
  const offered = kinds.filter((kind) => others.some((claim) => claim.kind === kind) && isChosen(kind));
  if (offered.length === 0) return;
  const override = conversion.override(view);
  override.translate = { ...Object.fromEntries(offered.map((kind) => [`${kind}s`, false])), ...override.translate };
}

/** Names a folder where all its files are one client's own, so that a file added to it later is too. */
export function shortenOwnLists({ settings, files }: Conversion): void {
  const topOf = (path: string) => path.slice(0, path.indexOf('/') + 1);
  for (const override of Object.values(settings.overrides ?? {})) {
    if (!override.own) continue;
    const paths = new Set(override.own);
    const mixed = new Set([...files.keys()].filter((path) => !paths.has(path)).map(topOf));
    const shorten = (path: string) =>
      topOf(path) === '' || mixed.has(topOf(path)) || path.endsWith('.json') ? path : topOf(path);
    override.own = [...new Set([...paths].map(shorten))];
  }
}

/** Quotes the description of each command, agent or rule that YAML would cut short at a `#`. */
export function mendParts(conversion: Conversion, claims: readonly ClaimedPart[]): void {
  // A plugin that is only read keeps its text, so that its author is told.
  if (conversion.context.purpose === 'reading') return;
  for (const path of new Set(claims.flatMap((claim) => claim.path ?? []))) {
    const file = conversion.files.get(path);
    const text = textOf(file) ?? '';
    const mended = isCutAtHash(text) && mendFrontmatter(text, ['description']);
    if (!mended || 'cause' in mended) continue;
    conversion.files.set(path, textFile(mended.text, file?.executable));
    const changes = mended.mends.map((mend) => translated(describeMend(mend)));
    conversion.record('file', path, changes);
  }
}
