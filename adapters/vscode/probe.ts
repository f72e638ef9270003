import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { outputJson } from 'fs-extra/esm';
import { parseObject } from '../../src/adapter/data.js';
import type { Probe } from '../../src/adapter/index.js';
import { type Listed, type ListedServer, splitQualified } from '../../src/adapter/probing.js';
import { expectationOf, type ObservedServer, type PluginItem, runEditor } from './editor.js';
import { addedFile, turn } from './turn.js';

export const probe: Probe = {
  turn,
  /** In a remote window only the machine's settings can register a plugin. */
  async add(sandbox, plugins) {
    const locations = Object.fromEntries(plugins.map(({ folder }) => [folder, true]));
    const settings = join(sandbox.home, '.local', 'share', 'code-server', 'Machine', 'settings.json');
    await outputJson(settings, { 'chat.pluginLocations': locations, 'chat.tools.global.autoApprove': true });
    await outputJson(addedFile(sandbox), expectationOf(plugins));
  },

  async observe(sandbox, plugins) {
    const { version, skills, commands, agents, servers } = await runEditor(sandbox, expectationOf(plugins));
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
