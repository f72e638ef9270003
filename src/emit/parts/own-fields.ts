import { isSameJson, type Json, own, unlessEmpty } from '../../base/text/json.js';
import { Fit, type Resolve, type Shape } from '../../base/text/shape.js';
import { quote, sample } from '../../base/text/words.js';
import { insidePath } from '../../base/tree/tree.js';
import type { Draft } from '../../model/contract/draft.js';
import { ownPaths } from '../../model/contract/own-files.js';
import { type Change, degraded, dropped, ledgerEntry, translated } from '../../model/ledger.js';
import { MANIFEST_FILE, METADATA_FIELDS } from '../../model/standard.js';

/** Puts each field that the author gave a client's manifest in the form that the client takes, or leaves it out. */
export function fitOwnFields(draft: Draft): void {
  const { fields, layout, context } = draft;
  const shapes = layout.portable ? undefined : context.owner.dialect?.shapes?.manifest;
  for (const [field, written] of Object.entries(fields)) {
    const shape = own(shapes, field);
    if (!shape || written === undefined) continue;
    const { value, changes } = fitted(draft, shape, written, new Fit(resolver(draft, field)).into(field));
    if (changes.length === 0) continue;
    fields[field] = value;
    const isDescriptive = METADATA_FIELDS.some((each) => each === field);
    if (isDescriptive) draft.ledger.push({ ...ledgerEntry('field', field, changes), cosmetic: true });
    else draft.record('field', field, warnOfRefusals(draft, MANIFEST_FILE, changes, `The field ${quote(field)}`));
  }
}

/** A value as the client takes it, and what that changes. */
export function fitted(
  { label }: Draft,
  shape: Shape,
  written: Json,
  fit = new Fit(),
): { value?: Json; changes: Change[] } {
  const value = shape(written, fit);
  if (fit.faults.length === 0) {
    const changes = isSameJson(value, written) ? [] : [translated(`It is rewritten in the form that ${label} takes.`)];
    return { value, changes };
  }
  const reason = `${label} refuses it as written: ${sample(fit.faults)}.`;
  const isLeft = typeof value === 'object' && value !== null && unlessEmpty(value);
  return { value, changes: [isLeft ? degraded(`${reason} The rest is kept.`) : dropped(reason)] };
}

/** A loss that the author can mend is worth a warning. */
export function warnOfRefusals(draft: Draft, file: string, changes: Change[], subject = file): Change[] {
  for (const { outcome, reason } of changes.filter((change) => change.outcome !== 'translated')) {
    draft.warnings.push({ code: 'client-refuses', place: { file }, message: `${subject} is ${outcome}. ${reason}` });
  }
  return changes;
}

function resolver({ plugin, files, context: { owner } }: Draft, field: string): Resolve {
  const parts = plugin.parts.filter((part) => part.dialect === owner.id && part.field === field);
  const partPaths = parts.flatMap(({ path }) => path ?? []);
  let present: Set<string> | undefined;
  return (written) => {
    const path = insidePath(written);
    if (path === undefined) return undefined;
    present ??= new Set([...partPaths, ...files.keys(), ...ownPaths(plugin, owner).keys()]);
    if (present.has(path)) return { path };
    const isBelow = (each: string) => path === '' || each.startsWith(`${path}/`);
    return [...present].some(isBelow) ? { path, below: partPaths.filter(isBelow) } : undefined;
  };
}
