import { quote } from '../base/text/words.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Claim, Site } from '../model/contract/installer.js';
import type { Client } from './client.js';

export const agentOf = (claim: Claim) => (claim.kind === 'file' ? claim.agent : undefined);

/**
 * What to claim for a bundle. An agent outside the plugin would outlast its being disabled, without the hook that
 * guards it, and could hide one of the user's. In either case it is left out.
 */
export function wantedClaims({ installer }: Client, site: Site, bundle: Bundle, enabled: boolean): Claim[] {
  const claims = installer?.claims?.(site, bundle) ?? [];
  if (!claims.some(agentOf)) return claims;
  const taken = (installer?.usersOwn?.(site) ?? []).flatMap(({ kind, names }) => (kind === 'agent' ? names : []));
  return claims.filter((claim) => {
    const agent = agentOf(claim);
    return agent === undefined || (enabled && !taken.includes(agent));
  });
}

/** How the agents that were placed differ from those that would be now, as clauses. */
export function agentDrift(
  client: Client,
  site: Site,
  bundle: Bundle,
  placed: readonly Claim[],
  enabled: boolean,
): string[] {
  const { label } = client.adapter;
  const namesIn = (claims: readonly Claim[]) => claims.flatMap((claim) => agentOf(claim) ?? []);
  const [has, wants] = [namesIn(placed), namesIn(wantedClaims(client, site, bundle, enabled))];
  const cause = enabled ? 'you have one of that name' : 'the plugin is disabled';
  return [
    ...has
      .filter((name) => !wants.includes(name))
      .map((name) => `${label} has its agent ${quote(name)}, though ${cause}`),
    ...wants.filter((name) => !has.includes(name)).map((name) => `${label} lacks the agent ${quote(name)}`),
  ];
}
