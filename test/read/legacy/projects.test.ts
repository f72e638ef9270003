import { expect, test } from 'vitest';
import { Link } from '../../support/folders.js';
import { converted } from '../../support/library.js';
import { claudeFiles, codesOf, skillText } from '../../support/plugins.js';

const project = {
  '.mcp.json': { mcpServers: { db: { command: 'db-server' } } },
  '.claude/skills/a/SKILL.md': skillText('a'),
  '.claude/commands/go.md': 'Go.',
  '.claude/settings.local.json': { env: { TOKEN: 'mine' } },
};

test("a project's skills and servers are taken, its other parts are named, and personal files stay behind", async () => {
  const plugin = await converted(project);
  expect(plugin).toMatchObject({ ok: true, skills: ['a'], servers: ['db'] });
  expect(plugin.diagnostics).toMatchObject([{ code: 'project-part', file: '.claude/commands' }]);
  expect(plugin.paths()).not.toContain('.claude/settings.local.json');
});

test('a skill that two clients reach, one through a link, is taken once', async () => {
  const plugin = await converted({ ...project, '.agents/skills': new Link('../.claude/skills') });
  expect(plugin.skills).toEqual(['a']);
});

test("beside a manifest, a project's folders are no part of the plugin", async () => {
  expect(await converted(claudeFiles({ files: project }))).toMatchObject({ skills: [], diagnostics: [] });
});

test.each([
  [
    'a server that only its client can fill',
    { '.mcp.json': { servers: { s: { command: 'x', args: ['${command:pick}'] } } } },
  ],
  ["only a project's parts", { '.mcp.json': { mcpServers: {} }, '.claude/agents/a.md': 'Help.' }],
])('a conversion that finds %s fails', async (_, files) => {
  const plugin = await converted(files);
  expect(plugin.ok).toBe(false);
  expect(codesOf(plugin)).toContain('nothing-converted');
});

test.each([
  ['2.0.0-beta.1', '2.0.0'],
  ['2.0.0-beta.9', '2.0.0-beta.10'],
  ['1.9.0', '1.10.0'],
  ['2', '2.0.1'],
  ['2026.01.05', '2026.02.01'],
  ['latest', '0.0.1'],
])('of versions %s and %s the second is taken, whichever manifest has it', async (lower, higher) => {
  for (const [first, second] of [
    [lower, higher],
    [higher, lower],
  ]) {
    const files = { '.cursor-plugin/plugin.json': { name: 'demo', version: second } };
    expect((await converted(claudeFiles({ manifest: { version: first }, files }))).version).toBe(higher);
  }
});
