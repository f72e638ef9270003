import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import pLimit from 'p-limit';
import semver from 'semver';
import { type CommandLine, ProcessError, run } from '../../base/process/process.js';
import { withScratch } from '../../base/scratch.js';
import { asStrings } from '../../base/text/json.js';
import { nodeRuntime, type Program } from '../../model/contract/program.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { canRunLoopbackOnly, loopbackOnly } from '../sandbox/loopback-only.js';
import { binFolder, isInstalled, programFolder } from './cache.js';

export type InstallProgress = (program: Program, state: 'cached' | 'installing' | 'installed') => void;

const timeLimitMs = 15 * 60_000;
/** npm waits for the network much of the time. */
const AT_ONCE = 3;
const NPM_INSTALL: CommandLine = ['npm', 'install', '--no-audit', '--no-fund', '--loglevel=error'];

/** Puts the clients, and the Node that they run on, into the cache. What is there already stays. */
export async function installClients(
  cache: string,
  clients: readonly Program[],
  onProgress: InstallProgress = () => {},
): Promise<void> {
  const ensure = async (program: Program, fill: (project: string) => Promise<unknown>) => {
    if (isInstalled(cache, program)) return onProgress(program, 'cached');
    onProgress(program, 'installing');
    await installAtomically(cache, program, fill).catch((error) => {
      throw error instanceof ProcessError ? npmFailure(`install ${program.package}@${program.version}`, error) : error;
    });
    onProgress(program, 'installed');
  };

  await ensure(nodeRuntime, (project) => run(NPM_INSTALL, { cwd: project, env: process.env, timeLimitMs }));
  const PATH = [binFolder(cache, nodeRuntime), process.env.PATH].join(delimiter);
  const inTurn = pLimit(AT_ONCE);
  const installs = clients.map((client) => inTurn(() => ensure(client, (project) => fetchInto(project, client, PATH))));
  // One failure leaves no other install running or half done.
  await Promise.allSettled(installs);
  await Promise.all(installs);
}

async function fetchInto(project: string, client: Program, PATH: string): Promise<void> {
  const download = (cwd: string) =>
    run([...NPM_INSTALL, '--ignore-scripts', '--omit=dev'], { cwd, env: { ...process.env, PATH }, timeLimitMs });
  await download(project);
  for (const inner of client.innerProjects ?? []) await download(join(project, 'node_modules', client.package, inner));
  if (!client.innerProjects) await runInstallScripts(client, project, PATH);
}

/** The version that a tag such as `latest` stands for. */
export async function resolveVersion({ package: name }: Program, wanted: string): Promise<string> {
  if (semver.valid(wanted) === wanted) return wanted;
  const view: CommandLine = ['npm', 'view', `${name}@${wanted}`, 'version', '--json'];
  const { stdout } = await run(view, { cwd: tmpdir(), env: process.env, timeLimitMs }).catch((error) => {
    throw npmFailure(`find ${name}@${wanted}`, error);
  });
  const [version] = semver.rsort(asStrings(JSON.parse(stdout || '[]')));
  if (!version) throw new PlugportError('client-install-failed', `npm has no version ${wanted} of ${name}.`);
  return version;
}

function npmFailure(task: string, { what, output }: ProcessError): PlugportError {
  const said = output.stderr
    .replace(/^npm (?:error|ERR!) ?/gm, '')
    .trim()
    .split('\n')
    .slice(0, 3)
    .join(' ');
  return new PlugportError('client-install-failed', `Could not ${task}: npm ${what}. ${said}`.trim());
}

/**
 * A client's install scripts may start it, so they see neither the user's home nor the network.
 * Those of its dependencies do not run: they compile optional add-ons.
 */
async function runInstallScripts(client: Program, project: string, PATH: string): Promise<void> {
  const rebuild: CommandLine = ['npm', 'rebuild', '--offline', client.package];
  const confined = canRunLoopbackOnly() ? loopbackOnly(rebuild) : rebuild;
  await withScratch((home) =>
    run(confined, { cwd: project, env: { PATH, HOME: home, USERPROFILE: home }, timeLimitMs }),
  );
}

async function installAtomically(cache: string, program: Program, fill: (project: string) => Promise<unknown>) {
  const destination = programFolder(cache, program);
  await mkdir(dirname(destination), { recursive: true });
  await withScratch(async (staging) => {
    const manifest = { private: true, dependencies: { [program.package]: program.version } };
    await writeFile(join(staging, 'package.json'), JSON.stringify(manifest));
    await fill(staging);
    // Another run may have finished first.
    if (isInstalled(cache, program)) return;
    await rm(destination, { recursive: true, force: true });
    await rename(staging, destination);
    if (!isInstalled(cache, program)) throw new Error(`${program.package} has no command "${program.command}"`);
  }, `${destination}.partial-`);
}
