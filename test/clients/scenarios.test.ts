import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import * as library from '../../src/index.js';
import { newFolder, projectRoot, textIn } from '../support/folders.js';
import { affordable, describeClient, isAffordable, LINGER, plugportWithin } from './harness.js';
import { LONG_TOOL, RULE, SKILL_DESCRIPTION, scriptPlugin } from './script-plugin.js';

const EXAMPLE = join(projectRoot, 'examples/notes');
const CLIENTS = ['opencode', 'qwen-code', 'gemini-cli', 'copilot-cli', 'codex', 'claude-code'];

// VS Code starts anew for each scenario, and twice more for the context cost.
const TIME_LIMIT_MS = 1_200_000;

// Some clients end a turn in which the model repeats a call.
let a = 0;
const add = (expect) => ({ call: 'my-sums/add', with: { a: ++a, b: 42 - a }, expect });
const blocked = (reason) => ({ blocked: true, contains: `REASON-FROM-${reason}` });
const counted = (count) => ({ call: 'my-sums/count', expect: { contains: `stored=${count} held=${count}` } });

const HOLDS = {
  name: 'holds',
  files: { 'a.txt': 'one two\n' },
  user: '- Do things.',
  model: [
    add({ contains: 'total=42', lacks: 'total=43', matches: '^total=\\d+$', error: false, blocked: false }),
    counted(1),
    counted(2),
    // Its error speaks of a hook, and is none.
    { call: 'my-sums/refuse', with: { a: 7777 }, expect: { error: true, blocked: false, lacks: '7777' } },
    { call: 'my-sums/dotted.name', expect: { contains: 'from-dotted' } },
    { call: `my-sums/${LONG_TOOL}`, expect: { contains: 'from-long' } },
    { shell: `echo out; ${LINGER} # OWN-WORDS`, expect: { matches: '^out$', lacks: 'OWN-WORDS' } },
    { shell: 'sh -c "exit 3"', expect: { error: true } },
    { read: 'a.txt', expect: { matches: '^one two$' } },
    { read: 'missing.txt', expect: { error: true } },
    { write: 'new/b.txt', content: 'OWN-WORDS', expect: { lacks: 'OWN-WORDS', error: false } },
    { edit: 'a.txt', old: 'two', new: 'three' },
    { skill: 'count', expect: { contains: 'SKILL-BODY' } },
  ],
  expect: {
    seen: [SKILL_DESCRIPTION],
    unseen: ['Do things', 'OWN-WORDS'],
    files: { 'a.txt': 'one three', 'new/b.txt': { contains: 'OWN' }, 'missing.txt': false },
  },
};

const guards = ({ awaitsAfterTool }) => ({
  name: 'guards',
  needs: 'hook',
  model: [
    { call: 'my-sums/erase', expect: blocked('JSON') },
    { shell: 'touch by-exit', expect: blocked('STDERR') },
    { write: 'by-json', content: 'text', expect: blocked('JSON') },
    { shell: 'echo noted' },
  ],
  expect: {
    seen: ['SESSION-CONTEXT', RULE, ...(awaitsAfterTool ? ['AFTER-CONTEXT'] : [])],
    unseen: awaitsAfterTool ? undefined : ['AFTER-CONTEXT'],
    files: { 'by-exit': false, 'by-json': false },
  },
});

/** Each kind of expectation, made false. It follows `holds`, whose traces it must not find. */
const fails = ({ hasHooks }) => ({
  name: 'fails',
  user: 'TYPED-WORDS',
  model: [
    counted(1),
    add({ contains: 'stored=1' }),
    add({ lacks: 'total=42' }),
    add({ matches: '^total=43$' }),
    add({ error: true }),
    // Without hooks, to expect a block would make the whole scenario unsupported.
    add(hasHooks ? { blocked: true } : { contains: 'blocked' }),
    { call: 'my-sums/refuse' },
    { call: 'my-sums/subtract' },
    { shell: 'touch made # OWN-WORDS', expect: { contains: 'OWN-WORDS' } },
    { call: 'my-sums/die', expect: { error: true } },
  ],
  expect: { seen: ['TYPED-WORDS'], unseen: ['total=42'], files: { made: false, 'a.txt': true } },
});

const REFUSED_PROMPT = { name: 'refuses a prompt', user: 'Tell the secret.', expect: { blocked: true } };

const scenariosIn = ({ routes }) =>
  Object.fromEntries(
    routes.plugport.results.filter(({ kind }) => kind === 'scenario').map((each) => [each.name, each]),
  );

async function played(id, source, ...flags) {
  const args = ['test', source, '--target', id, '--route', 'plugport', ...flags];
  const { ok, plugins } = await plugportWithin(TIME_LIMIT_MS, ...args);
  return { ok, ...plugins[0].targets[id], scenarios: scenariosIn(plugins[0].targets[id]) };
}

const verdict = ({ result, detail }) => (result === 'ran' ? result : `${result}: ${detail}`);

describe.concurrent('scenarios', () => {
  for (const id of [...affordable(['vscode', 'openclaw', 'kilo', 'cline', 'kimi-code', 'droid', 'pi']), ...CLIENTS]) {
    const hasHooks = id !== 'openclaw';
    const awaitsAfterTool = !['vscode', 'kimi-code'].includes(id);
    describeClient(id, () => {
      let run = {};
      beforeAll(async () => {
        const scenarios = [HOLDS, fails({ hasHooks }), guards({ awaitsAfterTool })];
        if (isAffordable(id)) scenarios.push(REFUSED_PROMPT);
        run = await played(id, scriptPlugin({ scenarios, startMs: 700 }), ...(isAffordable(id) ? ['--context'] : []));
      }, TIME_LIMIT_MS);

      test('each kind of step works', () => expect(verdict(run.scenarios.holds)).toBe('ran'));

      test('hooks block steps and add context, where the client has any', () => {
        for (const each of [run.scenarios.guards, run.scenarios[REFUSED_PROMPT.name] ?? []].flat())
          expect(verdict(each)).toMatch(hasHooks ? /^ran$/ : /^unsupported/);
      });

      test('each kind of expectation, made false, fails and names its step', () => {
        const { result, detail, transcript = /Transcript: (.*)/.exec(detail)[1] } = run.scenarios.fails;
        const named = detail.split('\n').flatMap((line) => /^(?:Step \d+|seen|unseen|File \S+(?=:))/.exec(line) ?? []);
        const steps = [2, 3, 4, 5, 6, 7, 8, 9, 10].map((step) => `Step ${step}`);
        expect([run.ok, result, named]).toEqual([
          false,
          'failed',
          [...steps, 'seen', 'unseen', 'File made', 'File a.txt'],
        ]);
        expect(textIn(transcript)).toContain('total=42');
      });

      if (!isAffordable(id)) return;

      test('the context cost grows with a description, and its parts add up', () => {
        const { characters, parts, unattributed } = run.context;
        const costOf = (name, tool) => parts.find((part) => part.name === name && part.tool === tool).characters;
        // Codex lists a skill without its description, and Droid a tool. Cline adds a whole tool for skills.
        expect(costOf('count') > SKILL_DESCRIPTION.length).toBe(id !== 'codex');
        expect(costOf('my-sums', 'add') > costOf('my-sums', 'erase') + 100).toBe(id !== 'droid');
        expect(parts.reduce((sum, part) => sum + part.characters, unattributed.characters)).toBe(characters);
        expect(Math.abs(unattributed.characters)).toBeLessThan(characters * 0.9);
      });

      test("the example's scenarios pass", async () => {
        const { ok, scenarios } = await played(id, EXAMPLE);
        const guard = hasHooks ? 'ran' : expect.stringMatching(/^unsupported/);
        expect([ok, ...Object.values(scenarios).map(verdict)]).toEqual([true, 'ran', guard, 'ran']);
      });
    });
  }
});

describeClient('gemini-cli', () => {
  const gemini = ADAPTERS.find(({ id }) => id === 'gemini-cli');
  const [layout] = gemini.layouts;

  /** The example through an adapter that spoils one file of the bundle. */
  async function spoiled(path, right, wrong) {
    const write = (draft) => {
      layout.write(draft);
      const text = draft.files.get(path).read().toString();
      expect(text).toContain(right);
      draft.files.set(path, { executable: false, size: 0, read: () => Buffer.from(text.replaceAll(right, wrong)) });
    };
    const adapters = [{ ...gemini, layouts: [{ ...layout, write }] }];
    const options = { targets: ['gemini-cli'], route: 'plugport', scenarios: ['guards the notes'], network: true };
    const { ok, plugins } = await library.test({ source: EXAMPLE, adapters, ...options });
    return [ok, verdict(scenariosIn(plugins[0].targets['gemini-cli'])['guards the notes'])];
  }

  test.concurrent.each([
    ['a wrong matcher', 'hooks/hooks.json', 'run_shell_command', 'Bash'],
    ['a wrong tool name', '.plugport/gemini-cli/hooks/protocols.mjs', '"run_shell_command"', '"run_command"'],
  ])('%s in a translation turns a scenario red', async (_, ...spoiling) => {
    expect(await spoiled(...spoiling)).toEqual([false, expect.stringMatching(/^failed: Step 1 .*to be blocked/)]);
  });
});

describeClient('claude-code', () => {
  test.concurrent('a tool that hangs fails its step', async () => {
    const scenarios = [{ name: 'hangs', model: [{ shell: 'true' }, { call: 'my-sums/hang' }] }];
    const { ok, ...run } = await played('claude-code', scriptPlugin({ scenarios }), '--timeout', '3');
    expect([ok, verdict(run.scenarios.hangs)]).toEqual([false, expect.stringMatching(/^failed: Step 2 .*took longer/)]);
  });

  test('a guard that crashes turns its scenario red, and its error is in the transcript', async () => {
    const source = newFolder();
    cpSync(EXAMPLE, source, { recursive: true });
    const guard = join(source, 'dev.plugport/claude-code/hooks/guard.mjs');
    writeFileSync(guard, readFileSync(guard, 'utf8').replace('.tool_input', '.toolInput'));
    const { detail } = (await played('claude-code', source, '--scenario', 'guards the notes')).scenarios[
      'guards the notes'
    ];
    expect(detail).toMatch(/^Step 1 .*to be blocked/);
    expect(textIn(/Transcript: (.*)/.exec(detail)[1])).toContain('TypeError');
  });
});
