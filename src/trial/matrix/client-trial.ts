import { join } from 'node:path';
import { textFile } from '../../base/tree/file.js';
import { emit } from '../../emit/emit.js';
import { writeFiles } from '../../emit/output/files.js';
import type { ClientTrial, Job } from '../job.js';
import type { Cell } from '../sandbox/cell.js';
import type { Route } from './file.js';
import type { Laboratory, ReadyClient } from './laboratory.js';
import { memoryPlugin, skillFile } from './memory-plugin.js';
import serverSource from './reporting-server.mjs?raw';

/** Gives a client what is in the cell, and returns what it reports. */
export async function trialIn(cell: Cell, job: Omit<Job & { kind: 'client' }, 'kind'>): Promise<ClientTrial> {
  const trial = await cell.run({ kind: 'client', ...job });
  return 'error' in trial ? { failedTo: 'observe', ...trial } : trial;
}

const BREAKDOWNS = { add: 'did not install', observe: 'did not start with', finish: 'ran out of time with' };

/** A clause such as `did not install the bundle`. */
export function breakdownText({ failedTo }: Extract<ClientTrial, { error: string }>, route: Route): string {
  return `${BREAKDOWNS[failedTo]} the ${route === 'native' ? 'package' : 'bundle'}`;
}

/** A busy machine is the likelier cause, so once is no finding. */
export const ranOutOfTime = (trial: ClientTrial) => 'error' in trial && trial.failedTo === 'finish';

/**
 * When a client breaks down on a bundle, a plugin with one plain skill and server tells whether the bundle is the cause.
 * Gives why the client cannot be tested here, if it is not.
 */
export async function controlFault(
  lab: Laboratory,
  { adapter, version, cell: options }: ReadyClient,
): Promise<string | undefined> {
  const trial = await lab.experiment(`${adapter.label}, control`, options, (cell) => {
    const server = { type: 'stdio', command: 'node', args: ['${PLUGIN_ROOT}/server.mjs', join(cell.folder, 'report')] };
    const { plugin } = memoryPlugin(
      lab.adapters,
      'control',
      { control: server },
      { 'skills/control/SKILL.md': skillFile('control'), 'server.mjs': textFile(serverSource) },
    );
    const { name, files } = emit(plugin, adapter, lab.adapters);
    const folder = join(cell.folder, name);
    writeFiles(folder, files);
    return trialIn(cell, { target: adapter.id, plugin: { name, folder, servers: ['control'], skills: ['control'] } });
  });
  if (!('error' in trial)) return undefined;
  return `${adapter.label} ${version} does not work here even with a trivial plugin:\n${lab.evidence.excerpt(trial.error)}`;
}

/** The client's version and harness, which only a hosted client's own report can give. */
export function identityOf(
  { version }: ReadyClient,
  trials: readonly (ClientTrial | undefined)[],
): { version: string; harness?: string } {
  return (
    trials.map((trial) => trial && 'observation' in trial && trial.observation.hosted).find(Boolean) || { version }
  );
}
