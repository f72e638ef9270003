import { expect, test } from 'vitest';
import { built } from '../support/library.js';

async function outcomeFor(name) {
  const { paths, diagnostics } = await built('codex', { files: { [name]: 'DB_PASSWORD=x\n' } });
  return { ships: paths.includes(name), codes: diagnostics.map(({ code }) => code) };
}

test.each(['.env~', '#.env#', '.#.env', '..env.swp', '.env copy', '.env-prod', 'server/.env_local', '.envrc'])(
  '%s never ships',
  async (name) => expect(await outcomeFor(name)).toEqual({ ships: false, codes: [] }),
);

test.each(['prod.env', 'server/Copy of .env'])('%s ships with a warning', async (name) => {
  expect(await outcomeFor(name)).toEqual({ ships: true, codes: ['env-file-ships'] });
});

test.each([
  '.env.example',
  '.env-sample',
  '.envrc.template',
  'example.env',
  'defaults.env',
  '.environment',
  'a.env.js',
])('%s ships', async (name) => expect(await outcomeFor(name)).toEqual({ ships: true, codes: [] }));
