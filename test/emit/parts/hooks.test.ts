import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { openQuote } from '../../../src/read/parts/shell.js';
import { built } from '../../support/library.js';
import { codesOf } from '../../support/plugins.js';
import { hookFile, writtenFor } from './support.js';

const claudeHook = (target, event, handler, matcher?) =>
  built(target, writtenFor('claude-code', hookFile(event, { command: 'true', ...handler }, matcher)));
const hookEntries = ({ ledger }) => ledger.filter(({ kind }) => kind === 'hook');

test.each([
  [
    'gemini-cli',
    'hooks/hooks.json',
    { BeforeTool: [{ matcher: '^(write_file|replace|mcp_.*)$', hooks: [{ timeout: 7000 }] }] },
  ],
  [
    'qwen-code',
    'hooks/hooks.json',
    { PreToolUse: [{ matcher: '^(write_file|edit|mcp__.*)$', hooks: [{ timeout: 7 }] }] },
  ],
  ['cursor', 'hooks/hooks.json', { preToolUse: [{ matcher: '^(Write|MCP:.*)$', timeout: 7 }] }],
  ['codex', 'com.openai/hooks/hooks.json', { PreToolUse: [{ matcher: 'apply_patch|Write|Edit|mcp__.*' }] }],
  [
    'copilot-cli',
    'com.github.copilot/hooks/hooks.json',
    { preToolUse: [{ matcher: 'create|apply_patch|edit|.*-.*', timeoutSec: 7 }] },
  ],
])('%s gets its own event, tool names and unit of time', async (target, file, hooks) => {
  const bundle = await claudeHook(target, 'PreToolUse', { timeout: 7 }, 'Write|Edit|mcp__db__drop');
  expect(bundle.json(file)).toMatchObject({ hooks });
  expect(hookEntries(bundle)[0].reason).toContain('needs Node');
});

test('a timeout in quotes is carried, and is an error for the client that refuses it', async () => {
  const bundle = await claudeHook('gemini-cli', 'Stop', { timeout: '30' });
  expect(bundle.json('hooks/hooks.json').hooks.AfterAgent[0].hooks[0].timeout).toBe(30_000);
  expect(codesOf(bundle)).toEqual(['hook-invalid']);
});

test('a guard for both of its own shells loses nothing where there is one', async () => {
  expect(hookEntries(await claudeHook('gemini-cli', 'PreToolUse', {}, 'Bash|PowerShell'))[0].outcome).toBe(
    'translated',
  );
});

test.skipIf(process.platform === 'win32')('in Codex, a guard denies where there is no Node', async () => {
  const statusOf = async (event) => {
    const { hooks } = (await claudeHook('codex', event, {})).json('com.openai/hooks/hooks.json');
    return spawnSync('/bin/sh', ['-c', hooks[event][0].hooks[0].command], { env: { PATH: '/nowhere' } }).status;
  };
  expect([await statusOf('PreToolUse'), await statusOf('Stop')]).toEqual([2, 127]);
});

test('a matcher that is more than a list is left to the bridge', async () => {
  const bundle = await claudeHook('gemini-cli', 'PreToolUse', {}, '^(?!Read)');
  expect(bundle.json('hooks/hooks.json').hooks.BeforeTool[0]).not.toHaveProperty('matcher');
});

test.each([
  ['an event', 'PermissionRequest', {}, undefined],
  ['a handler type', 'PreToolUse', { type: 'http', url: 'https://example.com' }, undefined],
  ['a tool', 'PreToolUse', {}, 'ExitPlanMode'],
])('a guard on %s with no counterpart is dropped, with a warning at its line', async (_, event, handler, matcher) => {
  const bundle = await claudeHook('gemini-cli', event, handler, matcher);
  expect(hookEntries(bundle)).toMatchObject([{ outcome: 'dropped' }]);
  expect(bundle.diagnostics).toMatchObject([{ code: 'guard-lost', severity: 'warning', target: 'gemini-cli' }]);
  expect(bundle.diagnostics[0].line).toBeGreaterThan(1);
  expect(bundle.paths).toEqual(['gemini-extension.json']);
});

test('a hook that is carried and cannot block is a warning too', async () => {
  const bundle = await claudeHook('gemini-cli', 'PreCompact', {});
  expect([hookEntries(bundle)[0].outcome, ...codesOf(bundle)]).toEqual(['degraded', 'guard-lost']);
});

test('a dropped hook that only watches is no warning', async () => {
  const bundle = await claudeHook('gemini-cli', 'Notification', {});
  expect([hookEntries(bundle)[0].outcome, ...codesOf(bundle)]).toEqual(['dropped']);
});

test('a script that reads the transcript, or a file that the bundle lacks, is degraded', async () => {
  const files = {
    ...hookFile('Stop', { command: 'sh "${CLAUDE_PLUGIN_ROOT}"/stop.sh ${CLAUDE_PLUGIN_ROOT}/commands/a.md' }),
    'stop.sh': 'jq .transcript_path',
    'commands/a.md': 'Do a.',
  };
  const [{ outcome, reason }] = hookEntries(await built('gemini-cli', writtenFor('claude-code', files)));
  expect(outcome).toBe('degraded');
  expect(reason).toMatch(/transcript.*commands\/a\.md/);
});

test.each([
  ['a', ''],
  ['"a', '"'],
  [`"it's`, '"'],
  [`'a\\' "`, '"'],
  ['"$(cat ', ''],
  ['"$(cat "a', '"'],
  ['"$(a) \\" (', '"'],
])('after %s the open quote is %j', (text, quote) => expect(openQuote(text)).toBe(quote));
