// Installs the pinned clients into a cache outside the checkout. See docs/testing.md.
import { importSource } from '../test/clients/import-source.js';

const { defaultCache, installClients, programs } = await importSource(
  'src/clients/cache.ts',
  'src/clients/install.ts',
  'test/clients/programs.ts',
);

// Leaving through `exit` ends the npm that is running.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const cache = defaultCache();
await installClients(cache, Object.values(programs), (program, state) => {
  console.error(`${state.padEnd(10)} ${program.package}@${program.version}`);
});
console.error(`The clients are in ${cache}`);
