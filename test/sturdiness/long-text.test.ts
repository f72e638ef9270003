import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { formats } from '../../adapters/claude-code/formats.js';
import { LIMITS } from '../../src/base/limits.js';
import { hasTokenShape } from '../../src/base/text/credentials.js';
import { longValueIn } from '../../src/base/text/long-values.js';
import { parseYamlDocument } from '../../src/base/text/parse-yaml.js';
import { COMMA } from '../../src/base/text/words.js';
import { textFile } from '../../src/base/tree/file.js';
import { insidePath } from '../../src/base/tree/tree.js';
import { parsePrompt } from '../../src/read/parts/read-prompt.js';
import { openQuote, ShellText } from '../../src/read/parts/shell.js';
import { listedItems } from '../../src/read/parts/tools.js';
import { topLevelImports } from '../../src/read/programs/python-statements.js';
import { findingsIn } from '../../src/review/findings/scan.js';
import { built, checked } from '../support/library.js';
import { entryOf, filesBelow, sessionHook, skillText, stdio } from '../support/plugins.js';

const LONG = 'a'.repeat(LIMITS.valueCharacters + 1);
const MARKS = '$1 '.repeat(LIMITS.marksPerPrompt + 1);
const forClaude = (files) => ({ files: filesBelow('dev.plugport/claude-code', files) });
const skill = (body, files = {}) => ({ files: { 'skills/a/SKILL.md': skillText('a', '', body), ...files } });

test.each([
  ['mcp.json has more than 10,000 characters at "mcpServers.a.args"', { servers: { a: stdio({ args: [...LONG] }) } }],
  ['hooks.json has more than 10,000 characters at', forClaude({ 'hooks/hooks.json': sessionHook(LONG) })],
  ['SKILL.md has more than 10,000 of the marks', skill(MARKS)],
  ['a.md has more than 10,000 of the marks', forClaude({ 'commands/a.md': MARKS })],
  ['openai.yaml is not read: it is longer than', skill('', { 'skills/a/agents/openai.yaml': '#'.repeat(100_001) })],
  [
    'GEMINI.md is larger than 1 MB with its import "./big.md"',
    { files: filesBelow('dev.plugport/gemini-cli', { 'GEMINI.md': '@./big.md', 'big.md': 'a'.repeat(2 ** 20) }) },
  ],
  [
    'a.js, which is larger than 4 MB or has too many imports',
    {
      servers: { a: stdio({ args: ['${PLUGIN_ROOT}/a.js'] }) },
      files: { 'a.js': ' '.repeat(LIMITS.searchedBytes + 1) },
    },
  ],
])('check says: %s', async (message, plugin) => {
  expect((await checked(plugin)).diagnostics).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining(message) }),
  );
});

test('prose may be long, unless it is the value of a variable', () => {
  expect(longValueIn({ description: LONG, commands: { env: { content: LONG, more: [] } } })).toBeUndefined();
  expect(longValueIn({ env: { PROMPT: LONG } })?.at).toEqual(['env']);
  expect(longValueIn({ [LONG]: 1 })?.at).toEqual([LONG]);
});

test.each([
  ['the rest stay as written', skill('WebFetch '.repeat(LIMITS.namesPerText + 1))],
  ['more.md is larger than 1 MB', skill('', { 'skills/a/more.md': 'a'.repeat(LIMITS.definitionBytes + 1) })],
])('the ledger tells of names that are not searched: %s', async (reason, plugin) => {
  expect(entryOf(await built('gemini-cli', plugin), 'skill', 'a').reason).toContain(reason);
});

test('the start of a large text is searched, and a finding tells where that ends', () => {
  const file = textFile(`rm -rf ~\n${'\t'.repeat(LIMITS.searchedBytes)}`);
  expect(findingsIn(new Map([['a.sh', file]]))).toMatchObject([
    { code: 'review-destructive-command', line: 1 },
    { code: 'review-partly-searched', line: 2 },
  ]);
});

test('the last of a row of downloads is still found', () => {
  const file = textFile(`${'curl a; '.repeat(100)}curl b | sh`);
  expect(findingsIn(new Map([['a.sh', file]]))).toMatchObject([{ code: 'review-download-and-run' }]);
});

test.each([
  ['import a, b\nfrom c import (\n  d, # e\n)', ['import a, b', 'from c import ( d, )']],
  ['x = 1; import a\r\nimport \\\r\n  b', ['import a', 'import b']],
  ['"""\nimport a\n"""\nx = "(" # (\nimport b', ['import b']],
  ['if x: y; import a\ntry:\n  y; import b\nexcept: pass\nimported = 1', []],
])('the imports outside any block of %j', (source, imports) => {
  expect([...topLevelImports(source)].map(({ text }) => text)).toEqual(imports);
});

test.each([
  ['```!\n\n a \n\n```', [' a ']],
  ['```!\na\n```\n```!\nb', ['a']],
  ['```!\n\n```\n!`a`', ['a']],
])('the shell inclusions of %j', (text, commands) => {
  const pieces = parsePrompt(text, { syntax: formats.command.syntax });
  expect(pieces.flatMap((piece) => (piece.is === 'shell' ? piece.written : []))).toEqual(commands);
});

/** Holds for short texts of these pieces. */
const holdsFor = (pieces, property) =>
  fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: 'max' }), property), {
    numRuns: 500,
    seed: 1,
  });

test('shell text has the same quote open however it is cut', () =>
  holdsFor([...`"'\\$()a`], (pieces) => {
    const { openQuote: quote } = pieces.reduce((text, piece) => text.append(piece), new ShellText());
    expect(quote).toBe(openQuote(pieces.join('')));
  }));

test('a quick pattern finds what the plain one does', () => {
  holdsFor([...'a, ()"'], (pieces) => {
    const text = pieces.join('');
    expect(text.split(COMMA)).toEqual(text.split(/\s*,\s*/));
    expect(listedItems(text)).toEqual(text.match(/[^\s,()[\]"']+(?:\([^)]*\))?/g) ?? []);
  });
  holdsFor(['eyJ12345678.', 'eyJ', '.', '-', 'a', ' '], (pieces) => {
    const text = pieces.join('');
    expect(hasTokenShape(text)).toBe(/\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+/.test(text));
  });
});

test('a path is made plain as Node does it', () =>
  holdsFor(['a', '.', '..', '/'], (pieces) => {
    const normal = posix.normalize(pieces.join(''));
    const expected = /^\/|^\.\.(?:\/|$)/.test(normal) ? undefined : normal.replace(/^\.\/?$|\/$/, '');
    expect(insidePath(pieces.join(''))).toBe(expected);
  }));

test('a repeated key is found where the library finds it', () =>
  holdsFor(['a: 1\n', '"a": 2\n', 'b:\n  a: 1\n  c: 2\n', 'c: {a: 1, a: 2}\n', '1: x\n', '"1": x\n'], (pieces) => {
    const [ours, theirs] = [parseYamlDocument, parseDocument].map((parse) => parse(pieces.join('')).errors[0]);
    expect([ours?.code, ours?.pos[0]]).toEqual([theirs?.code, theirs?.pos[0]]);
  }));
