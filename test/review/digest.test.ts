import { expect, test } from 'vitest';
import { inspect } from '../../src/index.js';
import { pluginFolder } from '../support/plugins.js';

test.each([
  ['ships', {}],
  ['is excluded', { exclude: ['.claude-plugin'] }],
  ['is not listed', { files: ['README.md'] }],
])("a hook in a client's manifest that %s changes the digest", async (_, settings) => {
  const digestWith = async (command) => {
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command }] }] };
    const source = pluginFolder({ settings, files: { '.claude-plugin/plugin.json': { name: 'demo', hooks } } });
    const [{ plan }] = (await inspect({ source })).plugins;
    expect(plan.hooks).toHaveLength(1);
    return plan.digest;
  };
  expect(await digestWith('echo one')).not.toBe(await digestWith('echo two'));
});
