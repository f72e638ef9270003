import { type Change, dropped, translated } from '../model/ledger.js';
import type { Part } from '../model/plugin.js';
import type { Draft } from './draft.js';

/** Carries each command, agent, hook file and rule to the clients that read its dialect. */
export function emitParts(draft: Draft): void {
  const { plugin, layout, traits, context } = draft;
  const labelOf = (part: Part) => context.adapters.find(({ id }) => id === part.dialect)?.label;
  const isReadable = ({ dialect }: Part) => traits.parts?.dialects.includes(dialect);
  const key = ({ kind, name }: Part) => `${kind} ${name}`;
  const recorded = new Set<string>();

  // One entry for a name: the client's own version stands for those in other dialects.
  for (const part of [...plugin.parts.filter(isReadable), ...plugin.parts.filter((part) => !isReadable(part))]) {
    if (recorded.has(key(part)) && !isReadable(part)) continue;
    recorded.add(key(part));
    if (layout.whole) {
      draft.ledger.push({
        kind: part.kind,
        name: part.name,
        outcome: 'kept',
        reason: `Stored for ${labelOf(part)}; not portable.`,
      });
    } else if (isReadable(part)) {
      draft.record(part.kind, part.name, place(draft, part));
    } else {
      draft.record(part.kind, part.name, [dropped(`It is written for ${labelOf(part)}.`, { file: part.file })]);
    }
  }
}

function place(draft: Draft, part: Part): Change[] {
  const { plugin, layout, traits, context } = draft;
  const namespace = context.adapters.find(({ id }) => id === part.dialect)?.dialect?.namespace;
  const placedAt = layout.portable ? namespace?.pathOf(part) : (part.path ?? part.file);
  if (placedAt === undefined || !traits.parts?.kinds.includes(part.kind)) {
    return [dropped(`${draft.label} does not load it from the ${layout.id} layout.`, { file: part.file })];
  }
  const file = plugin.files.get(part.file);
  draft.parts.push({ ...part, placedAt: part.path === undefined ? undefined : placedAt });
  if (part.path === undefined || !file) return [];
  draft.files.set(placedAt, file);
  if (!layout.portable || placedAt === part.file) return [];
  draft.patched = true;
  return [translated(`It is placed at ${placedAt}.`)];
}
