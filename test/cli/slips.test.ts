import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MANIFEST_SCHEMA } from '../../src/model/standard.js';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/folders.js';
import { checked } from '../support/library.js';
import { pluginFolder, remote } from '../support/plugins.js';

const said = (args, cwd) => {
  const { stdout, stderr } = cli(args, { cwd });
  return stdout + stderr;
};

test.each(['server', 'skills/a', 'dev.plugport/claude-code'])(
  'a command run in %s points at the plugin above',
  (folder) => {
    const files = { 'server/index.mjs': '', 'dev.plugport/claude-code/commands/go.md': 'Go.' };
    const output = said(['check'], join(pluginFolder({ skills: ['a'], files }), folder));
    expect([output.includes('inside the plugin in ..'), output.includes('plugport init')]).toEqual([true, false]);
  },
);

test('a manifest with no $schema is told the line to add', async () => {
  const { diagnostics } = await checked(folderWith({ 'plugin.json': { name: 'demo' } }));
  expect(diagnostics).toMatchObject([{ hint: expect.stringContaining(MANIFEST_SCHEMA) }]);
});

test("a misspelt input in a fill's value is an error in the settings", async () => {
  const inputs = { TOKEN: { fills: [{ server: 'api', header: 'Authorization', value: 'Bearer ${TOKN}' }] } };
  const { diagnostics } = await checked({ servers: { api: remote() }, settings: { inputs } });
  expect(diagnostics).toContainEqual(
    expect.objectContaining({
      code: 'settings-invalid',
      file: 'plugin.json',
      message: expect.stringContaining('${TOKEN}'),
    }),
  );
});

test('the hint for a guard with no run bit names its path in the source', async () => {
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: '"${CLAUDE_PLUGIN_ROOT}/guard.sh"' }] }] };
  const files = {
    'dev.plugport/claude-code/hooks/hooks.json': { hooks },
    'dev.plugport/claude-code/guard.sh': '#!/bin/sh\n',
  };
  expect((await checked({ files })).diagnostics).toMatchObject([
    { hint: 'Run: chmod +x dev.plugport/claude-code/guard.sh' },
  ]);
});

test('`pack` says when `install` could not take the release', () => {
  const warns = (targets) =>
    said(['pack', '--target', targets], pluginFolder({ skills: ['a'] })).includes('cannot take');
  expect([warns('codex'), warns('codex,portable')]).toEqual([true, false]);
});

test('help claims no default for --no-clients', () => {
  expect(said(['test', '--help'], folderWith({}))).toMatch(/--no-clients .*tool calls *\n/);
});
