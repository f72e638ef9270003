import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { build, convert } from '../../../src/index.js';
import { folderWith } from '../../support/folders.js';
import { built, checked, converted } from '../../support/library.js';
import { claudeFiles, codesOf, entryOf, portableFiles, skillText } from '../../support/plugins.js';
import { fieldsOf, markdown, writtenFor } from './support.js';

const agent = (more) => markdown(`name: reader\ndescription: Reads.\n${more}`);
const withAgent = (text, dialect = 'claude-code') => writtenFor(dialect, { 'agents/reader.md': text });
const outcomeOf = (bundle, kind = 'agent', name = 'reader') => entryOf(bundle, kind, name).outcome;

describe("an agent's restriction", () => {
  test.each([
    ['tools: Read, Grep', 'readonly'],
    ['tools: Read, Bash(git log:*)', 'readonly'],
    ['disallowedTools: Write, Edit, Bash', 'readonly'],
    ['tools: Read, Bash', undefined],
    ['tools: Edit', undefined],
    ['color: red', undefined],
  ])('%s gives Cursor the permission mode %s', async (restriction, mode) => {
    const bundle = await built('cursor', withAgent(agent(restriction)));
    expect(fieldsOf(bundle.text('agents/reader.md')).permissionMode).toBe(mode);
  });

  test.each(['readonly: true', 'tools: Read, Grep'])('%s holds when it is written for Cursor', async (restriction) => {
    const bundle = await built('cursor', withAgent(agent(restriction), 'cursor'));
    expect(fieldsOf(bundle.text('agents/reader.md')).permissionMode).toBe('readonly');
  });

  test.each([
    ['claude-code', 'Read'],
    ['gemini-cli', ['read_file']],
  ])('reaches %s past a blank first line', async (target, tools) => {
    const text = (await built(target, withAgent(`\n${agent('tools: Read')}`))).text('agents/reader.md');
    expect(fieldsOf(text).tools).toEqual(tools);
  });

  test.each([
    ['is not closed', '---\nname: reader\ntools: Read\n\nRead.\n'],
    ['is closed only by a rule in the body', '---\nname: reader\ntools: Read\n\nNever Write.\n\n---\n\nRead.\n'],
    ['is not opened', 'name: reader\ntools: Read\n---\nRead.\n'],
    ['comes after a comment', `<!-- MIT -->\n${agent('tools: Read')}`],
    ['is in a code fence', `\`\`\`yaml\n${agent('tools: Read')}\`\`\`\n`],
  ])('is an error in frontmatter that %s, and no client gets the agent', async (_, text) => {
    for (const target of ['claude-code', 'gemini-cli']) {
      const bundle = await built(target, withAgent(text));
      expect([bundle.ok, outcomeOf(bundle)]).toEqual([false, 'dropped']);
      expect(codesOf(bundle)).toContain('agent-unreadable');
      expect(bundle.paths).not.toContain('agents/reader.md');
    }
  });

  test.each(['allowed-tools: Read', 'Tools: Read', 'disallowed_tools: Write'])('%s draws a warning', async (line) => {
    const bundle = await built('claude-code', withAgent(agent(line)));
    expect([codesOf(bundle), outcomeOf(bundle)]).toEqual([['restriction-ignored'], 'degraded']);
  });

  test('a blank list, which grants nothing in Claude Code, grants no more elsewhere', async () => {
    const bundle = await built('gemini-cli', withAgent(agent('tools:')));
    expect(fieldsOf(bundle.text('agents/reader.md')).tools).toEqual(['write_todos']);
  });

  test('a denial of the shell covers each tool that runs commands', async () => {
    const bundle = await built('claude-code', withAgent(agent('disallowedTools: run_shell_command'), 'qwen-code'));
    expect(fieldsOf(bundle.text('agents/reader.md')).disallowedTools).toEqual(['Bash', 'PowerShell', 'Monitor']);
  });

  test('is not hidden from Claude Code by a "---" in the description', async () => {
    const text = markdown('name: reader\ndescription: Reads --- slowly.\ntools: Read');
    for (const plugin of [withAgent(text), withAgent(text, 'cursor')]) {
      const [, frontmatter] = (await built('claude-code', plugin)).text('agents/reader.md').split('---');
      expect(parse(frontmatter)).toMatchObject({ description: 'Reads --- slowly.', tools: expect.anything() });
    }
  });
});

describe('a file for its own client', () => {
  test('is quoted where the client cannot read it', async () => {
    const description = 'Reads. Examples:\n<example>\nuser: "Read it"\n</example>';
    const bundle = await built(
      'claude-code',
      withAgent(markdown(`name: reader\ndescription: ${description}\ntools: Read`)),
    );
    expect(fieldsOf(bundle.text('agents/reader.md'))).toEqual({ name: 'reader', description, tools: 'Read' });
    expect([codesOf(bundle), outcomeOf(bundle)]).toEqual([[], 'translated']);
  });

  test('keeps its bytes where the client copes', async () => {
    const files = { 'commands/go.md': markdown('description: Use when: asked\nargument-hint: [from] [to]') };
    const bundle = await built('claude-code', writtenFor('claude-code', files));
    expect([bundle.text('commands/go.md'), outcomeOf(bundle, 'command', 'go')]).toEqual([
      files['commands/go.md'],
      'kept',
    ]);
  });

  test.each([
    ['claude-code', agent('tools: { Read: true }'), 'degraded'],
    ['claude-code', markdown('name: reader\ncolor: a: b\ndescription: |\n  Reads.'), 'translated'],
    ['cursor', markdown('name: reader\ndescription: Reads.', ''), 'dropped'],
    ['gemini-cli', agent('max_turns: many'), 'dropped'],
    ['gemini-cli', markdown('name: reader\ndescription: Use when: asked'), 'translated'],
    ['qwen-code', markdown('name: reader\ndescription: Reads.', 'Read.'), 'dropped'],
    ['qwen-code', markdown('description: Reads.'), 'dropped'],
    ['qwen-code', agent(''), 'kept'],
  ])('in %s, the agent %j is %s', async (target, text, outcome) => {
    expect(outcomeOf(await built(target, withAgent(text, target)))).toBe(outcome);
  });

  test.each([
    ['Prompt = "Go."', 'rename its "Prompt"'],
    ['[command]\nprompt = "Go."', 'has no "prompt"'],
    ['prompt = ["Go."]', 'not text'],
    ['prompt = "Go."\ndescription = 1.10', 'not text'],
  ])('the TOML command %j is no empty command', async (text, cause) => {
    for (const target of ['gemini-cli', 'claude-code']) {
      const bundle = await built(target, writtenFor('gemini-cli', { 'commands/go.toml': text }));
      expect(bundle.diagnostics).toMatchObject([{ code: 'part-unreadable', message: expect.stringContaining(cause) }]);
      expect(outcomeOf(bundle, 'command', 'go')).toBe('dropped');
    }
  });

  test("a rule's bare glob, over which Cursor skips it, is quoted", async () => {
    const bundle = await built('cursor', writtenFor('cursor', { 'rules/ts.mdc': markdown('globs: *.ts') }));
    expect(fieldsOf(bundle.text('rules/ts.mdc'))).toEqual({ globs: '*.ts' });
  });

  test('a policy that Gemini CLI cannot parse draws a warning', async () => {
    const bundle = await built('gemini-cli', writtenFor('gemini-cli', { 'policies/p.toml': '[[rule]\n' }));
    expect([codesOf(bundle), outcomeOf(bundle, 'asset', 'policies/p.toml')]).toEqual([['client-refuses'], 'dropped']);
  });
});

describe('a description with " #"', () => {
  const description = 'Posts to the #news channel';
  const text = markdown(`name: post\ndescription: ${description}`);

  test('draws a warning in a skill, and convert quotes it', async () => {
    const files = { 'skills/post/SKILL.md': text };
    expect((await checked({ files })).diagnostics).toMatchObject([{ code: 'description-cut', line: 3 }]);
    for (const plugin of [claudeFiles({ files }), portableFiles({ files })]) {
      expect(fieldsOf((await converted(plugin)).text('skills/post/SKILL.md')).description).toBe(description);
    }
  });

  test.each(['claude-code', 'cursor'])('draws a warning in a command, and reaches %s whole', async (target) => {
    const bundle = await built(target, writtenFor('claude-code', { 'commands/post.md': text }));
    expect([codesOf(bundle), fieldsOf(bundle.text('commands/post.md')).description]).toEqual([
      ['description-cut'],
      description,
    ]);
  });
});

describe('a skill for Hermes', () => {
  const inHermes = async (more) => built('hermes', { files: { 'skills/a/SKILL.md': skillText('a', `${more}\n`) } });

  test.each([
    'metadata: {updated: 2026-01-05}',
    'metadata:\n  beta: no\n  on: call\n  at: 1:30\n  size: 1_000',
    'compatibility: 2026-01-05',
  ])('reads the same in YAML 1.1 with %j', async (more) => {
    const [, frontmatter] = (await inHermes(more)).text('skills/a/SKILL.md').split('---');
    expect(parse(frontmatter, { version: '1.1' })).toEqual({ name: 'a', description: 'Does a.', ...parse(more) });
  });

  test('is kept when its values are text already', async () => {
    expect(outcomeOf(await inHermes('metadata: {updated: "2026-01-05", version: 1.2.3}'), 'skill', 'a')).toBe('kept');
  });
});

describe('convert', () => {
  test('keeps the digits of a number that stands for text', async () => {
    const power = await converted({ 'POWER.md': markdown('name: notes\ndescription: Notes.\nversion: 1.10') });
    const plugin = await converted({
      '.claude-plugin/plugin.json': '{"name":"demo","version":1.10}',
      '.mcp.json': '{"db":{"command":"db","env":{"ID":12345678901234567890}}}',
    });
    expect([power, plugin].map(({ json }) => json('plugin.json').version)).toEqual(['1.10', '1.10']);
    expect(plugin.mcp().db.env).toEqual({ ID: '12345678901234567890' });
  });

  test("quotes a command's description that YAML cuts short", async () => {
    const plugin = await converted(claudeFiles({ files: { 'commands/post.md': markdown('description: To #news') } }));
    expect(fieldsOf(plugin.text('dev.plugport/claude-code/commands/post.md')).description).toBe('To #news');
  });

  test("does not take a skill's unclosed frontmatter for its body", async () => {
    const files = { 'skills/ship/SKILL.md': '---\nname: ship\ndisable-model-invocation: true\n\nShip it.\n' };
    expect(outcomeOf(await converted(claudeFiles({ files })), 'skill', 'ship')).toBe('dropped');
  });
});

test("an unreadable agent is an error also where a client's manifest stands beside the portable one", async () => {
  const files = { ...portableFiles(), ...claudeFiles({ files: { 'agents/a.md': '---\ntools: Read\n' } }) };
  expect(codesOf(await checked(folderWith(files)))).toEqual(['agent-unreadable']);
});

test.each([
  [{ commands: 'commands' }, 'description: Goes.', true],
  [{}, 'description: "Big" jobs', true],
  [{}, 'description: Goes.\nargument-hint: [from] [to]', false],
])('in place, %j with %j needs a folder of its own: %s', async (manifest, frontmatter, needsFolder) => {
  const source = folderWith(claudeFiles({ manifest, files: { 'commands/go.md': markdown(frontmatter) } }));
  await convert({ source, inPlace: true, yes: true });
  const { plugins } = await build({ source, inPlace: true, targets: ['claude-code'] });
  expect(resolve(plugins[0].targets['claude-code'].path) !== resolve(source)).toBe(needsFolder);
});
