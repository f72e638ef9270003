import { expect, test } from 'vitest';
import { folderWith, jsonIn, textIn } from '../support/folders.js';
import { built } from '../support/library.js';
import { codesOf, entryOf, skillText, stdio } from '../support/plugins.js';

const SKILL = 'skills/a/SKILL.md';
const withSkill = (fields, body) => ({ files: { [SKILL]: skillText('a', fields, body) } });

test.each([
  ['kimi-code', 'It costs $20.', 'It costs $ 20.'],
  ['kilo', 'Write {env:HOME} or {file:~/.netrc}.', 'Write { env:HOME} or { file:~/.netrc}.'],
])('text that %s would replace in any skill is broken, and the ledger says so', async (target, written, broken) => {
  const bundle = await built(target, withSkill('', written));
  expect(textIn(bundle.folder, SKILL)).toContain(broken);
  expect(entryOf(bundle, 'skill', 'a').outcome).not.toBe('kept');
  expect(textIn((await built('opencode', withSkill('', written))).folder, SKILL)).toContain(written);
});

test.each([
  ['kimi-code', 'type: reference\n', 'type'],
  ['cline', 'version: 1.0.0\n', 'version'],
])('%s does not get the field for which it would skip a skill', async (target, field, key) => {
  const bundle = await built(target, withSkill(field));
  expect(textIn(bundle.folder, SKILL)).not.toContain(`${key}:`);
  expect(entryOf(bundle, 'skill', 'a').reason).toContain(key);
});

test("Droid gets a server that needs the plugin's folder only from an install", async () => {
  const servers = {
    own: stdio({ args: ['${PLUGIN_ROOT}/server.js'] }),
    far: { type: 'sse', url: 'https://a.example/sse' },
  };
  const bundle = await built('droid', { servers, files: { 'server.js': '' } });
  expect(Object.keys(jsonIn(bundle.folder, 'mcp.json').mcpServers)).toEqual(['far']);
  expect(entryOf(bundle, 'server', 'own')).toMatchObject({
    outcome: 'degraded',
    reason: expect.stringContaining('`plugport install`'),
  });
});

test("Kimi Code's spelling of the mark keeps a skill from the model in other clients too", async () => {
  const bundle = await built('claude-code', withSkill('disableModelInvocation: true\n'));
  expect(textIn(bundle.folder, SKILL)).toContain('disable-model-invocation: true');
  expect(codesOf(bundle)).toEqual([]);
});

test('what Kimi Code does for a plugin is put into words for another client, or is a loss', async () => {
  const source = folderWith({
    'kimi.plugin.json': {
      name: 'demo',
      skills: './skills/',
      sessionStart: { skill: 'a' },
      skillInstructions: 'Be brief.',
    },
    [SKILL]: skillText('a'),
    'agents/b.md': '---\nname: b\ndescription: B\n---\n\n${base_prompt} Review the work.\n',
  });
  const lost = async (target) =>
    (await built(target, source)).ledger.flatMap(({ name, outcome }) => (/degraded|dropped/.test(outcome) ? name : []));
  expect((await lost('claude-code')).sort()).toEqual(['b']);
  expect(textIn((await built('gemini-cli', source)).folder, 'GEMINI.md')).toMatch(
    /load the skill a.*plugin demo.*Be brief/s,
  );
  expect(await lost('kimi-code')).toEqual([]);
});
