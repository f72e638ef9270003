import { ProcessError } from '../base/process/process.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Observation, Probe, ProbedPlugin } from '../model/contract/probe.js';
import type { Sandbox } from '../model/contract/sandbox.js';
import type { Played } from '../model/contract/turn.js';
import { adapterFor } from '../model/registry.js';
import { watchLanguageServers } from './language-servers.js';
import type { ServersJob, ServersTried } from './probe/own-server.js';
import type { SentHeaders } from './probe/remote-server.js';
import { keepHome } from './sandbox/keep-home.js';
import { type SandboxOptions, withSandbox } from './sandbox/sandbox.js';
import { measureCost, openingWithout } from './turn/cost.js';
import { playScript } from './turn/play.js';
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
    const { turn } = probe;
    const { folder, languageServers, scripts = [], cost } = plugin;
    const baseline = turn && cost && (await openingWithout(probe, turn, sandbox));
    const watch = turn && plugin.parts && watchParts(turn, sandbox, plugin, plugin.parts);
    const watchLanguages = languageServers && watchLanguageServers(turn, sandbox, folder, languageServers);
    await probe.add(sandbox, [plugin]);
    step = 'observe';
    const asInstalled = turn && (scripts.length > 0 || cost) ? await keepHome(sandbox) : undefined;
    const listed = await probe.observe(sandbox, [plugin]);
    const parts = [...((await watch?.(listed)) ?? []), ...((await watchLanguages?.()) ?? [])];
    const observation = parts.length > 0 ? { ...listed, parts } : listed;
    if (!turn || !asInstalled) return { observation };

    const played: Played[] = [];
    for (const script of scripts) played.push(await asInstalled(() => playScript(turn, sandbox, plugin, script)));
    const measured = baseline && (await asInstalled(() => measureCost(turn, sandbox, plugin, cost, baseline)));
    return { observation: { ...observation, played, cost: measured } };
  } catch (error) {
    const isLate = error instanceof ProcessError && error.ranOutOfTime;
    return { failedTo: isLate ? 'finish' : step, error: (error as Error).message };
  }
}
