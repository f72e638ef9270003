import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { emit } from '../../src/emit/emit.js';
import { withPlugins } from '../../src/read/load.js';
import { folderWith } from '../support/folders.js';
import { claudeFiles, entryOf, pluginFolder } from '../support/plugins.js';

const using = (source, use) => withPlugins(ADAPTERS, { source }, ({ plugins }) => use(plugins[0].plugin));

test('an input is not taken for a longer one that an override names', async () => {
  const entry = { command: 'node', env: { A: '${API_KEY}' } };
  const settings = {
    inputs: { KEY: { ask: true }, API_KEY: { ask: true } },
    overrides: { cursor: { servers: { db: { entry } } } },
  };
  const claudeCode = ADAPTERS.find(({ id }) => id === 'claude-code');
  const bundle = await using(pluginFolder({ settings }), (plugin) => emit(plugin, claudeCode, ADAPTERS));
  expect(['KEY', 'API_KEY'].map((name) => entryOf(bundle, 'input', name).outcome)).toEqual(['translated', 'dropped']);
});

test("nor for a longer one that a server's script sets", async () => {
  const servers = { db: { command: 'sh', args: ['-c', 'API_KEY=1 run ${KEY}'] } };
  expect(await using(folderWith(claudeFiles({ servers })), ({ inputs }) => inputs.map(({ name }) => name))).toEqual([
    'KEY',
  ]);
});
