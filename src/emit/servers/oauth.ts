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

  const support = layout.portable ? undefined : traits.oauth;
  const [taken, lost] = [true, false].map((isTaken) =>
    sentenceList(wanted.filter((key) => (support?.takes.includes(key) ?? false) === isTaken).map((key) => WORDS[key])),
  );
  const taker = layout.portable ? 'The portable layout' : label;
  if (lost)
    changes.push(degraded(`${taker} has no place for its OAuth ${lost}.`, within(SETTINGS_PLACE, 'oauth', name)));
  if (taken) changes.push(translated(`It has its OAuth ${taken} in ${label}'s own fields.`));
  return (taken && support?.fields(oauth)) || {};
}
