import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { outputJson, readJson } from 'fs-extra/esm';
import { parseObject } from '../../src/adapter/data.js';
import type { Probe, ProbedPlugin, Sandbox } from '../../src/adapter/index.js';
import {
  announcement,
  findCommand,
  type Listed,
  type ListedServer,
  type RunningProcess,
  splitQualified,
} from '../../src/adapter/probing.js';
import observerSource from './observer.cjs?raw';
import { browser, program } from './program.js';

interface PluginItem {
  name: string;
  file: string;
  root?: string;
}

interface ObservedServer {
  name: string;
  tools: string[];
  /** The output channel of a server that offered no tool. */
  log: string;
}

interface ObserverReport {
  version: string;
  skills: PluginItem[];
  commands: PluginItem[];
  agents: PluginItem[];
  servers: ObservedServer[];
}

const SERVER_FLAGS = [
  '--auth=none',
  '--bind-addr=127.0.0.1:0',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-workspace-trust',
];
// Only with this option does a release build load an extension that the page's address names.
const SERVER_ENV = { VSCODE_OPTIONS: 'enable-smoke-test-driver' };
// Chromium's own sandbox cannot start as root or inside ours. It opens no page but the editor.
const BROWSER_FLAGS = [
  '--headless',
  '--no-sandbox',
  '--disable-gpu',
  '--no-first-run',
  '--disable-background-networking',
  '--remote-debugging-port=0',
];

const OBSERVER_MANIFEST = {
  name: 'observer',
  publisher: 'plugport',
  version: '1.0.0',
  engines: { vscode: '^1.100.0' },
  main: './observer.cjs',
  activationEvents: ['*'],
  extensionKind: ['workspace'],
  enabledApiProposals: ['chatPromptFiles', 'mcpServerDefinitions', 'chatParticipantPrivate'],
};

export const probe: Probe = {
  /** In a remote window only the machine's settings can register a plugin. */
  async add(sandbox, plugins) {
    const locations = Object.fromEntries(plugins.map(({ folder }) => [folder, true]));
    const settings = join(sandbox.home, '.local', 'share', 'code-server', 'Machine', 'settings.json');
    await outputJson(settings, { 'chat.pluginLocations': locations });
  },

  async observe(sandbox, plugins) {
    const { version, skills, commands, agents, servers } = await runEditor(sandbox, plugins);
    const listed = ({ name, root }: PluginItem): Listed =>
      splitQualified(name, plugins)[0] ?? { name, plugin: root && manifestName(root) };
    return {
      skills: skills.map(listed),
      commands: commands.filter(({ file }) => basename(file) !== 'SKILL.md').map(listed),
      agents: agents.map(listed),
      servers: servers.map(listedServer),
      hosted: { version, harness: 'Local harness, in code-server' },
    };
  },
};

async function runEditor(sandbox: Sandbox, plugins: readonly ProbedPlugin[]): Promise<ObserverReport> {
  const chromium = findCommand(browser.commands, sandbox.path);
  if (!chromium) throw new Error(`${browser.label} is not on PATH.`);
  const started = [sandbox.start([program.command, ...SERVER_FLAGS], { env: SERVER_ENV })];
  try {
    const url = new URL(await announcement(started[0] as RunningProcess, /HTTP server listening on (http:\S+)/));
    const observer = await writeObserver(sandbox, plugins, url.host);
    // As an extension under development it may use proposed APIs, and stays out of the user's extensions.
    const payload = [['extensionDevelopmentPath', `vscode-remote://${url.host}${pathToFileURL(observer).pathname}`]];
    url.search = String(new URLSearchParams({ folder: sandbox.project, payload: JSON.stringify(payload) }));
    // Chromium puts a socket in TMPDIR, and the full path may be too long for one.
    const env = { TMPDIR: relative(sandbox.project, sandbox.temp) };
    started.push(
      sandbox.start([chromium, ...BROWSER_FLAGS, `--user-data-dir=${join(observer, 'profile')}`, url.href], { env }),
    );
    return await resultOf(observer, started);
  } finally {
    await Promise.all(started.map((running) => running.stop()));
  }
}

async function writeObserver(sandbox: Sandbox, plugins: readonly ProbedPlugin[], authority: string): Promise<string> {
  const folder = await mkdtemp(join(sandbox.temp, 'observer-'));
  await writeFile(join(folder, OBSERVER_MANIFEST.main), observerSource);
  await outputJson(join(folder, 'package.json'), OBSERVER_MANIFEST);
  await outputJson(join(folder, 'expected.json'), {
    authority,
    startLimitMs: sandbox.startLimitMs,
    plugins: plugins.length,
    skills: plugins.flatMap(({ skills = [] }) => skills),
    servers: plugins.flatMap(({ servers }) => servers),
  });
  return folder;
}

async function resultOf(observer: string, needed: readonly RunningProcess[]): Promise<ObserverReport> {
  const file = join(observer, 'result.json');
  const ended = Promise.race(needed.map(({ finished }) => finished)).then(() => {
    throw new Error('The editor ended before it had listed anything.');
  });
  do await Promise.race([sleep(200), ended]);
  while (!existsSync(file));
  const result: ObserverReport | { error: string } = await readJson(file);
  if ('error' in result) throw new Error(`The editor could not list what it loaded: ${result.error}`);
  return result;
}

function manifestName(root: string): string | undefined {
  const file = join(root, 'plugin.json');
  return existsSync(file) ? parseObject<{ name?: string }>(readFileSync(file, 'utf8'))?.name : undefined;
}

function listedServer({ name, tools, log }: ObservedServer): ListedServer {
  if (tools.length > 0 || log.includes('Discovered 0 tools')) return { name, status: 'connected', tools };
  const failure = /Connection state: (?:Error|Stopped) *(.*)/.exec(log);
  return failure
    ? { name, status: 'failed', tools, error: failure[1] || undefined }
    : { name, status: 'pending', tools };
}
