import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { onlyReads } from '../../../adapters/codex/reading-shell.mjs';
import { findCommand } from '../../../src/base/process/search-path.js';
import { jsonIn, newFolder, textIn } from '../../support/folders.js';
import { built } from '../../support/library.js';
import { entryOf, stdio } from '../../support/plugins.js';
import { fieldsOf, hookFile, markdown, writtenFor } from './support.js';

const withAgent = (fields, more = {}) =>
  writtenFor('claude-code', { 'agents/a.md': markdown(`name: a\ndescription: A\n${fields}`) }, more);
const roleIn = ({ folder }) => parse(textIn(folder, '.plugport/codex/agents/a.role.toml'));

function guardOf({ folder }, PATH = process.env.PATH) {
  return (tool_name, command = '', agent_type = 'demo:a') => {
    const input = JSON.stringify({ agent_type, tool_name, tool_input: { command } });
    const script = join(folder, '.plugport/codex/role-guard/guard.sh');
    const { status, stdout } = spawnSync('/bin/sh', [script], { input, env: { PATH }, encoding: 'utf8' });
    return status === 0 && stdout === '';
  };
}

test('an agent is a role that only an install delivers, and needs no hook without a restriction', async () => {
  const bundle = await built('codex', withAgent('model: sonnet'));
  expect(roleIn(bundle)).toEqual({ name: 'demo:a', description: 'A', developer_instructions: 'Do the work well.' });
  expect(bundle.paths).toEqual(['.plugport/codex/agents/a.role.toml', 'plugin.json']);
  expect(entryOf(bundle, 'agent', 'a')).toMatchObject({
    outcome: 'degraded',
    reason: expect.stringMatching(/only from `plugport install`.*"sonnet" means nothing/),
  });
});

test("the guard follows the plugin's other hooks", async () => {
  const files = writtenFor('claude-code', hookFile('Stop', { command: 'true' })).files;
  const { folder } = await built('codex', withAgent('tools: Read', { files }));
  expect(jsonIn(folder, 'plugin.json').extensions['com.openai'].hooks).toEqual([
    './com.openai/hooks/hooks.json',
    './.plugport/codex/role-guard/hooks.json',
  ]);
});

describe.skipIf(process.platform === 'win32')('the guard', () => {
  const servers = { 'note-db': stdio() };

  test('lets a role use only the tools of its list', async () => {
    const bundle = await built('codex', withAgent('tools: Edit, mcp__plugin_demo_note-db__find', { servers }));
    const allows = guardOf(bundle);
    expect(roleIn(bundle).features).toEqual({ shell_tool: false });
    expect([allows('apply_patch', '*** Update File: a'), allows('mcp__note_db__find')]).toEqual([true, true]);
    const patches = ['*** Add File: a', '*** Delete File: a', '*** Update File: a\n*** Move to: b'];
    expect(patches.filter((patch) => allows('apply_patch', patch))).toEqual([]);
    expect(['mcp__note_db__drop', 'collaborationspawn_agent', 'new_tool'].filter((tool) => allows(tool))).toEqual([]);
    expect(allows('Bash', 'rm x', 'demo:other')).toBe(true);
  });

  test('withholds the tools that a role is denied, and denies when it cannot check', async () => {
    const bundle = await built('codex', withAgent('disallowedTools: Bash, mcp__plugin_demo_note-db', { servers }));
    const allows = guardOf(bundle);
    expect([allows('Bash', 'cat a'), allows('mcp__other__tool')]).toEqual([true, true]);
    expect([allows('Bash', 'rm a'), allows('mcp__note_db__find'), allows('Bash', null)]).toEqual([false, false, false]);

    const tools = newFolder();
    for (const tool of ['cat', 'dirname']) symlinkSync(findCommand([tool], process.env.PATH), join(tools, tool));
    const withoutNode = guardOf(bundle, tools);
    expect([withoutNode('Bash', 'cat a'), withoutNode('Bash', 'rm a', 'worker')]).toEqual([false, true]);
  });
});

test.each([
  "sed -n '1,20p' src/a.ts",
  'cd src && rg -n "a|b\\(" --glob \'*.ts\' . | head -5',
  'ls src/*.ts 2>/dev/null; wc -l a\nfind . -name "*.md"',
  "grep 'a > b; $(c)' file",
])('a role with no shell may run %j', (line) => expect(onlyReads(line, () => true)).toBe(true));

test.each([
  'cat a > b',
  'cat a >>b',
  'cat a 2>b',
  'cat a; rm b',
  'cat a & rm b',
  'cat a\nrm b',
  'cat a | tee b',
  'cat $(rm b)',
  'cat "$(rm b)"',
  'cat "`rm b`"',
  'cat <(rm b)',
  "cat 'a",
  "cat 'a\\' ' ; rm b ; '",
  'cat "a” ; rm b ; “"',
  'PATH=. cat a',
  './cat a',
  "sed -n '1p' -i a",
  "sed -n '1w b' a",
  "rg --p're' rm a",
  'rg a *',
  'find . -delete',
  'find . -fprint b',
  "apply_patch <<'END'\n*** Begin Patch\nEND",
])('and not %j', (line) => expect(onlyReads(line, () => true)).toBeFalsy());

test('nor a program for a tool that it lacks', () => {
  expect(['cat a', 'rg a', 'rg --files', 'ls'].filter((line) => onlyReads(line, (kind) => kind === 'glob'))).toEqual([
    'rg --files',
    'ls',
  ]);
});

test("a role in Codex's own dialect keeps what Codex takes from it, and reaches other clients", async () => {
  const role = [
    '\ufeffname = "a"',
    'description = "A"',
    'developer_instructions = """Say "hi" \\\\ now."""',
    'sandbox_mode = "read-only"',
    'model = "mine"',
    'model_reasoning_effort = "high"',
    '[mcp_servers.x]',
    'command = "x"',
  ];
  const plugin = writtenFor('codex', { 'agents/a.toml': role.join('\r\n') });
  const bundle = await built('codex', plugin);
  expect(roleIn(bundle)).toEqual({
    name: 'demo:a',
    description: 'A',
    model: 'mine',
    model_reasoning_effort: 'high',
    sandbox_mode: 'read-only',
    developer_instructions: expect.stringMatching(/^Say "hi" \\ now\.\n\nYou may not run programs/),
  });
  expect(entryOf(bundle, 'agent', 'a').reason).toContain('Its "mcp_servers" cannot be carried');

  const claude = await built('claude-code', plugin);
  expect(fieldsOf(textIn(claude.folder, 'agents/a.md')).disallowedTools).toContain('Write');
});

test('a role with no instructions is left out, and the cause is named', async () => {
  const bundle = await built(
    'codex',
    writtenFor('codex', { 'agents/a.toml': 'name = "a"\ndeveloper_instruction = "x"' }),
  );
  expect(entryOf(bundle, 'agent', 'a')).toMatchObject({
    outcome: 'dropped',
    reason: expect.stringContaining('has no "developer_instructions"; rename its "developer_instruction"'),
  });
});
