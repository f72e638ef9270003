// The wrapper: starts one program of an installed plugin under its grant, or not at all. It is bundled into a script
// that lies in the bundle, and needs nothing of plugport.

import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { COULD_NOT_START, type ConfinedStart, GRANT_FILE, type WrapperOrders } from '../../model/confinement.js';
import { refusalLog } from '../refusals.js';
import { underBubblewrap } from './bubblewrap.js';
import { relayWithoutProcessId } from './language-server.js';
import { prepareLaunch } from './launch.js';
import type { Network, Sandboxing } from './sandboxing.js';
import { underSrt } from './srt.js';
import { relayTools } from './tools.js';

const NOT_FOUND = 127;

const [, script = '', key = '', failsWith] = process.argv;
const folder = dirname(realpathSync(script));

/** Whatever goes wrong, the client must see a failure, which for a guard is a denial. */
function fail(error: unknown): never {
  console.error(`plugport did not start this program, since it cannot confine it: ${(error as Error).message}`);
  process.exit(Number(failsWith));
}

async function main(): Promise<void> {
  const orders: WrapperOrders = JSON.parse(readFileSync(join(folder, GRANT_FILE), 'utf8'));
  const { grant, engine } = orders;
  const start = orders.starts[key] as ConfinedStart;
  const launch = prepareLaunch(orders, start, folder);
  const note = refusalLog(orders.log, `${start.kind} ${start.name}`);
  const tools = start.kind === 'server' ? grant.tools : undefined;
  let network: Network | undefined;
  const sandboxing: Sandboxing = {
    launch,
    stdio: tools || start.kind === 'lsp' ? 'pipe' : 'inherit',
    hosts: grant.hosts,
    // Loaded on first use, since it is ten times the rest.
    network: () => (network ??= require(join(folder, 'proxy.cjs')).openNetwork(grant, note)),
  };

  const running = await (engine.kind === 'srt'
    ? underSrt(engine, sandboxing, folder)
    : underBubblewrap(engine, sandboxing));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => running.signal(signal));
  const relayed =
    start.kind === 'lsp' ? relayWithoutProcessId(running.child) : tools && relayTools(running.child, tools, note);
  const code = await running.exitCode;
  await relayed;
  if (relayed) await new Promise((flushed) => process.stdout.write('', flushed));
  // A guard whose program is out of sight has checked nothing.
  const isGuard = Number(failsWith) !== COULD_NOT_START;
  process.exit(isGuard && [COULD_NOT_START, NOT_FOUND].includes(code) ? Number(failsWith) : code);
}

process.on('uncaughtException', fail);
main().catch(fail);
