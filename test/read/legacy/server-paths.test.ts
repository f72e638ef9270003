import { join } from 'node:path';
import { expect, test } from 'vitest';
import { build } from '../../../src/index.js';
import { folderWith, newFolder } from '../../support/folders.js';
import { built, converted } from '../../support/library.js';
import { claudeFiles } from '../../support/plugins.js';

const plugin = (command, ...args) =>
  claudeFiles({ servers: { s: { command, args } }, files: { 'server/s.js': '', 'tsconfig.json': '{}' } });
const warnings = ({ diagnostics }) => diagnostics.filter(({ code }) => /path-from|unexpanded/.test(code));

test.each([
  ['server/s.js', plugin('node', 'server/s.js')],
  ['server/s.js', plugin('sh', '-c', 'exec node ./server/s.js')],
  ['server', plugin('uv', 'run', '--directory', 'server', 'x')],
])("a relative path to the plugin's %s fails a strict build", async (path, files) => {
  const options = { source: folderWith(files), targets: ['claude-code'], out: join(newFolder(), 'out') };
  expect(await build({ ...options, strict: true })).toMatchObject({ ok: false });
  expect(warnings(await built('claude-code', folderWith(files)))).toMatchObject([
    { code: 'path-from-project', hint: `Write \${CLAUDE_PLUGIN_ROOT}/${path}.` },
  ]);
});

test.each([
  ['a path from the root', plugin('node', '${CLAUDE_PLUGIN_ROOT}/server/s.js')],
  ['a path after a change of folder', plugin('sh', '-c', 'cd "${CLAUDE_PLUGIN_ROOT}" && node server/s.js')],
  ["a subcommand, and a project's file", plugin('tool', 'server', '--config', 'tsconfig.json')],
])('%s gets no warning', async (_, files) => {
  expect(warnings(await converted(files))).toEqual([]);
});

test("a script's root with a fallback is the root, and no input", async () => {
  const result = await converted(plugin('sh', '-c', 'node "${CLAUDE_PLUGIN_ROOT:-$PLUGIN_ROOT}/server/s.js"'));
  expect(warnings(result)).toEqual([]);
  expect(result.json('mcp.json').mcpServers.s).toEqual({
    type: 'stdio',
    command: 'sh',
    args: ['-c', 'node "${PLUGIN_ROOT}/server/s.js"'],
  });
  expect(result.json('plugin.json').extensions['dev.plugport'].inputs).toBeUndefined();
});
