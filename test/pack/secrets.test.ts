import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SERVERS_SCHEMA } from '../../src/model/standard.js';
import { jsonIn } from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';
import { expectRefused, packed } from './releases.js';

// Put together here, so that no scanner finds them in this file.
const TOKEN = ['ghp', 'aB3'.repeat(12)].join('_');
const pem = (more = {}) =>
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem', ...more });
const secretsIn = async (files, settings = undefined) =>
  (await packed({ files, settings }, { dryRun: true })).found.map(({ code, file, line }) => [code, file, line]);

test('a token stops the release, and is never printed', async () => {
  const source = pluginFolder({
    servers: { s: stdio({ args: ['${HOME}'], env: { T: TOKEN } }) },
    files: { 'a.js': `//\nx("${TOKEN}")` },
  });
  writeFileSync(
    join(source, 'mcp.json'),
    JSON.stringify({ mcpServers: jsonIn(source, 'mcp.json').mcpServers, $schema: SERVERS_SCHEMA }),
  );
  const release = await packed(source);
  expectRefused(release, 'secret-in-file', 'secret-in-file');
  expect(release.found[0]).toMatchObject({
    file: 'a.js',
    line: 2,
    column: 4,
    hint: expect.stringContaining('"rule":"github"'),
  });
  expect(JSON.stringify(release)).not.toContain(TOKEN.slice(4, 16));
});

test.each([
  ['a private key', pem()],
  ['a private key with CRLF', pem().replaceAll('\n', '\r\n')],
  ['a private key inside JSON', JSON.stringify({ key: pem().replaceAll('\n', '\r\n') })],
  ['a private key with a passphrase', pem({ cipher: 'aes-128-cbc', passphrase: 'word' })],
  ['an access key id', ['AKIA', 'Q7'.repeat(8)].join('')],
  ['a token behind a byte order mark', `\ufeff${TOKEN}`],
  ['a token in UTF-16', Buffer.from(`\ufeff${TOKEN}`, 'utf16le')],
  ['a token in Latin-1', Buffer.from(`clé ${TOKEN}`, 'latin1')],
  ['a token that a comment excuses', `${TOKEN} // secretlint-disable-line`],
])('%s is found', async (_, content) => {
  expect(await secretsIn({ 'file.txt': content })).toEqual([['secret-in-file', 'file.txt', 1]]);
});

test('a token is found in a binary, and across the edge of a chunk', async () => {
  const lines = 2 ** 19 - 10;
  expect(await secretsIn({ binary: `\0\x01${TOKEN}\0abc`, large: `${'.\n'.repeat(lines)}${TOKEN}\n` })).toEqual([
    ['secret-in-file', 'binary', undefined],
    ['secret-in-file', 'large', lines + 1],
  ]);
});

test('what does not ship, and what only stands for a secret, is let be', async () => {
  const docs = [
    '-----BEGIN PRIVATE KEY-----\n…\n-----END PRIVATE KEY-----',
    'ghp_your_token',
    'account_id = 123456789012',
  ];
  expect(
    await secretsIn({ '.env': TOKEN, 'test/key.pem': pem(), 'README.md': docs.join('\n') }, { exclude: ['test'] }),
  ).toEqual([]);
});

test('an exception covers one rule in one file, and one that covers nothing is reported', async () => {
  const allowSecrets = [
    { file: './a.txt', rule: 'github', reason: 'revoked' },
    { file: 'gone.txt', rule: 'github', reason: 'old' },
  ];
  expect(await secretsIn({ 'a.txt': `${TOKEN}\n${pem()}`, 'b.txt': TOKEN }, { allowSecrets })).toEqual([
    ['secret-allowed', 'a.txt', 1],
    ['secret-in-file', 'a.txt', 2],
    ['secret-in-file', 'b.txt', 1],
    ['secret-exception-unused', 'plugin.json', expect.any(Number)],
  ]);
  const allowed = await packed(
    { files: { 'a.txt': TOKEN }, settings: { allowSecrets: allowSecrets.slice(0, 1) } },
    { strict: true },
  );
  expect(allowed.written).toBe(true);
});
