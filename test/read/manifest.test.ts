import { describe, expect, test } from 'vitest';
import { MANIFEST_SCHEMA } from '../../src/model/standard.js';
import { folderWith } from '../support/folders.js';
import { built, checked } from '../support/library.js';
import { codesOf } from '../support/plugins.js';

describe('a manifest that is rejected', () => {
  test.each([
    ['a name with capitals', { name: 'Demo' }, 'manifest-invalid'],
    ['a name with ..', { name: 'a..b' }, 'manifest-invalid'],
    ['a name of 65 characters', { name: 'a'.repeat(65) }, 'manifest-invalid'],
    ['no name', { name: undefined }, 'manifest-invalid'],
    ['a numeric version', { version: 1 }, 'manifest-invalid'],
    ['a string author', { author: 'Ada' }, 'manifest-invalid'],
    ['an unknown author field', { author: { phone: '1' } }, 'manifest-invalid'],
    ['a namespace that is no object', { extensions: { 'com.example': 1 } }, 'manifest-invalid'],
    ['a later major version', { $schema: MANIFEST_SCHEMA.replace('1.0.0', '2.0.0') }, 'schema-unsupported'],
  ])('%s', async (_title, manifest, code) => {
    const plugin = await checked({ manifest, skills: ['a'] });
    expect(plugin).toMatchObject({ rejected: true, skills: [], diagnostics: [{ code, file: 'plugin.json' }] });
  });

  test('the 1.1 draft is named as such', async () => {
    const { diagnostics } = await checked({ manifest: { $schema: MANIFEST_SCHEMA.replace('1.0.0', '1.1.0') } });
    expect(diagnostics[0].message).toMatch(/1\.1\.0.*unpublished working draft/);
  });

  test.each([
    ['{\n  // note\n}', /does not allow comments/, 2],
    ['{\n  "name": "a",\n}', /trailing comma/, 2],
    ['{“name”: "a"}', /straight double quotes/, 1],
    ['', /empty/, 1],
    [Buffer.from('\ufeff{}', 'utf16le'), /not UTF-8/, 1],
    ['['.repeat(100_000), /nested more than 100/, 1],
  ])('a syntax fault is named with its line (%#)', async (text, cause, line) => {
    const { diagnostics } = await checked({ files: { 'plugin.json': text } });
    expect(diagnostics).toEqual([expect.objectContaining({ line, message: expect.stringMatching(cause) })]);
  });
});

test('an unknown field and a non-object `extensions` are reported and ignored', async () => {
  const plugin = await checked({ manifest: { licence: 'MIT', extensions: false }, skills: ['a'] });
  expect(plugin).toMatchObject({ rejected: false, skills: ['a'] });
  expect(codesOf(plugin).sort()).toEqual(['extensions-not-object', 'manifest-unknown-field']);
  expect(plugin.diagnostics.map(({ hint }) => hint)).toContain('Did you mean "license"?');
});

test('a duplicate key is an error that points at the second', async () => {
  const text = `{"$schema": "${MANIFEST_SCHEMA}",\n"name": "a",\n"name": "b"}`;
  const { diagnostics } = await checked({ files: { 'plugin.json': text } });
  expect(diagnostics).toMatchObject([{ code: 'json-duplicate-key', line: 3, column: 1 }]);
});

test('a misspelt setting is an error, and the other settings still apply', async () => {
  const bundle = await built('portable', { settings: { exlude: ['a'], exclude: ['b'] }, files: { a: '', b: '' } });
  expect(bundle.diagnostics).toMatchObject([{ code: 'settings-invalid', hint: 'Did you mean "exclude"?' }]);
  expect(bundle.paths).toEqual(['a', 'plugin.json']);
});

test('`check` sends a legacy bundle to `convert`', async () => {
  const plugin = await checked(folderWith({ '.claude-plugin/plugin.json': { name: 'old' } }));
  expect(plugin).toMatchObject({ name: 'old', rejected: true, diagnostics: [{ code: 'legacy-format' }] });
  expect(plugin.diagnostics[0].message).toMatch(/Claude Code plugin.*plugport convert/);
});
