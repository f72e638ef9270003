import { expect, test } from 'vitest';
import { folderWith } from '../../support/folders.js';
import { built } from '../../support/library.js';
import { claudeFiles, codesOf, entryOf, stdio } from '../../support/plugins.js';
import { markdown, overriding, writtenFor } from './support.js';

const MANIFESTS = {
  'claude-code': '.claude-plugin/plugin.json',
  cursor: '.cursor-plugin/plugin.json',
  'gemini-cli': 'gemini-extension.json',
  codex: '.codex-plugin/plugin.json',
};

const files = {
  'agents/a.md': markdown('name: a\ndescription: Reads.'),
  'commands/c.md': markdown('description: Goes.'),
  'more/hooks.json': { hooks: {} },
};

async function fieldIn(target, field, value) {
  const bundle = await built(target, writtenFor(target, files, overriding(target, { fields: { [field]: value } })));
  return { ...bundle, value: bundle.json(MANIFESTS[target])[field], entry: entryOf(bundle, 'field', field) };
}

test('a folder of agents is listed file by file for Claude Code', async () => {
  const bundle = await built('claude-code', folderWith(claudeFiles({ manifest: { agents: './agents' }, files })), {
    strict: true,
  });
  expect([bundle.ok, bundle.json(MANIFESTS['claude-code']).agents]).toEqual([true, ['./agents/a.md']]);
});

test.each([
  ['claude-code', 'agents', ['agents/a.md'], ['./agents/a.md']],
  ['claude-code', 'commands', 'commands', './commands'],
  ['claude-code', 'hooks', './more', ['./more/hooks.json']],
  ['claude-code', 'repository', { type: 'git', url: 'https://example.com/r' }, 'https://example.com/r'],
  ['claude-code', 'author', 'Ann', { name: 'Ann' }],
  ['claude-code', 'defaultEnabled', 'false', false],
  ['claude-code', 'dependencies', { base: '^1' }, [{ name: 'base', version: '^1' }]],
  ['claude-code', 'userConfig', { k: { min: '1' } }, { k: { type: 'string', title: 'k', description: 'k', min: 1 } }],
  ['cursor', 'agents', ['./agents/'], ['./agents/a.md']],
  ['cursor', 'agents', './agents/a.md', ['./agents/a.md']],
  ['gemini-cli', 'excludeTools', 'write_file, replace', ['write_file', 'replace']],
  ['codex', 'commands', 'commands', './commands'],
])('%s gets "%s": %j as %j', async (target, field, written, wanted) => {
  const bundle = await fieldIn(target, field, written);
  expect([bundle.value, bundle.entry.outcome, codesOf(bundle)]).toEqual([wanted, 'translated', []]);
});

test.each([
  ['claude-code', 'agents', ['./agents/a.md', './gone.md'], ['./agents/a.md'], '"./gone.md"'],
  ['claude-code', 'workflows', '../elsewhere', undefined, 'not in the plugin'],
  ['claude-code', 'channels', [{}], [], '"channels.0.server" is missing'],
  ['gemini-cli', 'contextFileName', 'GONE.md', undefined, '"GONE.md"'],
  ['gemini-cli', 'excludeTools', { write_file: true }, [], 'must be text'],
])('%s refuses "%s": %j, which draws a warning', async (target, field, written, left, cause) => {
  const { value, entry, diagnostics } = await fieldIn(target, field, written);
  expect(value).toEqual(left);
  expect(entry.outcome).toMatch(/degraded|dropped/);
  expect(diagnostics).toMatchObject([{ code: 'client-refuses', message: expect.stringContaining(cause) }]);
});

test.each([
  ['claude-code', 'commands', './commands/'],
  ['claude-code', 'commands', { hi: { content: 'Say hi.' } }],
  ['claude-code', 'someLaterField', [null]],
  ['cursor', 'agents', 'agents'],
])('%s keeps "%s": %j', async (target, field, written) => {
  const { value, entry } = await fieldIn(target, field, written);
  expect([value, entry]).toEqual([written, undefined]);
});

test('an inline command with no text does not become an empty one', async () => {
  const plugin = overriding('claude-code', { fields: { commands: [{ name: 'go' }] } });
  const bundle = await built('gemini-cli', plugin);
  expect([codesOf(bundle), bundle.paths]).toEqual([['part-unreadable'], ['gemini-extension.json']]);
});

test('a level of trust that Hermes refuses becomes the narrower one', async () => {
  const extensions = { 'com.nousresearch.hermes': { servers: { db: { trust: 'ask', timeout: '30' } } } };
  const bundle = await built('hermes', { manifest: { extensions }, servers: { db: stdio() } });
  expect(bundle.json('plugin.json').extensions['com.nousresearch.hermes'].servers.db).toEqual({
    trust: 'untrusted',
    timeout: 30,
  });
  expect(codesOf(bundle)).toEqual(['client-refuses']);
});
