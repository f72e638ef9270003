import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { outputJson, readJson } from 'fs-extra/esm';
import { escapeRegExp } from '../../src/adapter/data.js';
import type { Sandbox } from '../../src/adapter/index.js';
import { messages, type TurnDriver, type Wording } from '../../src/adapter/probing.js';
import { names } from './names.js';
import { program } from './program.js';

// `allow` keeps the built-in plugins from loading, but a turn would still look through them all.
const WITHOUT_BUILT_INS = { OPENCLAW_DISABLE_BUNDLED_PLUGINS: '1' };

export function openclaw(sandbox: Sandbox, ...args: string[]) {
  const env = { NODE_COMPILE_CACHE: join(sandbox.cache, 'openclaw'), ...(args[0] === 'agent' && WITHOUT_BUILT_INS) };
  return sandbox.run([program.command, ...args], { env });
}

export async function configure(sandbox: Sandbox, origin: string): Promise<void> {
  const file = join(sandbox.home, '.openclaw', 'openclaw.json');
  const installed: { plugins?: { entries?: object } } = existsSync(file) ? await readJson(file) : {};
  const mock = {
    baseUrl: origin,
    apiKey: 'dummy',
    api: 'anthropic-messages',
    models: [{ id: 'm', name: 'm' }],
  };
  await outputJson(file, {
    ...installed,
    // The built-in plugins would slow the start, and their skills look like anyone else's.
    plugins: { ...installed.plugins, allow: Object.keys(installed.plugins?.entries ?? {}), slots: { memory: 'none' } },
    models: { providers: { mock } },
    agents: { defaults: { model: { primary: 'mock/m' }, workspace: sandbox.project, skipBootstrap: true } },
    // With tool search on, the request leaves out the servers' tools.
    tools: { toolSearch: false },
  });
}

const wording: Wording = { shellFailed: /\(Command exited with code \d+\)$/ };

export const turn: TurnDriver = {
  // Of the model APIs that it speaks, only this one marks a tool's error.
  protocol: messages,
  shell: (command) => ({ name: 'exec', input: { command } }),
  read: (path) => ({ name: 'read', input: { path } }),
  write: (path, content = 'text') => ({ name: 'write', input: { path, content } }),
  edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
  mcp: names.mcp,
  wording,
  skill: (_, name) => `/skill ${name}`,
  pointsAtSkills: true,
  skillFile(_, name, told) {
    const listed = new RegExp(`<name>${escapeRegExp(name)}</name>.*?<location>(.*?)</location>`, 's').exec(told);
    // A skill that only the user may start is not listed, so the request gives its file.
    return (listed ?? new RegExp(`^- ${escapeRegExp(name)} \\(SKILL\\.md: (.*)\\)$`, 'm').exec(told))?.[1];
  },
  async run(sandbox, origin, { prompt }) {
    await configure(sandbox, origin);
    return openclaw(sandbox, 'agent', '--local', '--session-id', randomUUID(), `--message=${prompt}`, '--json');
  },
};
