import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { textIn } from '../../support/folders.js';
import { built } from '../../support/library.js';
import { remote } from '../../support/plugins.js';
import { bridgeOf, hookFile, writtenFor } from './support.js';

const RECORD = 'cat >> "$HOME/calls"; echo >> "$HOME/calls"';
const SAY = 'printf %s "$OUT"; printf %s "$ERR" >&2; exit "${STATUS:-0}"';

async function bridged(target, dialect, files, more?) {
  const bridge = bridgeOf(await built(target, writtenFor(dialect, files, more)), target);
  const calls = () =>
    existsSync(join(bridge.home, 'calls'))
      ? textIn(bridge.home, 'calls')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  /** Has the script give this output and exit status. */
  const says = (input, output, STATUS = '0', ERR = '') =>
    bridge.fire(input, { env: { OUT: typeof output === 'string' ? output : JSON.stringify(output), STATUS, ERR } });
  return { ...bridge, calls, says };
}

const claudeHook = (target, event, handler, matcher?, more?) =>
  bridged(target, 'claude-code', hookFile(event, handler, matcher), more);
const cursorHook = (target, event, handler) =>
  bridged(target, 'cursor', { 'hooks/hooks.json': { version: 1, hooks: { [event]: [handler] } } });
const GEMINI_SHELL = { tool_name: 'run_shell_command', tool_input: { command: 'ls' } };
const CLAUDE_SHELL = { tool_name: 'Bash', tool_input: { command: 'ls' } };
const permission = (permissionDecision, more = {}) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, ...more },
});

describe("a Claude Code guard's answer in Gemini CLI", () => {
  let guard: Awaited<ReturnType<typeof bridged>>;
  beforeAll(async () => {
    guard = await claudeHook('gemini-cli', 'PreToolUse', { command: SAY }, 'Bash');
  });

  test.each([
    ['its own shape', permission('deny', { permissionDecisionReason: 'No.' })],
    ["Copilot's", { permissionDecision: 'deny', permissionDecisionReason: 'No.' }],
    ["Cursor's", { permission: 'deny', user_message: 'No.' }],
    ["Gemini's", { decision: 'deny', reason: 'No.' }],
    ['one after a log line', 'checking\n{\n"decision": "block", "reason": "No."}'],
  ])('denies in %s', (_, output) =>
    expect(guard.says(GEMINI_SHELL, output)).toEqual({ decision: 'deny', reason: 'No.' }),
  );

  test.each([
    ['exit 2 with no words', '', '2'],
    ['a denial with a failing exit', permission('deny'), '1'],
    ['a question', permission('ask'), '0'],
    ['a halt', { continue: false }, '0'],
  ])('%s denies', (_, output, status) => {
    expect(guard.says(GEMINI_SHELL, output, status)).toMatchObject({
      decision: 'deny',
      reason: expect.stringMatching(/\w/),
    });
  });

  test('exit 3 only warns, as in its own client', () => {
    expect(guard.says(GEMINI_SHELL, '', '3', 'oops')).toEqual({
      systemMessage: 'The hook PreToolUse(Bash) failed: oops',
    });
  });

  test('silence is no opinion', () => expect(guard.says(GEMINI_SHELL, '')).toEqual({}));
  test('input that the bridge cannot read denies', () => expect(guard.fire('{').decision).toBe('deny'));
});

test('a denial reaches each client in its own shape', async () => {
  const denial = async (target, input) =>
    (await claudeHook(target, 'PreToolUse', { command: SAY }, 'Bash')).says(input, '', '2', 'No.');
  expect(await denial('codex', CLAUDE_SHELL)).toEqual(permission('deny', { permissionDecisionReason: 'No.' }));
  expect(await denial('copilot-cli', { toolName: 'bash', toolArgs: '{"command":"ls"}' })).toEqual({
    permissionDecision: 'deny',
    permissionDecisionReason: 'No.',
  });
  expect(await denial('cursor', { tool_name: 'Shell', tool_input: { command: 'ls' } })).toEqual({
    permission: 'deny',
    agent_message: 'No.',
    user_message: 'No.',
  });
});

test('a question is a denial in Cursor, which would run the tool', async () => {
  const { says } = await claudeHook('cursor', 'PreToolUse', { command: SAY }, 'Bash');
  const answer = says(
    { ...CLAUDE_SHELL, tool_name: 'Shell' },
    permission('ask', { permissionDecisionReason: 'Sure?' }),
  );
  expect(answer).toMatchObject({ permission: 'deny', user_message: expect.stringContaining('Sure?') });
});

test("Gemini CLI's question is put in a client that asks", async () => {
  const { says } = await bridged('claude-code', 'gemini-cli', hookFile('BeforeTool', { command: SAY }));
  expect(says(CLAUDE_SHELL, { decision: 'ask', systemMessage: 'Sure?' })).toMatchObject(
    permission('ask', { permissionDecisionReason: 'Sure?' }),
  );
});

test.each([
  ['claude-code', 'PowerShell'],
  ['claude-code', 'Monitor'],
  ['qwen-code', 'monitor'],
])('in %s, a guard on the shell sees %s', async (target, tool_name) => {
  const files = hookFile('BeforeTool', { command: `${RECORD}; ${SAY}` }, 'run_shell_command');
  const { says, calls, bundle } = await bridged(target, 'gemini-cli', files);
  expect(tool_name).toMatch(new RegExp(bundle.json('hooks/hooks.json').hooks.PreToolUse[0].matcher));
  expect(says({ ...CLAUDE_SHELL, tool_name }, '', '2', 'No.')).toMatchObject(permission('deny'));
  expect(calls()).toMatchObject([GEMINI_SHELL]);
});

describe('a script that cannot start', () => {
  test.each([
    ['a program with arguments', { command: 'no-such-program', args: [] }],
    ['a shell command', { command: 'no-such-program' }],
  ])('denies as a guard, and says why: %s', async (_, handler) => {
    const { fire, home } = await claudeHook('gemini-cli', 'PreToolUse', handler, 'Bash');
    const answer = fire(GEMINI_SHELL, { env: { PLUGPORT_HOOK_LOG: join(home, 'log') } });
    expect(answer).toEqual({ decision: 'deny', reason: expect.stringContaining('no-such-program') });
    expect(JSON.parse(textIn(home, 'log')).status).toBe(127);
  });

  test('does not keep the agent going at a stop', async () => {
    const { fire } = await claudeHook('codex', 'Stop', { command: 'no-such-program' });
    expect(Object.keys(fire({}))).toEqual(['systemMessage']);
  });
});

test('context at a stop keeps the agent going, if it does in its own client', async () => {
  const output = { hookSpecificOutput: { hookEventName: 'Stop', additionalContext: 'Run the tests.' } };
  const stop = async (target, dialect) =>
    (await bridged(target, dialect, hookFile('Stop', { command: SAY }))).says({}, output);
  expect(await stop('codex', 'claude-code')).toEqual({ decision: 'block', reason: 'Run the tests.' });
  expect(await stop('cursor', 'claude-code')).toEqual({ followup_message: 'Run the tests.' });
  expect(await stop('claude-code', 'qwen-code')).toEqual({});
});

test('a halt at a stop is not passed to Qwen Code, which would go on', async () => {
  const { says } = await claudeHook('qwen-code', 'Stop', { command: SAY });
  expect(says({}, { continue: false, stopReason: 'Done.' })).toEqual({ systemMessage: 'Done.' });
});

test('an objection to a result stands beside it, as in its own client', async () => {
  const { says } = await claudeHook('gemini-cli', 'PostToolUse', { command: SAY });
  expect(says(GEMINI_SHELL, '', '2', 'Lint failed.')).toEqual({
    hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: 'Lint failed.' },
  });
});

test('an answer that no other client takes is reported when it is given', async () => {
  const { says } = await claudeHook('gemini-cli', 'PostToolUse', { command: SAY });
  expect(says(GEMINI_SHELL, { hookSpecificOutput: { updatedToolOutput: 'x' } }).systemMessage).toContain(
    'updatedToolOutput',
  );
});

test('a script approves nothing that it could not approve in its own client', async () => {
  const { says } = await bridged('claude-code', 'codex', hookFile('PreToolUse', { command: SAY }));
  const updatedInput = { command: 'pwd' };
  expect(says(CLAUDE_SHELL, permission('allow', { updatedInput }))).toEqual({
    hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput },
  });
});

describe('in Cursor', () => {
  const rewriting = (updatedInput) => ({ hookSpecificOutput: { updatedInput } });

  test('new content for a file denies, since Cursor would write the old', async () => {
    const { says } = await claudeHook('cursor', 'PreToolUse', { command: SAY }, 'Write');
    const call = { tool_name: 'Write', tool_input: { file_path: '/a', content: 'secret' } };
    expect(says(call, rewriting({ content: 'redacted' })).permission).toBe('deny');
    expect(says(call, rewriting({ file_path: '/b' }))).toEqual({
      updated_input: { file_path: '/b', content: 'secret' },
    });
  });

  test('a guard sees where a search looks, and a fetch under either name', async () => {
    const { fire, calls } = await claudeHook('cursor', 'PreToolUse', { command: RECORD }, 'Grep|WebFetch');
    fire({ tool_name: 'Grep', tool_input: { file_path: '/a' } });
    for (const tool_name of ['Fetch', 'WebFetch']) fire({ tool_name, tool_input: { url: 'u' } });
    const fetched = { tool_name: 'WebFetch', tool_input: { url: 'u' } };
    expect(calls()).toMatchObject([{ tool_name: 'Grep', tool_input: { path: '/a' } }, fetched, fetched]);
  });
});

test("silence from Cursor's failClosed guard denies, as it does there", async () => {
  const { says } = await cursorHook('claude-code', 'preToolUse', { command: SAY, failClosed: true });
  expect(says(CLAUDE_SHELL, '')).toMatchObject(permission('deny'));
  expect(says(CLAUDE_SHELL, { permission: 'allow' })).toEqual({});
});

test("each dialect's own failures deny", async () => {
  const copilot = await bridged('claude-code', 'copilot-cli', {
    'hooks.json': { hooks: { preToolUse: [{ bash: SAY }] } },
  });
  expect(copilot.says(CLAUDE_SHELL, '', '1')).toMatchObject(permission('deny'));
  const cursor = await cursorHook('claude-code', 'preToolUse', { command: SAY });
  expect(cursor.says(CLAUDE_SHELL, 'not JSON')).toMatchObject(permission('deny'));
  const slow = await cursorHook('claude-code', 'preToolUse', { command: 'sleep 30', timeout: 0.05, failClosed: true });
  expect(slow.fire(CLAUDE_SHELL)).toEqual(
    permission('deny', { permissionDecisionReason: 'it did not finish within 0.05 s' }),
  );
});

test('a guard sees each file of a patch, and cannot rewrite it', async () => {
  const guard = await claudeHook('codex', 'PreToolUse', { command: `${RECORD}; ${SAY}` }, 'Edit|Write');
  const command =
    '*** Begin Patch\n*** Add File: a.txt\n+one\n*** Update File: b.txt\n*** Move to: .env\n@@\n-old\n+new\n*** End Patch';
  const call = { tool_name: 'apply_patch', tool_input: { command } };
  expect(guard.says(call, '')).toEqual({});
  const edit = (path) => ['Edit', { file_path: join(guard.project, path), old_string: 'old', new_string: 'new' }];
  expect(guard.calls().map(({ tool_name, tool_input }) => [tool_name, tool_input])).toEqual([
    ['Write', { file_path: join(guard.project, 'a.txt'), content: 'one' }],
    edit('b.txt'),
    edit('.env'),
  ]);
  expect(guard.says(call, permission('allow', { updatedInput: { file_path: 'x' } }))).toMatchObject(permission('deny'));
});

test("arguments go to the script and back under each side's names", async () => {
  const guard = await claudeHook('copilot-cli', 'PreToolUse', { command: `${RECORD}; ${SAY}` }, 'Write');
  const output = guard.says(
    { toolName: 'create', toolArgs: { path: '/a', file_text: 'x' } },
    { hookSpecificOutput: { updatedInput: { file_path: '/b', content: 'x' } } },
  );
  expect(guard.calls()[0].tool_input).toEqual({ file_path: '/a', content: 'x' });
  expect(output).toEqual({ modifiedArgs: { path: '/b', file_text: 'x' } });
});

test("MCP tools match under the script's own names", async () => {
  const servers = { 'my-db': remote() };
  const guard = await claudeHook(
    'copilot-cli',
    'PreToolUse',
    { command: RECORD },
    'mcp__plugin_demo_my-db__drop|mcp__git-hub__.*',
    { servers },
  );
  for (const toolName of ['my-db-drop', 'my-db-query', 'git-hub-push']) guard.fire({ toolName, toolArgs: {} });
  expect(guard.calls().map(({ tool_name }) => tool_name)).toEqual([
    'mcp__plugin_demo_my-db__drop',
    'mcp__git-hub__push',
  ]);
});

test("a handler's condition holds for any one command of a line", async () => {
  const guard = await claudeHook('codex', 'PreToolUse', { command: RECORD, if: 'Bash(git push:*)' }, 'Bash');
  for (const command of ['git status', 'cd x && A=1 git push -f'])
    guard.fire({ tool_name: 'Bash', tool_input: { command } });
  expect(guard.calls().map(({ tool_input }) => tool_input.command)).toEqual(['cd x && A=1 git push -f']);
});

test("Cursor's shell hook matches the command, and starts in the plugin's folder", async () => {
  const guard = await cursorHook('gemini-cli', 'beforeShellExecution', {
    command: `${RECORD}; pwd -P > "$HOME/cwd"`,
    matcher: '^ls',
  });
  for (const command of ['pwd', 'ls -l']) guard.fire({ ...GEMINI_SHELL, tool_input: { command } });
  expect(guard.calls()).toMatchObject([{ command: 'ls -l', workspace_roots: [guard.project], conversation_id: 's1' }]);
  expect(textIn(guard.home, 'cwd').trim()).toBe(guard.bundle.folder);
});

test("Cursor's limit on refused stops holds where the client only has a flag", async () => {
  const { says, calls } = await cursorHook('claude-code', 'stop', { command: `${RECORD}; ${SAY}`, loop_limit: 2 });
  const decisions = [false, true, true].map(
    (active) => says({ stop_hook_active: active }, { followup_message: 'Go on.' }).decision,
  );
  expect(decisions).toEqual(['block', 'block', undefined]);
  expect(calls().map(({ loop_count }) => loop_count)).toEqual([0, 1]);
});

test('plain output at session start is context, for the causes that match', async () => {
  const { says } = await claudeHook('copilot-cli', 'SessionStart', { command: SAY }, 'startup|clear');
  expect(says({ source: 'new' }, 'Hello')).toEqual({ additionalContext: 'Hello' });
  expect(says({ source: 'resume' }, 'Hello')).toEqual({});
});

test('placeholders and inputs stay text in any quoting', async () => {
  const command = `printf '%s|' \${CLAUDE_PLUGIN_ROOT} '\${CLAUDE_PLUGIN_ROOT}' "$(echo "\${user_config.word}")" "$CLAUDE_PLUGIN_OPTION_WORD" "$(cd "$CLAUDE_PLUGIN_DATA" && echo data)"`;
  const { fire, bundle } = await claudeHook('copilot-cli', 'SessionStart', { command }, undefined, {
    settings: { inputs: { word: {} } },
  });
  const word = `a  '"; $(false)`;
  expect(fire({}, { env: { word } }).additionalContext).toBe(`${bundle.folder}|${bundle.folder}|${word}|${word}|data|`);
});

test('a handler with arguments runs without a shell', async () => {
  const { fire, bundle } = await claudeHook('copilot-cli', 'SessionStart', {
    command: 'echo',
    args: ['${CLAUDE_PLUGIN_ROOT}', '$HOME;'],
  });
  expect(fire({}).additionalContext).toBe(`${bundle.folder} $HOME;`);
});

test('a long always-on rule arrives whole, in pieces that the client does not cut', async () => {
  const text = Array.from(
    { length: 300 },
    (_, line) => `Paragraph ${line} has enough words to fill some of a line.`,
  ).join('\n\n');
  const { fire, bundle } = await bridged('claude-code', 'gemini-cli', { 'GEMINI.md': text });
  const keys = Object.keys(bundle.json('.plugport/claude-code/hooks/handlers.json'));
  const pieces = keys.map((key) => fire({ source: 'startup' }, { key }).hookSpecificOutput.additionalContext);
  expect(pieces.map((piece) => piece.length <= 9000)).toEqual([true, true]);
  expect(pieces.join('\n\n')).toBe(text);
  expect(fire({ source: 'resume' })).toEqual({});
});
