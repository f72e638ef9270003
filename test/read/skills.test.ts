import { expect, test } from 'vitest';
import { checked } from '../support/library.js';
import { codesOf, remote, skillText } from '../support/plugins.js';

const withSkill = (text, folder = 'a') => checked({ skills: ['good'], files: { [`skills/${folder}/SKILL.md`]: text } });

test.each([
  ['no frontmatter', 'Just text.', 'skill-frontmatter', 1],
  ['an unquoted colon', '---\nname: a\ndescription: a: b\n---\n', 'skill-frontmatter', 3],
  ['an open block', '---\nname: a\n', 'skill-frontmatter', 1],
  ['another name than its folder', skillText('b'), 'skill-name', 2],
  ['no description', '---\nname: a\n---\n', 'skill-description', 1],
  ['a blank description', '---\nname: a\ndescription: " "\n---\n', 'skill-description', 3],
  ['a long description', `---\nname: a\ndescription: ${'x'.repeat(1025)}\n---\n`, 'skill-description', 3],
])('a skill with %s is skipped alone', async (_title, text, code, line) => {
  expect(await withSkill(text)).toMatchObject({
    skills: ['good'],
    diagnostics: [{ code, line, file: 'skills/a/SKILL.md' }],
  });
});

test.each([
  ['unknown keys', 'a', skillText('a', 'argument-hint: x\nversion: 2\n')],
  ['1,024 characters that take two units each', 'a', `---\nname: a\ndescription: ${'😀'.repeat(1024)}\n---\n`],
  ['a name in another script', 'заметки', skillText('заметки')],
  ['a BOM and CRLF', 'a', `\ufeff${skillText('a').replaceAll('\n', '\r\n')}`],
])('a skill with %s loads quietly', async (_title, name, text) => {
  const plugin = await withSkill(text, name);
  expect(plugin.skills).toContain(name);
  expect(plugin.diagnostics).toEqual([]);
});

test('loose metadata loads, with a warning', async () => {
  const plugin = await withSkill(skillText('a', 'metadata:\n  version: 1.0\n'));
  expect(plugin).toMatchObject({ skills: ['a', 'good'], diagnostics: [{ code: 'skill-loose-field' }] });
});

test.each(['skills/a/skill.md', 'skills/group/a/SKILL.md'])('%s is not loaded, and `check` says why', async (file) => {
  const plugin = await checked({ files: { [file]: skillText('a') } });
  expect(plugin).toMatchObject({ skills: [], diagnostics: [{ code: 'skill-not-discovered', file }] });
});

test('an alias bomb is refused', async () => {
  const level = (n) => `l${n}: &l${n} [${Array(9).fill(n ? `*l${n - 1}` : 'x')}]\n`;
  const bomb = Array.from({ length: 10 }, (_, n) => level(n)).join('');
  expect(codesOf(await withSkill(skillText('a', bomb)))).toEqual(['skill-frontmatter']);
});

test('`skills` as a file costs the skills and not the servers', async () => {
  const plugin = await checked({ servers: { s: remote() }, files: { skills: 'text' } });
  expect(plugin).toMatchObject({ servers: ['s'], diagnostics: [{ code: 'location-invalid' }] });
});
