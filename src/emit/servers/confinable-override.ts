import { filterEntries, type Json } from '../../base/text/json.js';
import { quote, sentenceList } from '../../base/text/words.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, degraded } from '../../model/ledger.js';
import type { Server } from '../../model/server.js';
import type { ServerOverride } from '../../model/settings.js';

/** A limit, a switch or a list of names. Any other field could set a variable or a folder for the wrapper itself. */
function isHarmless(key: string, value: Json | undefined): boolean {
  const isNames = Array.isArray(value) && value.every((item) => typeof item === 'string');
  return (
    ['number', 'boolean'].includes(typeof value) ||
    key === 'description' ||
    (isNames && !/^(?:command|args)$/.test(key))
  );
}

/** One target's settings for a local server, less those that would start it past the wrapper. */
export function confinableOverride(
  { layout, label }: Draft,
  { transport, origin }: Server,
  override: ServerOverride,
): { override: ServerOverride; changes: Change[] } {
  if (transport !== 'stdio' || layout.portable) return { override, changes: [] };
  const { entry, fields = {}, ...rest } = override;
  const kept = filterEntries(fields, isHarmless);
  const lost = entry
    ? [`own definition for ${label}`]
    : Object.keys(fields)
        .filter((key) => !(key in kept))
        .map(quote);
  const changes = lost.length > 0 ? [degraded(`Confined, it goes without its ${sentenceList(lost)}.`, origin)] : [];
  return { override: { ...rest, fields: override.fields && kept }, changes };
}
