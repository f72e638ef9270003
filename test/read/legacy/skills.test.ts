import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseFrontmatter } from '../../../src/base/text/frontmatter.js';
import { mendSkill } from '../../../src/read/legacy/mend-skill.js';
import { descriptionFault, nameFault } from '../../../src/read/standard/skill-rules.js';
import { contentsOf, Executable, folderWith, newFolder, textIn } from '../../support/folders.js';
import { built, converted } from '../../support/library.js';
import { claudeFiles, codesOf, entryOf, sessionHook, skillText } from '../../support/plugins.js';

const withSkill = (text, folder = 'a') => converted(claudeFiles({ files: { [`skills/${folder}/SKILL.md`]: text } }));

describe('mending a skill', () => {
  test.each([
    [
      'a name that differs',
      '---\n# Ours\nname: Other\ndescription:   Does a.\n---\nBody\n',
      '---\n# Ours\nname: a\ndescription:   Does a.\n---\nBody\n',
    ],
    [
      'an unquoted colon',
      '---\r\nname: a\r\ndescription: Use: often\r\nx:  1\r\n---\r\n',
      '---\r\nname: a\r\ndescription: "Use: often"\r\nx:  1\r\n---\r\n',
    ],
    [
      'a description that is a list',
      '---\nname: a\ndescription: [draft]\n---\n',
      '---\nname: a\ndescription: "[draft]"\n---\n',
    ],
    [
      'no description',
      '---\nname: a\n---\n# A\nDoes\nthis.\n\nMore.\n',
      '---\nname: a\ndescription: "Does this."\n---\n# A\nDoes\nthis.\n\nMore.\n',
    ],
    ['no frontmatter', '# Title\n', '---\nname: a\ndescription: "Title"\n---\n\n# Title\n'],
    ['nothing, when it is valid', `\ufeff${skillText('a', 'odd:   [1]\n')}`, `\ufeff${skillText('a', 'odd:   [1]\n')}`],
  ])('%s', async (_, written, expected) => {
    const plugin = await withSkill(written);
    expect([plugin.text('skills/a/SKILL.md'), plugin.skills]).toEqual([expected, ['a']]);
  });

  test('an overlong description is cut, and opens the body whole', async () => {
    const description = 'word '.repeat(300).trim();
    const plugin = await withSkill(`---\nname: a\ndescription: ${description}\n---\nBody\n`);
    expect(plugin.text('skills/a/SKILL.md')).toMatch(/word…"\n---\n\n(?:word ){299}word\n\nBody\n$/);
    expect([plugin.skills, entryOf(plugin, 'skill', 'a').outcome]).toEqual([['a'], 'degraded']);
  });

  test('an illegal folder name is a reported rename', async () => {
    const plugin = await withSkill(skillText('ce:plan'), 'Ce_Plan');
    expect(entryOf(plugin, 'skill', 'ce-plan').reason).toContain('renamed from "Ce_Plan"');
    expect(plugin.skills).toEqual(['ce-plan']);
  });

  test('any text ends as a skill that loads, or as a reported loss', async () => {
    const line = fc.oneof(
      fc.string(),
      fc.constantFrom('---', 'name: a', 'description: a: b', 'description:', '  x', 'name: [', '# c'),
    );
    await fc.assert(
      fc.property(fc.array(line), (lines) => {
        const changes = [];
        const parsed = parseFrontmatter(mendSkill(`---\n${lines.join('\n')}\n---\n`, 'a', changes));
        const loads =
          'fields' in parsed && !nameFault(parsed.fields.name, 'a') && !descriptionFault(parsed.fields.description);
        expect(loads).toBe(!changes.some(({ outcome }) => outcome === 'dropped'));
      }),
    );
  });
});

describe('flattening category folders', () => {
  const files = {
    'skills/web/test/SKILL.md': skillText(
      'test',
      '',
      'See [x](../../../docs/x.md#top), [api](../../api/test/SKILL.md), ${CLAUDE_PLUGIN_ROOT}/skills/web/test/run.sh and ./run.sh.\n',
    ),
    'skills/web/test/run.sh': new Executable('true\n'),
    'skills/api/test/SKILL.md': skillText('test'),
    'docs/x.md': 'Back to [it](../skills/web/test/SKILL.md).\n',
  };

  test('links still resolve, and a clash gets the category as a prefix', async () => {
    const plugin = await converted(claudeFiles({ files }));
    expect(plugin.skills).toEqual(['test', 'web-test']);
    expect(plugin.text('skills/web-test/SKILL.md')).toContain(
      'See [x](../../docs/x.md#top), [api](../test/SKILL.md), ${CLAUDE_PLUGIN_ROOT}/skills/web-test/run.sh and ./run.sh.',
    );
    expect(plugin.text('docs/x.md')).toBe('Back to [it](../skills/web-test/SKILL.md).\n');
    expect(contentsOf(plugin.folder)['skills/web-test/run.sh']).toBe('x true\n');
  });

  test('a script that a hook names also stays where it is', async () => {
    const hook = sessionHook('"${CLAUDE_PLUGIN_ROOT}/skills/web/test/run.sh"');
    const plugin = await converted(claudeFiles({ files: { ...files, 'hooks/hooks.json': hook } }));
    expect(plugin.paths().filter((path) => path.endsWith('run.sh'))).toEqual([
      'skills/web-test/run.sh',
      'skills/web/test/run.sh',
    ]);
  });

  test('a skill that the manifest leaves off its list stays switched off', async () => {
    const plugin = await converted(claudeFiles({ manifest: { skills: ['./skills/api/test'] }, files }));
    expect([plugin.skills, entryOf(plugin, 'skill', 'skills/web/test').outcome]).toEqual([['test'], 'dropped']);
  });
});

describe('sources with no manifest', () => {
  test.each([
    ['skills/', { 'skills/a/SKILL.md': skillText('a') }],
    ['a folder of skills', { 'a/SKILL.md': skillText('a') }],
    ["a project's skills", { '.claude/skills/a/SKILL.md': skillText('a') }],
  ])('%s', async (_, files) => {
    expect((await converted(files)).paths()).toEqual(['plugin.json', 'skills/a/SKILL.md']);
    expect((await built('codex', folderWith(files))).paths).toContain('skills/a/SKILL.md');
  });

  test('one skill moves with its files', async () => {
    const source = folderWith(
      { 'SKILL.md': skillText('pdf', '', 'Run scripts/a.py.\n'), 'scripts/a.py': '' },
      join(newFolder(), 'pdf'),
    );
    const plugin = await converted(source);
    expect(plugin.paths()).toEqual(['plugin.json', 'skills/pdf/SKILL.md', 'skills/pdf/scripts/a.py']);
    expect(plugin.text('skills/pdf/SKILL.md')).toBe(textIn(source, 'SKILL.md'));
  });

  test('a folder that holds no plugin is refused', async () => {
    const plugin = await converted({ 'notes.txt': '' });
    expect([plugin.rejected, codesOf(plugin), existsSync(plugin.folder)]).toEqual([true, ['manifest-missing'], false]);
  });
});
