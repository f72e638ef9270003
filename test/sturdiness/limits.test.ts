import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS, SOURCE_LIMITS } from '../../src/base/limits.js';
import { folderWith, Link, projectRoot, textIn } from '../support/folders.js';
import { checked } from '../support/library.js';
import { claudeFiles, pluginFolder, portableFiles, skillText } from '../support/plugins.js';
import { exercise } from './exercise.js';

/** A plugin with a sparse file, which takes no room and no time unless it is read. */
function withFileOf(size, path, files = {}) {
  const source = pluginFolder({ files: { [path]: '', ...files } });
  truncateSync(join(source, path), size);
  return source;
}

/** Six folders, each with ten links to the next: a million paths. */
const linkBomb = Object.fromEntries(
  Array.from({ length: 60 }, (_, index) => [
    `${Math.floor(index / 10)}/${index}`,
    new Link(`../${Math.floor(index / 10) + 1}`),
  ]),
);

test.each([
  ['over 100,000 files', () => pluginFolder({ files: { ...linkBomb, '6/end': '' } })],
  ['over 2 GB, and the largest is big', () => withFileOf(LIMITS.bytesPerPlugin, 'big')],
  ['over 2 GB', () => withFileOf(2 ** 30, 'big', { copy: new Link('big') })],
  ['more than 64 folders deep', () => pluginFolder({ files: { [`${'a/'.repeat(65)}end`]: '' } })],
])('a plugin is refused: %s', async (cause, prepare) => {
  await expect(checked(prepare())).rejects.toMatchObject({
    diagnostic: { code: 'limit-exceeded', message: expect.stringContaining(cause) },
  });
});

test('what is at a limit, or does not ship, is not refused', async () => {
  const source = withFileOf(2 * LIMITS.bytesPerPlugin, 'big', { '.gitignore': 'big', [`${'a/'.repeat(64)}end`]: '' });
  expect((await checked(source)).diagnostics).toEqual([]);
});

test('the manual states every limit', () => {
  const shown = ([name, value]) => {
    if (name.endsWith('Ms')) return `${value / 60_000} minutes`;
    if (!/bytes/i.test(name)) return value.toLocaleString('en');
    return value < 2 ** 30 ? `${value / 2 ** 20} MB` : `${value / 2 ** 30} GB`;
  };
  const [, section] = textIn(projectRoot, 'docs/security.md').split('## Limits');
  const stated = [...section.matchAll(/^\| [^|]+ \| (\d[^|]*) \|/gm)].map(([, limit]) => limit);
  expect(stated).toEqual(Object.entries({ ...LIMITS, ...SOURCE_LIMITS }).map(shown));
});

const SKILL = 'skills/a/SKILL.md';
const skill = (fields) => folderWith(portableFiles({ files: { [SKILL]: skillText('a', fields) } }));
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const aliasBomb = [...'bcdefghi'].map((key, index) => `${key}: &${key} [${`*${'abcdefgh'[index]},`.repeat(9)}]\n`);

test.each([
  ['larger than 1 MB', () => withFileOf(LIMITS.definitionBytes + 1, SKILL)],
  ['larger than 1 MB', () => withFileOf(LIMITS.definitionBytes + 1, 'mcp.json')],
  ['longer than 5,000 lines', () => skill('#\n'.repeat(LIMITS.frontmatterLines))],
  ['longer than 100,000 characters', () => skill('key: value\n'.repeat(10_000))],
  ['more than 100 levels deep', () => pluginFolder({ files: { 'mcp.json': nested(100_000) } })],
  [
    'more than 100 levels deep',
    () =>
      folderWith(claudeFiles({ manifest: { keywords: ['demo'] }, files: { '.mcp.json': `//\n${nested(100_000)}` } })),
  ],
  ['more than 100 levels deep', () => skill(`hooks: ${nested(101)}\n`)],
  ['more than 100 levels deep', () => skill('hooks: &itself {again: *itself}\n')],
  ['alias count', () => skill(`a: &a [x]\n${aliasBomb.join('')}`)],
])('a file is refused (%#): %s', async (cause, prepare) => {
  const [{ findings }] = await exercise(prepare());
  expect(findings.list()).toMatchObject([{ severity: 'error', message: expect.stringContaining(cause) }]);
});

test.each([
  ['longer than 100,000 characters', 'commands/a.md', `---\n${'key: value\n'.repeat(10_000)}---\nDo it.`],
  ['more than 100 levels deep', 'commands/a.toml', `prompt = "Do it."\n${'a.'.repeat(200)}a = 1`],
])('a command is refused: %s', async (cause, file, text) => {
  const dialect = file.endsWith('.toml') ? 'gemini-cli' : 'claude-code';
  const { diagnostics } = await checked({ files: { [`dev.plugport/${dialect}/${file}`]: text } });
  expect(diagnostics).toMatchObject([{ code: 'part-unreadable', message: expect.stringContaining(cause) }]);
});

test('a skill that is too large to read cannot hide what it allows', async () => {
  const file = 'skills/a/deeper/SKILL.md';
  const [{ plan }] = await exercise(withFileOf(LIMITS.parsedFileBytes + 1, file));
  expect(plan.extensions).toMatchObject([{ file }]);
});
