import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packed, unpacked } from '../pack/releases.js';
import { contentsOf, folderWith, Link } from '../support/folders.js';
import { checked, converted } from '../support/library.js';
import { claudeFiles, codesOf } from '../support/plugins.js';
import { adding, SCENARIO_FILE, sumsPlugin } from '../trial/scenario/sums.js';

const START = 'formatVersion: 1\nscenarios:\n  - name: adds\n';
const WHOLE = `${START}    needs: [hook, 'command:ask']
    files: { notes.txt: hello }
    user: { command: /ask, arguments: count }
    model:
      - call: sums/add
        with: { a: 20, b: 22 }
        expect: { contains: total=42, lacks: [x, y], matches: '^total', error: false }
      - shell: touch forbidden
        expect: { blocked: true }
      - read: notes.txt
      - { write: a/b.txt, content: '' }
      - { edit: notes.txt, old: hello, new: bye }
      - skill: count
    expect:
      seen: [asked about count]
      unseen: deploy to production
      files: { forbidden: false, notes.txt: bye, a/b.txt: { lacks: x } }
`;
const step = (text) => `${START}    model:\n      - ${text}\n`;
const faultsOf = async (scenarios, more = {}) => (await checked(sumsPlugin(scenarios, more))).diagnostics;

test.each([
  ['as it is', WHOLE],
  ['with a byte order mark and CRLF', `\ufeff${WHOLE.replaceAll('\n', '\r\n')}`],
])('every key is taken %s', async (_, text) => {
  expect(await faultsOf(text)).toEqual([]);
});

test.each([
  [step('shell: ls\n        expect: { contians: x }'), 6, 'contians" is not a known field', '"contains"'],
  [step('shel: ls'), 5, 'shel" is not a known field', '"shell"'],
  [step('shell: ls\n        read: a'), 5, 'exactly one of', 'Start each step'],
  [step('ls'), 5, 'must be an object', 'schema'],
  [step('write: a'), 5, 'content', 'schema'],
  [step('shell: ls\n        expect: { contains: 42 }'), 6, 'must be a string', 'quotes'],
  [step('shell: ls\n        expect: { contains: "" }'), 6, 'is empty', 'schema'],
  [step('shell: ls\n        expect: {}'), 6, 'is empty', 'leave it out'],
  [step('shell: ls\n        expect: { matches: "(" }'), 6, 'no regular expression', 'backslash'],
  [step('call: add'), 5, 'both a server and a tool', '"sums/add"'],
  [step('call: sum/add'), 5, 'no server named "sum"', '"sums"'],
  [step('skill: cuont'), 5, 'no skill named "cuont"', '"count"'],
  [`${START}    user: { command: deploy }\n`, 4, 'no command named "deploy"', 'It has ask'],
  [`${START}    user: { arguments: x }\n`, 4, 'either "command" or "skill"', 'plain words'],
  [`${step('shell: ls')}    needs: [hooks]\n`, 6, 'no kind of part', '"hook"'],
  [`${step('shell: ls')}    needs: [rule]\n`, 6, 'has no rule', 'ledger'],
  [`${step('shell: ls')}    files: { a: x, a/b: y }\n`, 6, 'both a file and a folder', 'Rename'],
  [`${step('shell: ls')}    expect: { files: { a/../../b: true } }\n`, 6, 'no file inside', 'from the workspace'],
  ...['../a', '/a', '~/a', 'C:a', 'a\\b', '.'].map((path) => [step(`read: ${path}`), 5, 'no file inside', 'docs/']),
  [`${step('shell: ls')}  - name: adds\n    model: [shell: ls]\n`, 6, 'of that name already', 'Rename'],
  [START, 3, 'would test nothing', '"expect"'],
  [step('shell: echo a: b'), 5, 'needs quotes', 'quotes'],
  ['formatVersion: 2\nstories: []\n', 1, 'has format 2', 'Upgrade'],
  ['scenarios: []\n', 1, '"formatVersion" is missing', 'formatVersion: 1'],
  ['', 1, 'is empty', 'formatVersion: 1'],
  [step('&loop { call: sums/add, with: *loop }'), 1, 'not valid YAML', 'quotes'],
  ['#'.repeat(250_001), 1, 'longer than', 'Split'],
])('fault %# is one error with its line, cause and fix', async (text, line, cause, fix) => {
  const [message, hint] = [cause, fix].map((part) => expect.stringContaining(part));
  expect(await faultsOf(text)).toMatchObject([{ severity: 'error', file: SCENARIO_FILE, line, message, hint }]);
});

test('a name is unique across files, of either ending', async () => {
  const files = { 'dev.plugport/scenarios/z.yml': step('shell: ls') };
  expect(await faultsOf(step('shell: ls'), { files })).toMatchObject([
    { file: 'dev.plugport/scenarios/z.yml', message: expect.stringContaining(SCENARIO_FILE) },
  ]);
});

test('a file that would never be read is named, and litter is not', async () => {
  const paths = [
    'scenarios.yaml',
    'scenarios/a.json',
    'scenarios/deep/b.yaml',
    'scenarios/._a.yaml',
    'scenarios/README.md',
  ];
  const files = Object.fromEntries(paths.map((path) => [`dev.plugport/${path}`, '{']));
  const found = await faultsOf(WHOLE, { files });
  expect(found.map(({ code, file }) => `${code} ${file}`)).toEqual(
    paths.slice(0, 3).map((path) => `scenario-misplaced dev.plugport/${path}`),
  );
});

test.each(['../../.env', '../../..'])('a link to %s is not read', async (target) => {
  const found = await faultsOf(new Link(target), { files: { '.env': 'hunter2: [' } });
  expect(codesOf({ diagnostics: found })).toEqual(['scenario-invalid']);
  expect(JSON.stringify(found)).not.toContain('hunter2');
});

describe.each([
  ['by default', {}],
  ['beside an allow-list', { settings: { files: ['sums.mjs', 'guard.sh'] } }],
  ['when "files" names them', { settings: { files: ['**', SCENARIO_FILE] } }],
])('%s, scenarios', (_, more) => {
  test('are found', async () => {
    expect(await faultsOf(step('skill: gone'), more)).toMatchObject([{ code: 'scenario-part-unknown' }]);
  });

  test('change no byte of a release', async () => {
    const source = sumsPlugin([{ name: 'adds', model: [adding()] }], more);
    const options = { targets: ['portable', 'claude-code', 'gemini-cli'] };
    const release = await packed(source, options);
    expect(Object.keys(contentsOf(await unpacked(release.archiveOf('portable')))).join()).not.toContain('scenarios');
    rmSync(join(source, 'dev.plugport/scenarios'), { recursive: true });
    expect(contentsOf((await packed(source, options)).out)).toEqual(contentsOf(release.out));
  });
});

test('a conversion takes them along', async () => {
  const source = folderWith(claudeFiles({ files: { [SCENARIO_FILE]: step('shell: ls') } }));
  expect((await converted(source)).text(SCENARIO_FILE)).toBe(step('shell: ls'));
});

test('a text that YAML cuts at " #" is an error, and a comment is none', async () => {
  const codesWith = async (text) => {
    const file = `formatVersion: 1\nscenarios:\n  - name: a\n    expect:\n      seen: ${text}\n`;
    return (await checked({ files: { 'dev.plugport/scenarios/a.yaml': file } })).diagnostics.map(({ code }) => code);
  };
  expect([await codesWith('issue #42 closed'), await codesWith('closed # a comment')]).toEqual([
    ['scenario-invalid'],
    [],
  ]);
});
