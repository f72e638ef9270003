import { groupBy } from '../base/lists.js';
import type { Machine } from '../base/machine.js';
import { sentenceList } from '../base/text/words.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Policy } from '../review/policy/model.js';
import { type Client, clientsFor, findClient, projectObstacle } from './client.js';

/** The clients on this machine that the policy allows. */
export async function foundClients(adapters: readonly Adapter[], machine: Machine, policy?: Policy): Promise<Client[]> {
  const clients = await clientsFor(adapters, ['all']);
  return clients.filter(
    (client) => (policy?.targets?.includes(client.adapter.id) ?? true) && findClient(client, machine),
  );
}

/** Those of the clients that can take a plugin in its scope, and a note that names the others. */
export function inScope(
  clients: readonly Client[],
  project: string | undefined,
): { targets: string[]; diagnostics: Diagnostic[] } {
  const byObstacle = groupBy(clients, (client) => projectObstacle(client, project));
  const diagnostics = [...byObstacle].flatMap(([obstacle, skipped]) => {
    const labels = sentenceList(skipped.map(({ adapter }) => adapter.label));
    const clause = skipped.length > 1 ? 'are skipped: each' : 'is skipped: it';
    return obstacle ? diagnostic('client-skipped', `${labels} ${clause} ${obstacle}.`) : [];
  });
  return { targets: byObstacle.get(undefined)?.map(({ adapter }) => adapter.id) ?? [], diagnostics };
}
