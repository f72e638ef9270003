import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ADAPTERS } from '../../adapters/index.js';
import { ProcessError, run } from '../../src/base/process/process.js';
import { nodeRuntime } from '../../src/model/contract/program.js';
import { defaultCache, isInstalled } from '../../src/trial/clients/cache.js';
import { withSandbox } from '../../src/trial/sandbox/sandbox.js';
import { newFolder, projectRoot } from '../support/folders.js';
import { describeUnless, sharedObstacle } from '../support/shared.js';
import { programs } from './programs.js';

export const clientIds = Object.keys(programs);

export const isThorough = Boolean(process.env.PLUGPORT_TEST_THOROUGH);

const QUICK_CLIENTS = ['claude-code', 'codex'];

/** For tests that would make CI too long in every client: the quick ones, unless the run is `--thorough`. */
export function affordable(ids) {
  return ids.filter(isAffordable);
}

export const isAffordable = (id) => isThorough || QUICK_CLIENTS.includes(id);

/** Declares tests that start a real client. Where they cannot run they are skipped with the reason, or fail in CI. */
export function describeClient(id, declareTests, { needsShared = false } = {}) {
  describeUnless(findObstacle(programs[id], needsShared), id, declareTests);
}

/** For tests that start no client, and need the suite's private network and its Node. */
export function describeIsolated(title, declareTests) {
  describeUnless(findObstacle(nodeRuntime, false), title, declareTests);
}

function findObstacle(program, needsShared) {
  if (!process.env.PLUGPORT_TEST_ISOLATED) return 'no isolation: use `npm run test:clients`, on Linux with namespaces';
  return missingProgram([program]) ?? (needsShared ? sharedObstacle : undefined);
}

export function missingProgram(wanted) {
  const missing = [...wanted, nodeRuntime].find((each) => !isInstalled(defaultCache(), each));
  return missing && `${missing.package}@${missing.version} is missing: run \`npm run clients:install\``;
}

export async function probeOf(id) {
  return (await ADAPTERS.find((adapter) => adapter.id === id).probe()).probe;
}

export function inSandbox(use, env = {}) {
  const cache = join(tmpdir(), 'client-cache');
  // Most clients are large Node programs, which the tests start hundreds of times. All share the bytecode folder
  // that OpenClaw's probe names, so that no way of starting a client finds it empty.
  const shared = { NODE_COMPILE_CACHE: join(cache, 'openclaw') };
  return withSandbox({ path: process.env.PATH, env: { ...shared, ...env }, cache }, use);
}

/** Runs the built command line. Its document is the result, also when it exits 1 over a broken part. */
export function plugport(...args) {
  return plugportWithin(300_000, ...args);
}

export async function plugportWithin(timeLimitMs, ...args) {
  const options = { cwd: projectRoot, env: process.env, timeLimitMs };
  const { stdout } = await run([process.execPath, 'bin/plugport.js', ...args, '--json'], options).catch((error) => {
    if (error instanceof ProcessError && error.output.stdout) return error.output;
    throw error;
  });
  return JSON.parse(stdout);
}

/** Builds for one target, and gives each plugin in the shape that a probe takes, with its ledger. */
export async function buildFor(id, source) {
  const catalog = { name: 'tests', folder: join(newFolder(), 'out') };
  const document = await plugport('build', source, '--target', id, '--out', catalog.folder, '--catalog', catalog.name);
  if (!document.plugins?.length) throw new Error(`Nothing was built: ${JSON.stringify(document)}`);
  return document.plugins.map(({ name, servers, targets, diagnostics }) => {
    if (!targets?.[id]) throw new Error(`${name} was not built: ${JSON.stringify(diagnostics)}`);
    const { path, mode, ledger } = targets[id];
    return { name, servers, catalog, folder: resolve(projectRoot, path), mode, ledger };
  });
}

/** Ends a command whose output is checked. On a busy machine Qwen Code may lose the output of one that exits at once. */
export const LINGER = 'sleep 0.3';

const SPAWN = 'import pty, sys; pty.spawn(sys.argv[1:])';
const RESIZE = 'import os, sys, termios; termios.tcsetwinsize(0, (50, 120)); os.execvp(sys.argv[1], sys.argv[1:])';

/** A command line that gives a program a terminal. Copilot CLI draws nothing on one that has no size. */
export const atTerminal = (...words) => ['python3', '-c', SPAWN, 'python3', '-c', RESIZE, ...words];
