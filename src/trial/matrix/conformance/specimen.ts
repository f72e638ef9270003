import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Files, textFile } from '../../../base/tree/file.js';
import type { Adapter } from '../../../model/contract/adapter.js';
import { memoryPlugin, skillFile } from '../memory-plugin.js';
import serverSource from '../reporting-server.mjs?raw';
import { type ConformanceRule, SKILLS, type Specimen, type Start } from './rules.js';

export const SPECIMEN_NAME = 'conformance';
const SCRIPT = 'server.mjs';
export const SCRIPT_FILES: Files = new Map([[SCRIPT, textFile(serverSource)]]);

/**
 * A plugin that tests the rules at once. Its servers start from a script in `folder`, outside the plugin,
 * so that a client which cannot find a plugin's files still shows how it treats the other rules.
 */
export function specimenOf(adapters: readonly Adapter[], rules: readonly ConformanceRule[], folder = '', port = 1) {
  const script = join(folder, SCRIPT);
  const entryOf = (id: string, server: Specimen) => {
    if (server.type !== 'stdio')
      return { ...server, url: `http://127.0.0.1:${port}/${server.type === 'sse' ? 'sse' : 'http'}/${id}` };
    // Naming the plugin's folder makes it a server that needs the package, as most do.
    const args = [script, reportFile(folder, id), '${PLUGIN_ROOT}', ...(server.args ?? [])];
    return { command: 'node', ...server, args };
  };
  const servers = rules.flatMap(({ id, server }) => (server ? [[id, entryOf(id, server)]] : []));
  return memoryPlugin(adapters, SPECIMEN_NAME, Object.fromEntries(servers), {
    [`skills/${SKILLS.plain}/SKILL.md`]: skillFile(SKILLS.plain),
    ...(rules.some(({ id }) => id === 'nested') && {
      [`skills/group/${SKILLS.nested}/SKILL.md`]: skillFile(SKILLS.nested),
    }),
    'work/note.txt': textFile('A folder to start in.\n'),
    'bin/serve': textFile('#!/bin/sh\nexec node "$@"\n', true),
    'bin/exit': textFile('#!/bin/sh\nexit 3\n', true),
  });
}

const reportFile = (folder: string, id: string) => join(folder, `${id}.json`);

/** How a rule's server was started, if it was. */
export function readStart(folder: string, id: string): Start | undefined {
  const file = reportFile(folder, id);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}
