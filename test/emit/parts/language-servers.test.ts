import { describe, expect, test } from 'vitest';
import { folderWith } from '../../support/folders.js';
import { built, checked, converted } from '../../support/library.js';
import { claudeFiles, codesOf, entryOf } from '../../support/plugins.js';

const claude = { go: { command: 'gopls', extensionToLanguage: { '.go': 'go' } } };
const copilot = { lspServers: { go: { command: 'gopls', fileExtensions: { '.go': 'go' } } } };
const writtenFor = (target, servers) => ({ files: { [`dev.plugport/${target}/.lsp.json`]: servers } });

test.each([
  ['claude-code', copilot, '.lsp.json', claude],
  ['copilot-cli', claude, 'com.github.copilot/lsp.json', copilot],
])("%s gets its own form of the other client's", async (target, written, path, wanted) => {
  const bundle = await built(target, writtenFor(target, written));
  expect([bundle.json(path), codesOf(bundle)]).toEqual([wanted, []]);
});

describe("a root plugin.json with no $schema, beside a file in Claude Code's shape", () => {
  const files = { 'plugin.json': { name: 'demo' }, '.lsp.json': claude };

  test.each([
    ['as it is', () => folderWith(files)],
    ['once converted', async () => (await converted(files)).folder],
  ])('gives Claude Code its language server %s', async (_, source) => {
    const bundle = await built('claude-code', await source());
    expect(bundle.json('.lsp.json')).toEqual(claude);
    expect(entryOf(bundle, 'lsp', 'go').outcome).toMatch(/kept|translated/);
  });
});

test('one that is refused is named, and does not take the others along', async () => {
  const bundle = await built('claude-code', writtenFor('claude-code', { ...claude, c: { command: 'cc' } }));
  expect([bundle.json('.lsp.json'), entryOf(bundle, 'lsp', 'c').outcome]).toEqual([claude, 'dropped']);
  expect(bundle.diagnostics).toMatchObject([{ message: expect.stringContaining('extensionToLanguage') }]);
});

test('a command with its arguments in it draws a warning', async () => {
  const manifest = { lspServers: { go: { ...claude.go, command: 'go pls' } } };
  const { diagnostics } = await built('claude-code', folderWith(claudeFiles({ manifest })));
  expect(diagnostics).toContainEqual(expect.objectContaining({ message: expect.stringContaining('"args"') }));
});

test.each(['codex', 'gemini-cli', 'cursor', 'vscode'])('%s runs none, which fails a strict build', async (target) => {
  const bundle = await built(target, writtenFor('claude-code', claude), { strict: true });
  expect([bundle.ok, entryOf(bundle, 'lsp', 'go').outcome]).toEqual([false, 'dropped']);
});

test('the settings can omit it', async () => {
  const plugin = { ...writtenFor('claude-code', claude), settings: { overrides: { codex: { omit: ['lsp'] } } } };
  expect((await checked(plugin, { targets: ['codex'] })).diagnostics).toEqual([]);
  expect((await built('codex', plugin, { strict: true })).ok).toBe(true);
});
