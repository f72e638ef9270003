import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { outputFile, outputJson } from 'fs-extra/esm';

const SCHEMAS = 'https://agent-plugins.org/schemas/1.0.0';

/** Writes a portable plugin with one skill, and a server that reports how it was started. */
export async function writeReportingPlugin(folder, { name, skill, servers }) {
  const manifest = { $schema: `${SCHEMAS}/plugin.schema.json`, name, version: '1.0.0', description: 'Reports.' };
  await outputJson(join(folder, 'plugin.json'), manifest);
  await outputJson(join(folder, 'mcp.json'), { $schema: `${SCHEMAS}/mcp.schema.json`, mcpServers: servers });
  await outputFile(
    join(folder, 'skills', skill, 'SKILL.md'),
    `---\nname: ${skill}\ndescription: Greets the user.\n---\n\nSay hello.\n`,
  );
  await outputFile(join(folder, 'work dir', 'note.txt'), 'A folder to start in.\n');
  await copyFile(new URL('../../src/trial/matrix/reporting-server.mjs', import.meta.url), join(folder, 'server.mjs'));
  const script = '#!/bin/sh\nexec node "$(dirname "$0")/../server.mjs" "$@"\n';
  await outputFile(join(folder, 'bin', 'serve'), script, { mode: 0o755 });
}

/** An `mcp.json` entry that starts the reporting server, by `node` or by a `./` shell script. */
export function reportingServer({ runtime, reportFile, args = [], env = {}, cwd }) {
  const start =
    runtime === 'node'
      ? { command: 'node', args: ['${PLUGIN_ROOT}/server.mjs', ...args] }
      : { command: './bin/serve', args };
  return { type: 'stdio', ...start, env: { ...env, REPORT_FILE: reportFile }, cwd };
}

/** What the server wrote when it last started, or nothing if it never did. */
export function readReport(reportFile) {
  return readFile(reportFile, 'utf8').then(JSON.parse, () => undefined);
}
