import { expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { newFolder } from '../../support/folders.js';
import { pluginFolder } from '../../support/plugins.js';

test('a part whose file does not parse has failed', () => {
  const source = pluginFolder({ files: { 'dev.plugport/claude-code/hooks/hooks.json': '{"hooks":{},}' } });
  const env = { PATH: newFolder(), PLUGPORT_CACHE: newFolder() };
  const [plugin] = cli(['test', source, '--target', 'claude-code', '--json'], { env }).json().matrix.plugins;
  expect(plugin.clients[0].routes.plugport.results).toMatchObject([{ kind: 'hook', result: 'failed' }]);
});
