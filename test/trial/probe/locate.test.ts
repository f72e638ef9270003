import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locateClient } from '../../../src/trial/clients/locate.js';
import { Executable, folderWith, Link } from '../../support/folders.js';

const program = { package: '@acme/client', version: '2.0.0', command: 'client' };

test.skipIf(process.platform === 'win32')('PATH comes first, then the pinned version, then the newest', () => {
  const versions = ['1.9.0', '2.0.0', '1.10.0', '3.0.0.partial-x'];
  const cache = folderWith(
    Object.fromEntries(versions.map((version) => [`clients/client@${version}/node_modules/.bin/client`, ''])),
  );
  const prefix = folderWith({
    'lib/node_modules/@acme/client/package.json': { version: '0.5.0' },
    'lib/node_modules/@acme/client/cli.js': new Executable(''),
    'bin/client': new Link('../lib/node_modules/@acme/client/cli.js'),
  });
  const copies = locateClient(program, { path: join(prefix, 'bin'), cache });
  expect(copies.map(({ from, version }) => `${from} ${version}`)).toEqual([
    'PATH 0.5.0',
    'cache 2.0.0',
    'cache 1.10.0',
    'cache 1.9.0',
  ]);
});
