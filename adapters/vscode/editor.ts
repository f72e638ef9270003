// Starts VS Code in a headless browser, with an extension that reports on it.

import { existsSync } from 'node:fs';
import { mkdtemp, realpath, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { outputFile, outputJson, readJson } from 'fs-extra/esm';
import type { ProbedPlugin, Sandbox } from '../../src/adapter/index.js';
import { announcement, findCommand, type RunningProcess } from '../../src/adapter/probing.js';
import chatterSource from './chatter.cjs?raw';
import observerSource from './observer.cjs?raw';
import { browser, program } from './program.js';

/** What the observer waits for, and the message that it then sends. */
interface Expected {
  plugins: number;
  skills: string[];
  servers: string[];
  chat?: { origin: string; prompt: string };
}

export interface PluginItem {
  name: string;
  file: string;
  root?: string;
}

export interface ObservedServer {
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
  /** What the editor said of a chat. */
  said?: string;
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
  contributes: { languageModelChatProviders: [{ vendor: 'plugport', displayName: 'plugport' }] },
  enabledApiProposals: [
    'chatProvider',
    'languageModelSystem',
    'chatPromptFiles',
    'mcpServerDefinitions',
    'chatParticipantPrivate',
  ],
};

export const expectationOf = (plugins: readonly ProbedPlugin[]): Expected => ({
  plugins: plugins.length,
  skills: plugins.flatMap(({ skills = [] }) => skills),
  servers: plugins.flatMap(({ servers }) => servers),
});

export async function runEditor(sandbox: Sandbox, expected: Expected): Promise<ObserverReport> {
  const chromium = findCommand(browser.commands, sandbox.path);
  if (!chromium) throw new Error(`${browser.label} is not on PATH.`);
  // In plain `sh` the editor does not learn a command's exit code, so one that failed would seem to have worked.
  const SHELL = findCommand(['bash'], sandbox.path);
  if (expected.chat && !SHELL) throw new Error('Bash is not on PATH.');
  const started = [
    sandbox.start([program.command, ...SERVER_FLAGS], { env: { ...SERVER_ENV, ...(SHELL && { SHELL }) } }),
  ];
  try {
    const url = new URL(await announcement(started[0] as RunningProcess, /HTTP server listening on (http:\S+)/));
    const observer = await writeObserver(sandbox, expected, url.host);
    if (expected.chat) await enableChat(sandbox, dirname(observer));
    // As an extension under development it may use proposed APIs, and stays out of the user's extensions.
    const payload = [
      ['extensionDevelopmentPath', `vscode-remote://${url.host}${pathToFileURL(dirname(observer)).pathname}`],
    ];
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

async function writeObserver(sandbox: Sandbox, expected: Expected, authority: string): Promise<string> {
  const folder = join(await mkdtemp(join(sandbox.temp, 'extensions-')), 'observer');
  await outputFile(join(folder, OBSERVER_MANIFEST.main), observerSource);
  await outputFile(join(folder, 'chatter.cjs'), chatterSource);
  await outputJson(join(folder, 'package.json'), OBSERVER_MANIFEST);
  await outputJson(join(folder, 'expected.json'), { ...expected, authority, startLimitMs: sandbox.startLimitMs });
  return folder;
}

/** The editor keeps its own chat extension off until a user signs in, unless that is under development too. */
async function enableChat({ path }: Sandbox, extensions: string): Promise<void> {
  const entry = await realpath(findCommand([program.command], path) as string);
  await symlink(join(entry, '../../../lib/vscode/extensions/copilot'), join(extensions, 'chat'), 'junction');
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
