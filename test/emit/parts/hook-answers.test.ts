import { expect, test } from 'vitest';
import { built } from '../../support/library.js';
import { hookFile, writtenFor } from './support.js';

async function entryFor(target, event, files) {
  const hooks = hookFile(event, { command: 'node "${CLAUDE_PLUGIN_ROOT}/hook.mjs"' });
  const { ledger } = await built(target, writtenFor('claude-code', { ...hooks, ...files }));
  return ledger.find(({ kind }) => kind === 'hook');
}

test.each([
  ['codex', 'PreToolUse', `{ permissionDecision: 'ask' }`, 'it denies'],
  ['gemini-cli', 'PreToolUse', `{ permissionDecision: "allow" }`, 'usual permissions'],
  ['qwen-code', 'PreToolUse', '{ hookSpecificOutput: { updatedInput } }', "tool's arguments"],
  ['cursor', 'PreToolUse', '{ hookSpecificOutput: { updatedInput } }', "call's content"],
  ['gemini-cli', 'PreToolUse', '{ hookSpecificOutput: { additionalContext } }', 'does not reach the model'],
  ['copilot-cli', 'PostToolUse', '{ "continue": false }', 'the turn goes on'],
  ['copilot-cli', 'SessionStart', '{ systemMessage }', 'standard error'],
  ['codex', 'PostToolUse', '{ updatedToolOutput }', 'updatedToolOutput has no effect'],
  ['codex', 'SessionStart', 'process.env.CLAUDE_ENV_FILE', 'CLAUDE_ENV_FILE has no effect'],
])('in %s, a %s script with %s is degraded', async (target, event, script, effect) => {
  expect(await entryFor(target, event, { 'hook.mjs': script })).toMatchObject({
    outcome: 'degraded',
    reason: expect.stringContaining(effect),
  });
  expect((await entryFor(target, event, { 'hook.mjs': 'process.exit(2)' })).outcome).toBe('translated');
});

test('an answer counts in a file that the script imports', async () => {
  const files = { 'lib/say.mjs': `{ permissionDecision: 'ask' }` };
  const outcome = async (script) => (await entryFor('codex', 'PreToolUse', { ...files, 'hook.mjs': script })).outcome;
  expect([await outcome(`import './lib/say.mjs';`), await outcome('')]).toEqual(['degraded', 'translated']);
});

test('context and a halt at a stop are carried', async () => {
  const script = '{ continue: false, hookSpecificOutput: { additionalContext } }';
  expect((await entryFor('copilot-cli', 'Stop', { 'hook.mjs': script })).outcome).toBe('translated');
});
