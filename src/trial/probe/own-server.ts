import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { Played, Script } from '../../model/contract/turn.js';
import type { Server } from '../../model/server.js';
import { type Connection, connect, type ServerListing, type ServerValues } from './connection.js';
import { playCalls } from './own-calls.js';
import { lastWords } from './symptoms.js';

export interface ServersJob extends Omit<ServerValues, 'data'> {
  /** The servers to try, each with whether to wait and see that it stays up. */
  tried: { server: Server; isWatched: boolean }[];
  /** Scripts of tool calls, and the servers that they may call. */
  scripts: Script[];
  servers: Server[];
}

export interface ServersTried {
  trials: ServerTrial[];
  /** `null` for a script that calls a server which has just failed. */
  played: (Played | null)[];
}

export interface ServerTrial extends Omit<ServerListing, 'hasEnded'> {
  /** It listed its tools, and then ended unasked. */
  quits?: boolean;
  /** Its first line on stdout that is no MCP message. */
  stray?: string;
  stderr?: string;
}

const AT_ONCE = 4;
/** How long a server has to stay up once it has listed its tools. */
const STAY_MS = 1000;

/** Tries each server with no client, and then plays the scripts against them. */
export async function tryServers(sandbox: Sandbox, job: ServersJob): Promise<ServersTried> {
  const data = join(sandbox.home, 'plugin-data');
  await mkdir(data);
  const trials = await pLimit(AT_ONCE).map(job.tried, async ({ server, isWatched }) =>
    trialOf(await connect(sandbox, server, { ...job, data }), isWatched),
  );
  const failed = job.tried.filter((_, index) => !trials[index]?.tools).map(({ server }) => server.name);
  const played: ServersTried['played'] = [];
  // One at a time, since a server may hold a port or a lock.
  for (const script of job.scripts) {
    const isFutile = script.steps.some((step) => step.kind === 'call' && failed.includes(step.server));
    played.push(isFutile ? null : await playCalls(sandbox, job, script));
  }
  return { trials, played };
}

async function trialOf({ listing, ended, close }: Connection, isWatched: boolean): Promise<ServerTrial> {
  const { hasEnded, ...trial } = listing;
  const quits =
    trial.tools && isWatched && ended && (await Promise.race([ended.then(() => true), sleep(STAY_MS, false)]));
  const { ending, stray, stderr } = await close();
  return {
    ...trial,
    ...(hasEnded && ending && { fault: ending }),
    ...(quits && { quits, tools: undefined, fault: `listed its tools, and then ${ending}` }),
    stray: stray?.slice(0, 2000),
    stderr: stderr && lastWords(stderr),
  };
}
