import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findCommand } from '../../../src/base/process/search-path.js';
import { portableLayout, test as testPlugins } from '../../../src/index.js';
import { Executable, folderWith } from '../../support/folders.js';
import { pluginFolder } from '../../support/plugins.js';

const CLIENT = `#!${process.execPath}
const fs = require('node:fs');
const [verb, path] = process.argv.slice(2);
const home = process.env.HOME + '/plugin';
if (verb === '--version') console.log('2.0.0');
if (verb === 'add') fs.cpSync(path, home, { recursive: true });
if (verb === 'sees') console.log(fs.existsSync(path));
if (verb === 'skills') console.log(JSON.stringify(fs.readdirSync(home + '/skills').filter((name) => name !== 'refused')));
`;

test.skipIf(process.platform === 'win32').each(['acme', 'codex'])(
  'the probe of an adapter that is passed as %s runs, and its commands are confined',
  async (id) => {
    const PATH = folderWith({ acme: new Executable(CLIENT) });
    for (const tool of ['bwrap', 'prlimit']) {
      const file = findCommand([tool], process.env.PATH);
      if (file) symlinkSync(file, join(PATH, tool));
    }
    vi.stubEnv('PATH', PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    const source = pluginFolder({ skills: ['greet', 'refused'] });
    const seesSource = new Set();
    const probe = {
      add: (sandbox, [{ folder }]) => sandbox.run(['acme', 'add', folder]),
      async observe(sandbox) {
        const ask = async (...args) => JSON.parse((await sandbox.run(['acme', ...args])).stdout);
        seesSource.add(await ask('sees', source));
        return { skills: (await ask('skills')).map((name) => ({ name })), servers: [] };
      },
    };
    const adapter = {
      id,
      label: 'Acme',
      evidence: { ran: '2.0.0' },
      layouts: [portableLayout({})],
      installHint: () => '',
      program: { package: 'acme', version: '2.0.0', command: 'acme' },
      probe: async () => ({ probe }),
    };

    const [client] = (await testPlugins({ source, targets: [id], adapters: [adapter] })).matrix.plugins[0].clients;
    expect(client.routes.plugport.results).toMatchObject([{ result: 'loaded' }, { result: 'failed' }]);
    expect(client.version).toBe('2.0.0');
    expect([...seesSource]).toEqual([client.conditions.isolation !== 'bubblewrap']);
  },
);
