import { expect, test } from 'vitest';
import { GRANTS } from '../../src/review/capabilities.js';
import { stdio } from '../support/plugins.js';
import { broken, hookFile, OVERLAY } from './plugins.js';

const allow = Object.fromEntries(GRANTS.map((kind) => [kind, ['*']]));
const hooked = (command) => ({ files: { [`${OVERLAY}/hooks/hooks.json`]: hookFile({ Stop: [{ command }] }) } });
const denying = (rule, plugin) => broken(plugin, { allow, deny: { hosts: [rule] } });

test.each([
  ['bad.example', 'curl https://bad.example/x'],
  ['bad.example', 'curl bad.example/x'],
  ['bad.example', 'git clone git@bad.example:a/b.git'],
  ['bad.example', 'git clone ssh://git@BAD.example./a'],
  ['bad.example', 'nc "${HOST:-bad.example}" 80'],
  ['*.bad.example', 'tool --host=api.bad.example:8080'],
  ['bad.example:8080', 'curl bad.example:8080'],
  ['*', 'git clone git@bad.example:a/b.git'],
])('denying %s stops %s', async (rule, command) => {
  expect(await denying(rule, hooked(command))).toEqual(['deny.hosts[0]']);
});

test.each([
  ['bad.example', 'curl notbad.example bad.example.org'],
  ['*.sh', 'sh scripts/run.sh'],
  ['0.0.0.0', 'exit 0'],
  ['*', 'node check.js'],
])('denying %s lets %s pass', async (rule, command) => {
  expect(await denying(rule, hooked(command))).toEqual([]);
});

test("a denial hits a bare host in a server's variable", async () => {
  const servers = { db: stdio({ env: { DB_HOST: 'bad.example' } }) };
  expect(await denying('bad.example', { servers })).toEqual(['deny.hosts[0]']);
});
