import { printable } from '../../base/text/printable.js';
import { quote } from '../../base/text/words.js';
import type { ClientsReport } from '../../commands/clients.js';
import { fetchClients, listClients } from '../../commands/clients.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { InstallProgress } from '../../trial/clients/install.js';
import type { Run } from '../command.js';
import { Activity } from '../render/activity.js';
import { blocks, color, table } from '../render/terminal.js';

export const run: Run = async (adapters, args) => {
  const [action = 'list', ...targets] = args.positionals;
  if (action !== 'install' && (action !== 'list' || targets.length > 0)) {
    throw new PlugportError(
      'usage',
      `clients takes "list", or "install" and ids, not ${quote(args.positionals.join(' '))}.`,
      { hint: 'Run `plugport clients --help`.' },
    );
  }
  const report =
    action === 'list'
      ? await listClients(adapters)
      : await install(
          adapters,
          targets.flatMap((word) => word.split(',')),
        );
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
