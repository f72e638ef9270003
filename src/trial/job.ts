import { ProcessError } from '../base/process/process.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Observation, Probe, ProbedPlugin } from '../model/contract/probe.js';
import type { Sandbox } from '../model/contract/sandbox.js';
import { adapterFor } from '../model/registry.js';
import { watchLanguageServers } from './language-servers.js';
import type { ServersJob, ServersTried } from './probe/own-server.js';
import type { SentHeaders } from './probe/remote-server.js';
import { type SandboxOptions, withSandbox } from './sandbox/sandbox.js';
import { watchParts } from './turn/watch.js';

/** What a worker can be asked to do. It crosses a process boundary, so it is plain data. */
export type Job =
  | { kind: 'version'; command: string }
  | ({ kind: 'servers' } & ServersJob)
  | {
      kind: 'client';
      target: string;
      plugin: ProbedPlugin;
      /** Serves remote servers on loopback while the client runs. */
      remote?: { port: number };
    };

export interface JobResults {
  version: string;
  servers: ServersTried;
  client: ClientTrial;
}

export type ClientTrial =
  | { observation: Observation /** What each of the job's remote servers was sent. */; headers?: SentHeaders }
  | { failedTo: 'add' | 'observe' | 'finish'; error: string };

export interface Order {
  job: Job;
  sandbox: SandboxOptions;
}

export type Reply<Result> = { result: Result } | { error: string };

export function perform(
  adapters: readonly Adapter[],
  { job, sandbox: options }: Order,
): Promise<JobResults[Job['kind']]> {
  return withSandbox(options, async (sandbox) => {
    if (job.kind === 'version') return (await sandbox.run([job.command, '--version'])).stdout;
    if (job.kind === 'servers') return (await import('./probe/own-server.js')).tryServers(sandbox, job);
    const loaded = await adapterFor(adapters, job.target)?.probe?.();
    if (!loaded) throw new Error(`plugport has no probe for ${job.target}.`);
    const attempt = () => tryClient(loaded.probe, sandbox, job.plugin);
    if (!job.remote) return attempt();
    const remote = await (await import('./probe/remote-server.js')).startRemoteServer(job.remote.port);
    const trial = await attempt().finally(remote.close);
    return { ...trial, headers: Object.fromEntries(remote.headers) };
  });
}

export async function tryClient(probe: Probe, sandbox: Sandbox, plugin: ProbedPlugin): Promise<ClientTrial> {
  let step: 'add' | 'observe' = 'add';
  try {
    const watch = probe.turn && plugin.parts && watchParts(probe.turn, sandbox, plugin, plugin.parts);
    const { folder, languageServers } = plugin;
    const watchLanguages = languageServers && watchLanguageServers(probe.turn, sandbox, folder, languageServers);
    await probe.add(sandbox, [plugin]);
    step = 'observe';
    const observation = await probe.observe(sandbox, [plugin]);
    const parts = [...((await watch?.(observation)) ?? []), ...((await watchLanguages?.()) ?? [])];
    return { observation: parts.length > 0 ? { ...observation, parts } : observation };
  } catch (error) {
    const isLate = error instanceof ProcessError && error.ranOutOfTime;
    return { failedTo: isLate ? 'finish' : step, error: (error as Error).message };
  }
}
