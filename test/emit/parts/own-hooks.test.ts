import { expect, test } from 'vitest';
import { build, convert } from '../../../src/index.js';
import { quotePaths } from '../../../src/read/parts/shell.js';
import { folderWith, jsonIn } from '../../support/folders.js';
import { built } from '../../support/library.js';
import { codesOf } from '../../support/plugins.js';
import { hookFile, overriding, writtenFor } from './support.js';

const BARE = 'node ${CLAUDE_PLUGIN_ROOT}/s.cjs';
const QUOTED = 'node "${CLAUDE_PLUGIN_ROOT}/s.cjs"';
const group = (handler) => [{ hooks: [{ type: 'command', command: 'true', ...handler }] }];
const outcomes = ({ ledger }) => ledger.flatMap(({ kind, outcome }) => (kind === 'hook' ? [outcome] : []));
const files = { 's.cjs': '' };

test.each([
  ['a ${R}/b.js; ${R}/c', 'a "${R}/b.js"; "${R}/c"'],
  ['a --b=$R/*.js $ROOM', 'a --b="$R/"*.js $ROOM'],
  ['a ${R}${/}b.js', 'a "${R}${/}b.js"'],
  ['cat ${R}/a <<E\n${R}\nE', 'cat "${R}/a" <<E\n${R}\nE'],
  ['a "$(cat ${R}/b)"', 'a "$(cat "${R}/b")"'],
  [`a "\${R}/b" '\${R}' \\$R`, `a "\${R}/b" '\${R}' \\$R`],
])('%s is quoted as %s', (command, quoted) => expect(quotePaths(command, ['${R}', '$R'])).toBe(quoted));

test.each([
  ['claude-code', 'Stop', BARE, QUOTED],
  ['gemini-cli', 'AfterAgent', 'node ${extensionPath}/s.cjs', 'node "${extensionPath}/s.cjs"'],
])("%s gets its own hook with the plugin's folder in quotes", async (target, event, command, quoted) => {
  const bundle = await built(target, writtenFor(target, hookFile(event, { command }), { files }));
  expect(bundle.json('hooks/hooks.json').hooks[event][0].hooks[0].command).toBe(quoted);
  expect(outcomes(bundle)).toEqual(['translated']);
});

test('a hook that needs no quotes keeps its bytes', async () => {
  const hooks = {
    Stop: group({ command: QUOTED }),
    SessionEnd: group({ command: '${CLAUDE_PLUGIN_ROOT}/s', args: [] }),
  };
  const text = JSON.stringify({ hooks });
  const bundle = await built('claude-code', writtenFor('claude-code', { 'hooks/hooks.json': text }));
  expect([bundle.text('hooks/hooks.json'), ...outcomes(bundle)]).toEqual([text, 'kept', 'kept']);
});

test('a hook in a manifest is quoted too, beside one that is omitted', async () => {
  const hooks = { SessionEnd: group({}), Stop: group({ command: BARE }) };
  const settings = overriding('claude-code', { fields: { hooks }, omit: ['hook:SessionEnd'] });
  const bundle = await built('claude-code', { ...settings, files });
  expect(bundle.json('.claude-plugin/plugin.json').hooks).toEqual({ Stop: group({ command: QUOTED }) });
});

test('in place, the file stays as its author wrote it, and the hook is degraded', async () => {
  const hooks = hookFile('Stop', { command: BARE });
  const source = folderWith({ '.claude-plugin/plugin.json': { name: 'demo', version: '1.0.0' }, ...hooks, ...files });
  await convert({ source, inPlace: true, yes: true });
  const { plugins } = await build({ source, inPlace: true });
  expect(outcomes(plugins[0].targets['claude-code'])).toEqual(['degraded']);
  expect(jsonIn(source, 'hooks/hooks.json')).toEqual(hooks['hooks/hooks.json']);
});

test.each([
  ['Stop', ['kept', 'dropped']],
  ['PreToolUse', ['dropped', 'dropped']],
])('what Claude Code refuses for a fault in %s is dropped', async (event, expected) => {
  const hooks = { SessionEnd: group({}), [event]: group({ timeout: '30' }) };
  const bundle = await built('claude-code', writtenFor('claude-code', { 'hooks/hooks.json': { hooks } }));
  expect([outcomes(bundle), codesOf(bundle).sort()]).toEqual([expected, ['guard-lost', 'hook-invalid']]);
});

test('a translated hook that joins a refused file is dropped with it', async () => {
  const files = { 'dev.plugport/codex/hooks/hooks.json': { version: 1, hooks: { SessionEnd: group({}) } } };
  const bundle = await built('codex', writtenFor('claude-code', hookFile('Stop', { command: 'true' }), { files }));
  expect(outcomes(bundle)).toEqual(['dropped', 'dropped']);
});
