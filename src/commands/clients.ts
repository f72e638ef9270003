import { findCommand } from '../base/process/search-path.js';
import { type Report, report } from '../emit/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Program } from '../model/contract/program.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { defaultCache } from '../trial/clients/cache.js';
import { type ClientChoice, packageVersion } from '../trial/clients/choice.js';
import { type InstallProgress, installClients, resolveVersion } from '../trial/clients/install.js';
import { type LocatedClient, locateClient, missingCompanion } from '../trial/clients/locate.js';
import { selectClients } from '../trial/clients/select.js';

export interface ClientInfo {
  target: string;
  label: string;
  /** Its package on npm, and the version that plugport is tested against. */
  package: string;
  pinned: string;
  /** The copy that `test` takes comes first. */
  copies: Pick<LocatedClient, 'from' | 'file' | 'version'>[];
  /** Another program that it needs, and that is not on `PATH`. */
  lacks?: string;
}

export interface ClientsReport extends Report {
  cache: string;
  clients: ClientInfo[];
}

export interface InstallClientsOptions {
  /** `id`, `id@version` or `all`. Defaults to the clients that are not on `PATH`. */
  targets?: readonly string[];
  onProgress?: InstallProgress;
}

const runnable = (choices: readonly ClientChoice[]) =>
  choices.flatMap(({ adapter, version }) => (adapter.program ? [{ adapter, version, program: adapter.program }] : []));

/** Says which clients `test` would run. It starts none of them. */
export async function listClients(adapters: readonly Adapter[]): Promise<ClientsReport> {
  const places = { path: process.env.PATH ?? '', cache: defaultCache() };
  const clients = runnable(selectClients(adapters, ['all'])).map(({ adapter, program }) => ({
    target: adapter.id,
    label: adapter.label,
    package: program.package,
    pinned: program.version,
    copies: locateClient(program, places).map(({ from, file, version }) => ({ from, file, version })),
    lacks: missingCompanion(program, places.path),
  }));
  return { ...report('clients', [], []), cache: places.cache, clients };
}

/** Fetches clients from npm into plugport's cache. */
export async function fetchClients(
  adapters: readonly Adapter[],
  { targets = [], onProgress }: InstallClientsOptions,
): Promise<ClientsReport> {
  const words = targets.filter((word) => word !== 'all');
  const absent = selectClients(adapters, words).find(({ adapter }) => !adapter.program)?.adapter;
  if (absent) {
    const ids = adapters.filter(({ program }) => program).map(({ id }) => id);
    throw new PlugportError('usage', `plugport cannot install or run ${absent.label}.`, {
      hint: `It installs: ${ids.join(', ')}.`,
    });
  }
  const isOnPath = (program: Program) => findCommand([program.command], process.env.PATH ?? '') !== undefined;
  const wanted = runnable(selectClients(adapters, targets.length > 0 ? targets : ['all'])).filter(
    ({ program }) => targets.length > 0 || !isOnPath(program),
  );

  const programs: Program[] = [];
  for (const { program, version = program.version } of wanted) {
    programs.push({ ...program, version: await resolveVersion(program, packageVersion(program, version)) });
  }
  if (programs.length > 0) await installClients(defaultCache(), programs, onProgress);
  return listClients(adapters);
}
