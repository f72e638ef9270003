import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newMachine } from '../install/machine.js';
import { cli } from '../support/cli.js';
import { folderWith, newFolder } from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';

test('`install` says a warning once when its output is piped', () => {
  const source = pluginFolder({ servers: { s: stdio({ command: './gone' }) } });
  const { stdout, stderr } = newMachine({ '.cursor/a': '' }).cli('install', source, '--target', 'cursor', '--yes');
  expect(`${stdout}${stderr}`.match(/\[command-missing\]/g)).toHaveLength(1);
});

test('`convert --out` says that it leaves a catalog behind, unless one plugin was asked for', () => {
  const source = folderWith({
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'shop', plugins: [{ name: 'a', source: './a' }] }),
    'a/.claude-plugin/plugin.json': JSON.stringify({ name: 'a' }),
  });
  const convert = (...flags) => cli(['convert', source, '--out', join(newFolder(), 'out'), ...flags]).stdout;
  expect(convert()).toContain('[catalog-not-converted]');
  expect(convert('--plugin', 'a')).not.toContain('[catalog-not-converted]');
});
