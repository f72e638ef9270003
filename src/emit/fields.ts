import type { Json, JsonObject } from '../base/text/json.js';
import { quote } from '../base/text/words.js';
import type { Draft } from '../model/contract/draft.js';
import { cosmeticLoss, dropped, translated } from '../model/ledger.js';
import { NAMESPACE } from '../model/settings.js';
import { type Author, type Manifest, METADATA_FIELDS } from '../model/standard.js';

type MetadataField = (typeof METADATA_FIELDS)[number];

/** Accounts for what changes in the manifest whatever the layout writes. */
export function emitFields(draft: Draft): void {
  const { manifest } = draft.plugin;
  if (draft.name !== manifest.name) {
    const { name: wanted = manifest.name } = draft.override;
    const why = draft.name === wanted ? 'as the settings ask' : `since ${draft.label} does not take ${quote(wanted)}`;
    draft.record('field', 'name', [translated(`It is ${quote(draft.name)} here, ${why}.`)]);
  }
  if (draft.version !== manifest.version) {
    draft.record('field', 'version', [
      translated(`${draft.label} needs a version; ${draft.version} comes from the digest.`),
    ]);
  }
  if (draft.layout.portable) return;
  const read = [NAMESPACE, draft.context.owner.dialect?.namespace?.name];
  for (const namespace of Object.keys(manifest.extensions ?? {}).filter((name) => !read.includes(name))) {
    draft.ledger.push(cosmeticLoss('field', `extensions.${namespace}`, `${draft.label} does not read this namespace.`));
  }
}

/** For each field that a client's manifest has: `true`, or a function that gives the value it accepts, if any. */
export type MetadataRules = {
  [Field in MetadataField]?: true | ((value: NonNullable<Manifest[Field]>) => Json | undefined);
};

export const ALL_METADATA: MetadataRules = Object.fromEntries(METADATA_FIELDS.map((field) => [field, true]));

export const ifUrl = (text: string) => (URL.canParse(text) ? text : undefined);
export const ifNamed = (author: Author) => (author.name ? author : undefined);

/** The name and metadata for a client's own manifest. What it cannot hold goes into the ledger. */
export function metadata(draft: Draft, rules: MetadataRules): JsonObject {
  const carried: JsonObject = { name: draft.name };
  for (const field of METADATA_FIELDS) {
    const value = field === 'version' ? draft.version : draft.plugin.manifest[field];
    if (value === undefined || field in draft.fields) continue;
    const rule = rules[field] as true | ((value: Json) => Json | undefined) | undefined;
    const accepted = rule === true ? value : rule?.(value);
    if (accepted !== undefined) carried[field] = accepted;
    if (JSON.stringify(accepted) === JSON.stringify(value)) continue;
    const reason = rule ? `${draft.label} does not accept all of this value.` : `${draft.label} has no such field.`;
    draft.ledger.push({
      ...cosmeticLoss('field', field, reason),
      outcome: accepted === undefined ? 'dropped' : 'degraded',
    });
  }
  return carried;
}

const DESCRIPTIVE: readonly string[] = [...METADATA_FIELDS, '$schema', 'category', 'tags'];

/** Accounts for the author's fields of a client's own manifest in a layout that has no such manifest. */
export function dropOwnFields(draft: Draft, except: readonly string[] = []): void {
  const ofParts = new Set(draft.parts.map(({ field }) => field));
  for (const field of Object.keys(draft.override.fields ?? {})) {
    if (except.includes(field) || ofParts.has(field)) continue;
    const reason = `The ${draft.layout.id} layout has no place for it.`;
    if (DESCRIPTIVE.includes(field)) draft.ledger.push(cosmeticLoss('field', field, reason));
    else draft.record('field', field, [dropped(reason)]);
  }
}
