import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { built, checked } from '../../support/library.js';
import { codesOf, pluginFolder } from '../../support/plugins.js';
import { hookFile, writtenFor } from './support.js';

const RUN = { type: 'command', command: 'true' };
const group = (handler = {}, matcher?) => [{ matcher, hooks: [{ ...RUN, ...handler }] }];
const withHooks = (dialect, document) => writtenFor(dialect, { 'hooks/hooks.json': document });
const findings = async (plugin) =>
  (await checked(plugin)).diagnostics.map(({ code, message }) => `${code}: ${message}`);

describe('a hook file in its own dialect', () => {
  test.each([
    ['claude-code', { hooks: { Stop: group()[0] } }, /^hook-invalid.*skips.*must be a list/],
    ['claude-code', { hooks: { PreToolUse: group({ timeout: '30' }) } }, /^hook-invalid.*loads none.*"timeout"/],
    ['claude-code', { hooks: { Stop: [RUN] } }, /^hook-invalid.*list named "hooks"/],
    ['claude-code', { hooks: { Stop: group({ type: undefined }) } }, /^hook-invalid.*"type"/],
    ['claude-code', { hooks: { Stop: [{ hooks: ['true'] }] } }, /^hook-invalid.*must be an object/],
    ['claude-code', { hooks: { Stop: group({}, ['Bash']) } }, /^hook-invalid.*"matcher"/],
    ['claude-code', { Stop: group() }, /^hook-invalid.*inside "hooks"/],
    ['claude-code', { hooks: group() }, /^hook-invalid.*must be an object/],
    ['claude-code', { hooks: { PreTooluse: group() } }, /^hook-misread.*Did you mean "PreToolUse"/],
    ['claude-code', { hooks: { PreToolUse: group({}, 'Bash(') } }, /^hook-misread.*no regular expression/],
    ['codex', { version: 1, hooks: { Stop: group() } }, /^hook-invalid.*loads none.*"version"/],
    ['codex', { hooks: { Stop: group({ timeout: 1.5 }) } }, /^hook-invalid.*whole number/],
    ['codex', { hooks: { Stop: group({ args: ['a'] }) } }, /^hook-misread.*"args"/],
    ['copilot-cli', { version: 2, hooks: { agentStop: [RUN] } }, /^hook-invalid.*"version"/],
    ['copilot-cli', { hooks: { preToolUse: [{ ...RUN, matcher: 'Bash' }] } }, /^hook-misread.*no such tool/],
    ['cursor', { hooks: { stop: [RUN] } }, /^hook-invalid.*"version"/],
    ['cursor', { version: 1, hooks: { Stop: [RUN] } }, /^hook-invalid.*loads none.*no event/],
    ['gemini-cli', { hooks: { AfterAgent: group({ timeout: 30 }) } }, /^hook-misread.*milliseconds/],
    ['gemini-cli', { hooks: { SessionStart: group({}, 'startup|resume') } }, /^hook-misread.*one exact word/],
    ['gemini-cli', { hooks: { BeforeTool: group({}, 'Bash') } }, /^hook-misread.*no such tool/],
    ['qwen-code', { hooks: { BeforeTool: group() } }, /^hook-misread.*no event/],
  ])('%s is told of %j', async (dialect, document, finding) =>
    expect(await findings(withHooks(dialect, document))).toEqual([expect.stringMatching(finding)]),
  );

  test.each([
    ['claude-code', { $schema: 'a', hooks: { Notification: group(), PreToolUse: group({}, 'PowerShell|Edit') } }],
    ['copilot-cli', { hooks: { agentStop: [{ bash: 'true' }], PreToolUse: group({}, 'Bash') } }],
    ['cursor', { hooks: { Stop: group() } }],
    ['cursor', { version: 1, hooks: { stop: [{ command: 'true', loop_limit: null }] } }],
    ['qwen-code', { PreToolUse: group({ timeout: '30' }, 'Write|Edit') }],
  ])('%s takes %j', async (dialect, document) => expect(await findings(withHooks(dialect, document))).toEqual([]));

  test('an event that stands twice is an error at the second', async () => {
    const list = JSON.stringify(group());
    const { diagnostics } = await checked(
      withHooks('claude-code', `{"hooks":{"PreToolUse":${list},\n"PreToolUse":[]}}`),
    );
    expect(diagnostics).toMatchObject([{ code: 'json-duplicate-key', severity: 'error', line: 2 }]);
  });

  test.each(['.lsp.json', '.claude-plugin/plugin.json'])(
    'a key that stands twice in %s is an error too',
    async (path) => {
      const plugin = writtenFor('claude-code', { [path]: '{"go":{},"go":{}}' });
      expect(codesOf(await checked(plugin))).toContain('json-duplicate-key');
    },
  );

  test('a guard that stands in place of its list is carried to other clients', async () => {
    const bundle = await built('gemini-cli', withHooks('claude-code', { hooks: { PreToolUse: group({}, 'Bash')[0] } }));
    expect(bundle.json('hooks/hooks.json').hooks.BeforeTool).toHaveLength(1);
  });
});

describe("a hook's script", () => {
  const files = { 's.cjs': '', 's.sh': '#!/bin/sh\n', 'crlf.sh': '#!/bin/sh\r\n', 'out/s.js': '' };
  const plugin = (dialect, hooks) => writtenFor(dialect, hooks, { files, settings: { exclude: ['out'] } });
  const claude = (handler) => plugin('claude-code', hookFile('Stop', handler));
  const cursor = (event, command) =>
    plugin('cursor', { 'hooks/hooks.json': { version: 1, hooks: { [event]: [{ command }] } } });
  const unreachable = (cause) => [expect.stringMatching(new RegExp(`^hook-script-unreachable.*${cause}`))];

  test.each([
    ['node ./s.cjs', "in the user's project, not in the plugin"],
    ['true && A=1 node --no-warnings s.cjs 2>/dev/null', 'not in the plugin'],
    ['python3 scripts/gone.py', 'no such file either'],
    ['node "${CLAUDE_PLUGIN_ROOT}/gone.cjs"', 'has no gone.cjs'],
    ['true\n$CLAUDE_PLUGIN_ROOT/gone', 'has no gone'],
    ['node ${CLAUDE_PLUGIN_ROOT}/out/s.js', 'does not ship'],
    ['${CLAUDE_PLUGIN_ROOT}/crlf.sh', 'CRLF'],
    ['node ${PLUGIN_ROOT}/s.cjs', 'is empty there'],
    ['node /Users/ann/plugin/s.cjs', 'one machine only'],
  ])('is out of reach in %j', async (command, cause) =>
    expect(await findings(claude({ command }))).toEqual(unreachable(cause)),
  );

  test.each([
    'node "${CLAUDE_PLUGIN_ROOT}/s.cjs" ./other.js > log/out.sh',
    'sh ${CLAUDE_PLUGIN_ROOT}/s.sh',
    'cd "$CLAUDE_PLUGIN_ROOT" && node s.cjs',
    '"$CLAUDE_PROJECT_DIR"/check.sh',
    '[ -f lint.sh ] && sh lint.sh',
    './gradlew check',
    'python3 -m pytest a.py',
    'node ${',
  ])('is no fault in %j', async (command) => expect(await findings(claude({ command }))).toEqual([]));

  test('is looked for among the arguments', async () =>
    expect(await findings(claude({ command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/gone.js'] }))).toEqual(
      unreachable('gone.js'),
    ));

  test('is found from where each event starts', async () => {
    expect(await findings(cursor('preToolUse', 'node ./s.cjs'))).toEqual([]);
    expect(await findings(cursor('preToolUse', 'node ./gone.cjs'))).toEqual(unreachable('has no gone.cjs'));
    expect(await findings(cursor('stop', 'node ./s.cjs'))).toEqual(unreachable('not in the plugin'));
  });

  test.skipIf(process.platform === 'win32')('must be executable when it is the program', async () => {
    const folder = pluginFolder(claude({ command: '"${CLAUDE_PLUGIN_ROOT}/s.sh"' }));
    chmodSync(join(folder, 's.sh'), 0o644);
    expect(await findings(folder)).toEqual(unreachable('not executable'));
    chmodSync(join(folder, 's.sh'), 0o755);
    expect(await findings(folder)).toEqual([]);
  });
});
