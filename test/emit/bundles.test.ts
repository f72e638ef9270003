import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { mapValues } from '../../src/base/text/json.js';
import { SERVERS_SCHEMA } from '../../src/model/standard.js';
import { contentsOf, folderWith } from '../support/folders.js';
import { built } from '../support/library.js';
import { portableFiles, remote, skillText, stdio } from '../support/plugins.js';

const TARGETS = ADAPTERS.map(({ id }) => id);
/** The others are written as archives. */
const FOLDER_TARGETS = ADAPTERS.flatMap(({ id, layouts }) => (layouts[0].traits.serversOnly ? [] : [id]));

test.each(TARGETS)('%s accounts for every part, valid or not', async (target) => {
  const bundle = await built(target, {
    skills: ['good'],
    servers: { local: stdio({ cwd: './' }), events: remote({ type: 'sse' }), bad: {} },
    files: { 'skills/bad/SKILL.md': 'no frontmatter' },
  });
  const parts = bundle.ledger.filter(({ kind }) => kind === 'skill' || kind === 'server');
  expect(parts.map(({ name }) => name).sort()).toEqual(['bad', 'bad', 'events', 'good', 'local']);
  expect(parts.filter(({ outcome, reason }) => outcome !== 'kept' && !reason)).toEqual([]);
  expect(bundle.paths).not.toContain('skills/bad/SKILL.md');
});

test('the mode is worked out for each plugin', async () => {
  expect((await built('cursor', { skills: ['a'] })).mode).toBe('native');
  expect((await built('cursor', { servers: { s: stdio({ cwd: './' }) } })).mode).toBe('translated');
  expect((await built('copilot-cli', { servers: { s: stdio({ args: ['${HOME}'] }) } })).mode).toBe('patched');
});

test('a client that demands a version gets one from the content', async () => {
  const versionWith = async (skills) =>
    (await built('gemini-cli', { manifest: { version: undefined }, skills })).json('gemini-extension.json').version;
  const [first, same, other] = [await versionWith(['a']), await versionWith(['a']), await versionWith(['b'])];
  expect(first).toMatch(/^0\.0\.0-h[\da-f]{12}$/);
  expect([same === first, other === first]).toEqual([true, false]);
});

test('a strict client gets strings in the frontmatter, with numbers as they were typed', async () => {
  const text = skillText('a', 'metadata: {version: 1.0}\nallowed-tools: [Read, Grep]\n');
  const bundle = await built('hermes', { files: { 'skills/a/SKILL.md': text } });
  expect(bundle.text('skills/a/SKILL.md')).toBe(
    skillText('a', 'metadata:\n  version: "1.0"\nallowed-tools: "Read Grep"\n'),
  );
});

test.each([
  ['claude-code', '${CLAUDE_PLUGIN_ROOT}'],
  ['gemini-cli', '${extensionPath}'],
  ['codex', '../..'],
])("a skill's body names the plugin's folder as %s does", async (target, root) => {
  const files = { 'skills/a/SKILL.md': skillText('a', '', 'Run ${CLAUDE_PLUGIN_ROOT}/x.') };
  expect((await built(target, { files })).text('skills/a/SKILL.md')).toContain(`Run ${root}/x.`);
});

test.each(FOLDER_TARGETS)('%s carries no byte order mark', async (target) => {
  const marked = (content) => `\ufeff${typeof content === 'string' ? content : JSON.stringify(content)}`;
  const files = portableFiles({ skills: ['a'], servers: { s: remote() } });
  const bundle = await built(target, folderWith(mapValues(files, marked)));
  expect(bundle.ok).toBe(true);
  expect(bundle.paths.filter((path) => bundle.text(path).startsWith('\ufeff'))).toEqual([]);
});

test('an overlay reaches its own target alone', async () => {
  const plugin = { files: { 'notes.md': 'shared', 'dev.plugport/cursor/notes.md': 'for Cursor' } };
  expect((await built('cursor', plugin)).text('notes.md')).toBe('for Cursor');
  expect(contentsOf((await built('codex', plugin)).folder)).toEqual({
    'notes.md': 'shared',
    'plugin.json': expect.any(String),
  });
});

test.each(FOLDER_TARGETS)('%s takes `__proto__` and `constructor` as ordinary names', async (target) => {
  const server = JSON.stringify(stdio({ cwd: './' })).replace('{', '{"env":{"__proto__":"kept-value"},');
  const files = {
    'mcp.json': `{"$schema":"${SERVERS_SCHEMA}","mcpServers":{"__proto__":${server},"constructor":${server}}}`,
  };
  const bundle = await built(target, { skills: ['constructor'], files });
  const servers = bundle.ledger.filter(({ kind, outcome }) => kind === 'server' && outcome !== 'dropped');
  expect(servers.map(({ name }) => name)).toEqual(['__proto__', 'constructor']);
  expect(
    Object.values(contentsOf(bundle.folder))
      .join('')
      .match(/kept-value/g),
  ).toHaveLength(2);
});
