import { type JsonObject, own, unlessEmpty } from '../../base/text/json.js';
import { sentenceList } from '../../base/text/words.js';
import { within } from '../../model/diagnostics/diagnostic.js';
import { degraded, translated } from '../../model/ledger.js';
import type { Server } from '../../model/server.js';
import { SETTINGS_PLACE } from '../../read/standard/settings.js';
import type { Planning } from './servers.js';

const WORDS = { clientId: 'client id', scopes: 'scopes' } as const;

/** The fields that tell this client how a remote server's user signs in. */
export function planOAuth({ draft, changes }: Planning, { name, transport }: Server): JsonObject {
  const { plugin, traits, layout, label } = draft;
  const { clientId, scopes = [] } = own(plugin.settings.oauth, name) ?? {};
  const oauth = { clientId, scopes: unlessEmpty(scopes) };
  const wanted = (['clientId', 'scopes'] as const).filter((key) => oauth[key] !== undefined);
  if (transport === 'stdio' || wanted.length === 0) return {};

  const fields = layout.portable ? undefined : traits.oauth?.(oauth);
  const what = `its OAuth ${sentenceList(wanted.map((key) => WORDS[key]))}`;
  const taker = layout.portable ? 'The portable layout' : label;
  changes.push(
    fields
      ? translated(`It has ${what} in ${label}'s own fields.`)
      : degraded(`${taker} has no place for ${what}.`, within(SETTINGS_PLACE, 'oauth', name)),
  );
  return fields ?? {};
}
