import { expect, test } from 'vitest';
import { Executable } from '../../support/folders.js';
import { checked } from '../../support/library.js';
import { codesOf, remote, skillText, stdio } from '../../support/plugins.js';

const server = (fields, files = {}) => ({ servers: { s: fields }, files });
const bundled = (content) => server(stdio({ command: './run' }), { run: content });

test.each([
  ['foreign-placeholder', server(stdio({ args: ['${CLAUDE_PLUGIN_ROOT}/s.js'] }))],
  ['foreign-placeholder', { files: { 'skills/a/SKILL.md': skillText('a', '', 'Run ${CLAUDE_PLUGIN_ROOT}/x') } }],
  ['unexpanded-variable', server(remote({ headers: { Authorization: 'Bearer ${TOKEN}' } }))],
  ['unexpanded-variable', server(remote({ headers: { 'X-Key': '${KEY:-}' } }))],
  ['unexpanded-variable', server(stdio({ env: { K: '${K}' } }))],
  ['command-missing', bundled(undefined)],
  ['command-not-executable', bundled('#!/bin/sh\n')],
  ['command-crlf-shebang', bundled(new Executable('#!/bin/sh\r\n'))],
  ['path-missing', server(stdio({ args: ['${PLUGIN_ROOT}/gone.js'] }))],
  ['skill-loose-field', { files: { 'skills/a/SKILL.md': skillText('a', 'allowed-tools: [Read]\n') } }],
  ['skill-misspelt-field', { files: { 'skills/a/SKILL.md': skillText('a', 'allowed_tools: Read\n') } }],
  ['case-collision', { files: { 'Notes.md': '', 'notes.md': '' } }],
  ['file-name-not-portable', { files: { 'ce:plan.md': '' } }],
])('%s (%#)', async (code, plugin) => {
  expect((await checked(plugin)).diagnostics).toEqual([
    expect.objectContaining({ code, line: expect.any(Number), column: expect.any(Number), hint: expect.any(String) }),
  ]);
});

test("a shell script's variables are the shell's to expand, and its arguments are not", async () => {
  const shell = (...args) => checked(server(stdio({ command: 'sh', args: ['-c', ...args] })));
  expect(codesOf(await shell('exec run "${TOKEN}"'))).toEqual([]);
  expect(codesOf(await shell('exec run "$0"', '${TOKEN}'))).toEqual(['unexpanded-variable']);
});

test('a literal credential is reported and never repeated', async () => {
  const plugin = await checked(server(stdio({ env: { API_TOKEN: 'q8Zr2mVx91LkPw', TOKEN_FILE: 'tokens.json' } })));
  expect(codesOf(plugin)).toEqual(['literal-credential']);
  expect(JSON.stringify(plugin)).not.toContain('q8Zr2mVx91LkPw');
});

test.each([
  ['codex', server(remote({ type: 'sse' })), 'target-drops', /no sse/],
  ['codex', server(remote({ headers: { Authorization: 'none' } })), 'target-needs-bundle', /Authorization/],
  ['claude-code', { name: 'claude-notes' }, 'target-limit', /reserves/],
  ['kiro', { manifest: { keywords: [] } }, 'target-limit', /keywords/],
])('a limit of %s shows only when that target is named (%#)', async (target, plugin, code, message) => {
  expect((await checked(plugin)).diagnostics).toEqual([]);
  const { diagnostics } = await checked(plugin, { targets: [target] });
  expect(diagnostics).toMatchObject([{ code, target, message: expect.stringMatching(message) }]);
});
