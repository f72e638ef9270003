import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mapValues } from '../../src/base/text/json.js';
import { folderWith, newFolder } from '../support/folders.js';
import { built, checked, converted } from '../support/library.js';
import { claudeFiles, codesOf, pluginFolder, portableFiles, skillText } from '../support/plugins.js';
import { exercise } from './exercise.js';
import { SAMPLES, savedText } from './samples.js';

/** All that a reader learns from a source, and every bundle's text, without line ends and byte order marks. */
async function meaningOf(files, folder) {
  const plain = (file) =>
    file
      .read()
      .toString()
      .replace(/^\ufeff/, '')
      .replaceAll('\r\n', '\n');
  return (await exercise(folderWith(files, folder))).map(({ findings, bundles, plan }) => ({
    diagnostics: findings.list(),
    plan: { ...plan, digest: undefined, executables: plan.executables.map(({ path }) => path) },
    bundles: bundles.map(({ bundle }) => [bundle.ledger, mapValues(Object.fromEntries(bundle.files), plain)]),
  }));
}

test.each(Object.keys(SAMPLES))('a %s source means the same with a BOM and CRLF, in any folder', async (sample) => {
  const clean = mapValues(SAMPLES[sample], savedText);
  const fromWindows = mapValues(clean, (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`);
  const expected = await meaningOf(clean, newFolder());
  expect(expected[0].bundles).toHaveLength(15);
  expect(await meaningOf(fromWindows, join(newFolder(), "Zoë's 插件 (1) #2 100%"))).toEqual(expected);
});

const MANIFEST = savedText(portableFiles()['plugin.json']);
const SKILL = 'skills/a/SKILL.md';
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['allow comments', 'plugin.json', `// Mine\n${MANIFEST}`],
  ['a trailing comma', 'plugin.json', MANIFEST.replace(/\n\}/, ',\n}')],
  ['duplicate key "name"', 'plugin.json', MANIFEST.replace('{', '{"name": "other",')],
  ['straight double quotes', 'plugin.json', MANIFEST.replace('"demo"', '“demo”')],
  ['non-breaking', 'plugin.json', MANIFEST.replace('  ', '\u00a0 ')],
  ['code fence', 'plugin.json', `\`\`\`json\n${MANIFEST}\`\`\`\n`],
  ['merge conflict', 'plugin.json', MANIFEST.replace('\n', '\n<<<<<<< HEAD\n')],
  ['backslash', 'mcp.json', '{"cwd": "C:\\Users"}'],
  ['empty', 'mcp.json', ''],
  ['not UTF-8', 'plugin.json', utf16(MANIFEST)],
  ['not UTF-8', SKILL, Buffer.from(skillText('a', '', 'Café'), 'latin1')],
  ['must be exactly SKILL.md', 'skills/a/skill.md', skillText('a')],
  ['must be exactly SKILL.md', 'skills/a/SKILL.md.txt', skillText('a')],
  ['duplicate key', SKILL, skillText('a', 'name: a\n')],
  ['needs quotes', SKILL, skillText('a', 'license: See: LICENSE\n')],
  ['non-breaking', SKILL, skillText('a').replace(': ', ':\u00a0')],
  ['Tabs', SKILL, skillText('a', 'metadata:\n\ta: b\n')],
  ['end in CR alone', SKILL, skillText('a').replaceAll('\n', '\r')],
  ['the first line must be', SKILL, `\n${skillText('a')}`],
])('the message says "%s" for %s', async (cause, file, content) => {
  const { diagnostics } = await checked({ files: { [file]: content } });
  expect(diagnostics).toMatchObject([{ file, message: expect.stringContaining(cause) }]);
});

test("a comment in a client's own file hides no duplicate key, and loses no key", async () => {
  const servers = '// Mine\n{"a": {"command": "old"}, "a": {"command": "new"}, "__proto__": {"command": "odd"},}';
  const result = await converted(claudeFiles({ files: { '.mcp.json': servers } }));
  expect(codesOf(result)).toEqual(['json-duplicate-key']);
  expect(Object.values(result.mcp()).map(({ command }) => command)).toEqual(['new', 'odd']);
});

test('a fault in a file that conversion moves is shown where the author has it', async () => {
  const { diagnostics } = await converted(claudeFiles({ files: { 'hooks/hooks.json': '{\n  "hooks": {},\n}' } }));
  expect(diagnostics).toMatchObject([
    { file: 'hooks/hooks.json', line: 2, message: expect.stringMatching(/^hooks\/hooks.json .* trailing comma/) },
  ]);
});

test("a Markdown manifest's broken frontmatter is not taken for its body", async () => {
  const [{ findings }] = await exercise(folderWith({ 'POWER.md': '---\nname: a\nname: b\n---\nDo it.\n' }));
  expect(findings.list()).toMatchObject([{ line: 3, message: expect.stringContaining('duplicate key') }]);
});

test('a .gitignore in another encoding still keeps its files out, as it does in git', async () => {
  const files = { '.gitignore': Buffer.from('# Privé\nnotes.txt\n', 'latin1'), 'notes.txt': '' };
  expect((await built('portable', { files })).paths).not.toContain('notes.txt');
});

test('a skill folder that macOS decomposed still has its name', async () => {
  const { diagnostics } = await checked({ files: { 'skills/cafe\u0301/SKILL.md': skillText('caf\u00e9') } });
  expect(diagnostics).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'a file name in another encoding is named, and the rest is built',
  async () => {
    const source = pluginFolder();
    writeFileSync(Buffer.concat([Buffer.from(source), Buffer.from('/café', 'latin1')]), '');
    expect(await built('portable', source)).toMatchObject({
      paths: ['plugin.json'],
      diagnostics: [{ message: 'caf\ufffd has a name that is not UTF-8, so it cannot ship.' }],
    });
  },
);
