import { printable } from '../../base/text/printable.js';
import { quote } from '../../base/text/words.js';
import { type ClientsReport, fetchClients, listClients } from '../../commands/clients.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { InstallProgress } from '../../trial/clients/install.js';
import type { Run } from '../command.js';
import { Activity } from '../render/activity.js';
import { blocks, color, table } from '../render/terminal.js';

export const run: Run<'clients'> = async (adapters, { action = 'list', ids }) => {
  if (action !== 'install' && (action !== 'list' || ids.length > 0)) {
    const message = `clients takes "list", or "install" and ids, not ${quote([action, ...ids].join(' '))}.`;
    throw new PlugportError('usage', message, { hint: 'Run `plugport clients --help`.' });
  }
  const targets = ids.flatMap((word) => word.split(','));
  const report = await (action === 'list' ? listClients(adapters) : install(adapters, targets));
  return { report, render: () => render(report) };
};

function install(adapters: readonly Adapter[], targets: readonly string[]): Promise<ClientsReport> {
  const activity = new Activity();
  const onProgress: InstallProgress = ({ package: name, version }, state) => {
    const task = `${name}@${version}`;
    if (state === 'installing') activity.start(task);
    else activity.finish(task, state);
  };
  return fetchClients(adapters, { targets, onProgress }).finally(() => activity.end());
}

function render({ clients, cache }: ClientsReport): string {
  const rows = clients.map(({ target, pinned, copies, lacks }) => {
    const places = copies.map(({ from, file, version }) =>
      printable(`${version ?? file} ${from === 'PATH' ? 'on PATH' : 'in the cache'}`),
    );
    return [
      target,
      pinned,
      (places.join(', ') || color.dim('missing')) + (lacks ? color.yellow(`; needs ${lacks} on PATH`) : ''),
    ];
  });
  const isComplete = clients.every(({ copies }) => copies.length > 0);
  const next = isComplete ? '' : ' `plugport clients install` fetches what is missing.';
  return blocks(table(['Client', 'Pinned', 'Found'], rows), `The cache is ${printable(cache)}.${next}`);
}
