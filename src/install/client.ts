import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram, folderFrom } from '../base/machine.js';
import { type Output, start } from '../base/process/process.js';
import { withScratch } from '../base/scratch.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Installer, Machine, RunOptions } from '../model/contract/installer.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { selectTargets, selectWithClients } from '../model/select-targets.js';

/** A target, with its installer if it has one. Without one, it is installed by hand. */
export interface Client {
  adapter: Adapter;
  installer?: Installer;
}

const TIME_LIMIT_MS = 180_000;

export async function loadClient(adapter: Adapter): Promise<Client> {
  return { adapter, installer: (await adapter.installer?.())?.installer };
}

export function clientsFor(adapters: readonly Adapter[], ids: readonly string[]): Promise<Client[]> {
  return Promise.all(selectWithClients(adapters, ids).map(loadClient));
}

/** The ids of the targets that were asked for one by one. */
export function namedTargets(adapters: readonly Adapter[], targets: readonly string[]): string[] {
  const named = targets.filter((id) => id !== 'all');
  return selectTargets(adapters, named).map(({ id }) => id);
}

/** The program or folder that shows that the client is on the machine. */
export function findClient({ installer }: Client, machine: Machine): string | undefined {
  return installer && (findProgram(machine, installer.commands) ?? installer.folders?.(machine).find(existsSync));
}

export function missingProgram({ adapter, installer }: Client): PlugportError {
  return new PlugportError(
    'client-missing',
    `${adapter.label} is not here: \`${installer?.commands[0]}\` is not on PATH.`,
  );
}

/** The client's home variables that are set, as absolute paths. */
export function homeVariables({ installer }: Client, machine: Machine): Record<string, string> {
  return Object.fromEntries(
    (installer?.variables ?? []).filter((name) => machine.env[name]).map((name) => [name, folderFrom(machine, name)]),
  );
}

export async function runClient(
  client: Client,
  machine: Machine,
  folder: string,
  args: readonly string[],
  { input, longStderr, cwd = folder, env: added }: RunOptions = {},
): Promise<Output> {
  const program = findProgram(machine, client.installer?.commands ?? []);
  if (!program) throw missingProgram(client);
  const env = { ...machine.env, NO_COLOR: '1', ...client.installer?.env, ...added };
  const run = (stderrFile?: string) => {
    const running = start([program, ...args], { cwd, env, timeLimitMs: TIME_LIMIT_MS, stderrFile });
    running.stdin.end(input);
    return running.finished;
  };
  return longStderr ? withScratch((scratch) => run(join(scratch, 'stderr'))) : run();
}

/** The version that the client's program states, if it has a program and that answers. */
export async function clientVersion(client: Client, machine: Machine): Promise<string | undefined> {
  const output = await runClient(client, machine, tmpdir(), ['--version']).catch(() => undefined);
  return (client.installer?.versionPattern ?? /(\d+\.\d+\.\d+(?:-[\w.]*\w)?)/).exec(output?.stdout ?? '')?.[1];
}

/** Why a client cannot have a plugin in a project, as a clause. */
export function projectObstacle({ installer }: Client, project: string | undefined): string | undefined {
  if (project === undefined) return undefined;
  return installer?.hasProjectScope ? installer.projectLimit?.(project) : 'has no project scope';
}
