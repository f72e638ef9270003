import { expect, test } from 'vitest';
import { inspect } from '../../src/index.js';
import { pluginFolder, sessionHook } from '../support/plugins.js';

test.each([
  ['ships', {}],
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

test("a client's manifest that is excluded gives no hook, and a warning says so", async () => {
  const files = { '.claude-plugin/plugin.json': { name: 'demo', ...sessionHook('echo private') } };
  const [plugin] = (await inspect({ source: pluginFolder({ settings: { exclude: ['.claude-plugin'] }, files }) }))
    .plugins;
  expect(plugin.plan.hooks).toEqual([]);
  expect(plugin.diagnostics).toMatchObject([{ code: 'file-withheld', file: '.claude-plugin/plugin.json' }]);
  expect(JSON.stringify(plugin)).not.toContain('echo private');
});
