import { expect, test } from 'vitest';
import { markdown, writtenFor } from '../../emit/parts/support.js';
import { checked } from '../../support/library.js';
import { skillText } from '../../support/plugins.js';

const linkFindings = async (plugin) =>
  (await checked(plugin)).diagnostics.filter(({ code }) => ['link-broken', 'file-left-out'].includes(code));

const withSkill = (body, files = {}) => ({
  files: { 'skills/guide/SKILL.md': skillText('guide', '', body), ...files },
});

test.each([
  ['[the API](references/api.md#calls)', {}, 'skills/guide/references/api.md', undefined],
  ['[forms](forms.md)', { 'skills/guide/more/forms.md': '' }, 'skills/guide/forms.md', 'in the folder "more"'],
  ['[notes](../../NOTSE.md)', { 'NOTES.md': '' }, 'NOTSE.md', 'Did you mean "NOTES.md"'],
])('a skill that links %s is told so, with its line', async (link, files, path, hint) => {
  const [finding, ...others] = await linkFindings(withSkill(`See ${link}, and ${link}.`, files));
  expect(finding).toMatchObject({ code: 'link-broken', line: 6, message: expect.stringContaining(`to ${path},`) });
  expect(finding.hint).toContain(hint ?? 'Add the file');
  expect(others).toEqual([]);
});

test.each([
  ['claude-code', 'commands/go.md', 'Run ${CLAUDE_PLUGIN_ROOT}/scripts/gone.sh'],
  ['claude-code', 'agents/go.md', 'See [it](../scripts/gone.sh).'],
  ['cursor', 'rules/go.mdc', 'See [it](../scripts/gone.sh).'],
])('the same holds for %s %s, and for a file that does not ship', async (dialect, file, body) => {
  const parts = { [file]: markdown('name: go\ndescription: Goes', body) };
  const codesWith = async (more) => (await linkFindings(writtenFor(dialect, parts, more))).map(({ code }) => code);
  const files = { 'scripts/gone.sh': '' };
  expect(await codesWith({ files: { 'scripts/other.sh': '' } })).toEqual(['link-broken']);
  expect(await codesWith({ files, settings: { exclude: ['scripts/gone.sh'] } })).toEqual(['file-left-out']);
  expect(await codesWith({ files })).toEqual([]);
});

test("a link to the user's project, to the web or in an example is no finding", async () => {
  const body =
    '[a](docs/adr/1.md) [b](https://example.com/c.md) [c](#top) `[d](gone.md)`\n\n```md\n[e](gone.md)\n```\n';
  expect(
    await linkFindings(
      withSkill(`${body}[f](my%20notes.md) [g](references/)`, {
        'skills/guide/my notes.md': '',
        'skills/guide/references/a.md': '',
      }),
    ),
  ).toEqual([]);
  const command = markdown('description: Goes', '[plan](./plan.md) ${CLAUDE_PLUGIN_ROOT}/scripts/<name>.sh');
  expect(await linkFindings(writtenFor('claude-code', { 'commands/go.md': command }))).toEqual([]);
});
