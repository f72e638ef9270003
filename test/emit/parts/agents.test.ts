import { expect, test } from 'vitest';
import { built } from '../../support/library.js';
import { entryOf, remote } from '../../support/plugins.js';
import { fieldsOf, markdown, overriding, writtenFor } from './support.js';

const FILE = {
  'claude-code': 'agents/a.md',
  'gemini-cli': 'agents/a.md',
  'qwen-code': 'agents/a-agent.md',
  cursor: 'agents/a.md',
  'copilot-cli': 'com.github.copilot/agents/a.agent.md',
  vscode: 'com.github.copilot/agents/a.agent.md',
  opencode: '.plugport/opencode/agents/a.json',
};

async function agentIn(target, frontmatter, dialect = 'claude-code', more?) {
  const bundle = await built(
    target,
    writtenFor(dialect, { 'agents/a.md': markdown(`name: a\ndescription: A\n${frontmatter}`) }, more),
  );
  const fields = target === 'opencode' ? bundle.json(FILE[target]) : fieldsOf(bundle.text(FILE[target]));
  return { ...entryOf(bundle, 'agent', 'a'), fields };
}

test.each([
  ['gemini-cli', 'Read, Edit', ['read_file', 'replace'], 'translated'],
  ['qwen-code', '[Read, Bash]', ['read_file', 'run_shell_command'], 'translated'],
  ['copilot-cli', 'Read Grep', ['view', 'grep'], 'translated'],
  [
    'gemini-cli',
    'Read, mcp__github__list_issues, mcp__db',
    ['read_file', 'mcp_github_list_issues', 'mcp_db_*'],
    'translated',
  ],
  ['gemini-cli', 'Read, Bash(git log:*)', ['read_file'], 'degraded'],
  ['qwen-code', 'KillShell', ['todo_write'], 'degraded'],
  ['opencode', 'Read, Write, Edit', ['read', 'edit'], 'translated'],
  ['opencode', 'Read, Edit', ['read', 'edit'], 'degraded'],
  ['vscode', 'Read, Grep, Glob', ['read', 'search'], 'translated'],
  ['cursor', 'Read', ['Read'], 'degraded'],
])('in %s, the tools %s are %j', async (target, written, tools, outcome) => {
  expect(await agentIn(target, `tools: ${written}`)).toMatchObject({ outcome, fields: { tools } });
});

test('an unrestricted agent stays so, and only fields of the schema are written', async () => {
  const { fields, outcome, reason } = await agentIn('gemini-cli', 'color: red\nmodel: sonnet\nmaxTurns: 3');
  expect([fields, outcome]).toEqual([{ name: 'a', description: 'A', max_turns: 3 }, 'translated']);
  expect(reason).toMatch(/"sonnet".*"color"/);
});

test('a field that changes behaviour is a degradation', async () => {
  expect(await agentIn('gemini-cli', 'isolation: worktree')).toMatchObject({
    outcome: 'degraded',
    reason: expect.stringContaining('isolation'),
  });
});

test('denied tools stay denied', async () => {
  expect((await agentIn('qwen-code', 'disallowedTools: Bash')).fields.disallowedTools).toEqual([
    'run_shell_command',
    'monitor',
  ]);
  expect((await agentIn('gemini-cli', 'tools: Read, Bash\ndisallowedTools: Bash')).fields.tools).toEqual(['read_file']);
  expect((await agentIn('opencode', 'tools: Read, Edit\ndisallowedTools: Write')).fields.tools).toEqual(['read']);
  const { fields, outcome } = await agentIn('gemini-cli', 'disallowedTools: Bash');
  expect([outcome, fields.tools.includes('read_file'), fields.tools.includes('run_shell_command')]).toEqual([
    'degraded',
    true,
    false,
  ]);
});

test('a read-only agent can change nothing elsewhere', async () => {
  const { fields } = await agentIn('claude-code', 'readonly: true', 'cursor');
  expect(fields.disallowedTools).toEqual(['Write', 'Edit', 'NotebookEdit', 'Bash', 'PowerShell', 'Monitor']);
});

test("a tool of the plugin's own server gets the client's name for it", async () => {
  const { fields } = await agentIn('claude-code', 'tools: [mcp_db_query]', 'gemini-cli', { servers: { db: remote() } });
  expect(fields.tools).toEqual(['mcp__plugin_demo_db__query']);
});

test('frontmatter that is not YAML keeps its description and its restriction', async () => {
  const text = markdown('name: a\ndescription: Use it. Example: this\nuser: "Review it"\ntools: Read');
  const fields = fieldsOf(
    (await built('gemini-cli', writtenFor('claude-code', { 'agents/a.md': text }))).text('agents/a.md'),
  );
  expect(fields).toEqual({ name: 'a', description: 'Use it. Example: this\nuser: "Review it"', tools: ['read_file'] });
});

test('a name is made legal, and never a path', async () => {
  const files = { 'agents/a.md': markdown('name: ../Code Reviewer'), 'agents/b.md': markdown('name: main') };
  const { ledger, paths } = await built('qwen-code', writtenFor('claude-code', files));
  expect(paths).toEqual(['agents/code-reviewer.md', 'agents/main-agent.md', 'qwen-extension.json']);
  expect(ledger.flatMap(({ as }) => as?.name ?? [])).toEqual(['code-reviewer', 'main-agent']);
});

test("where there are no agents, a skill is the author's choice", async () => {
  const files = { 'agents/a.md': markdown('name: a\ndescription: A\ntools: Read') };
  expect(entryOf(await built('chatgpt', writtenFor('claude-code', files)), 'agent', 'a').outcome).toBe('dropped');
  const bundle = await built(
    'codex',
    writtenFor('claude-code', files, overriding('codex', { translate: { agents: 'skills' } })),
  );
  expect(bundle.paths).toContain('skills/a/SKILL.md');
  expect(entryOf(bundle, 'agent', 'a')).toMatchObject({
    outcome: 'degraded',
    reason: expect.stringContaining('restriction does not hold'),
  });
});
