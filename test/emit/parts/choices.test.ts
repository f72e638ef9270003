import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/base/limits.js';
import { contentsOf } from '../../support/folders.js';
import { built } from '../../support/library.js';
import { codesOf, entryOf, filesBelow, pluginFolder } from '../../support/plugins.js';
import { fieldsOf, hookFile, markdown, overriding, writtenFor } from './support.js';

const GUARD = hookFile('PreToolUse', { command: 'guard' }, 'Bash');
const EVERYTHING = {
  ...GUARD,
  'commands/a.md': '\uFEFFDo a.\r\n',
  'commands/b.md': 'Do b.',
  'agents/c.md': markdown('name: c\ndescription: a: b'),
};
const GEMINI_HOOK = filesBelow('dev.plugport/gemini-cli', hookFile('SessionStart', { command: 'own' }));
const partsOf = ({ ledger }) =>
  ledger
    .filter(({ kind }) => /command|agent|hook|rule/.test(kind))
    .map(({ outcome, kind, name }) => `${outcome} ${kind} ${name}`)
    .sort();

test('a client gets its own parts byte for byte', async () => {
  const source = pluginFolder(writtenFor('claude-code', EVERYTHING));
  const bundle = await built('claude-code', source);
  expect(contentsOf(bundle.folder)).toMatchObject(contentsOf(`${source}/dev.plugport/claude-code`));
  expect(partsOf(bundle)).toEqual(['kept agent c', 'kept command a', 'kept command b', 'kept hook PreToolUse(Bash)']);
});

test('the portable package never calls a part portable', async () => {
  const { ledger } = await built('portable', writtenFor('claude-code', EVERYTHING));
  expect(ledger.map(({ reason }) => reason)).toEqual(Array(4).fill('Stored for Claude Code; not portable.'));
});

test.each(['claude-code', 'gemini-cli'])('%s goes without what the settings omit, with no warning', async (target) => {
  const more = overriding(target, { omit: ['hook', 'command:a'] });
  const bundle = await built(target, writtenFor('claude-code', EVERYTHING, more), { strict: true });
  expect(bundle.paths.filter((path) => !path.endsWith('.json') || path.includes('hooks'))).toEqual([
    'agents/c.md',
    expect.stringMatching(/^commands\/b\./),
  ]);
  expect(entryOf(bundle, 'hook', 'PreToolUse(Bash)').outcome).toBe('dropped');
  expect(bundle.ok).toBe(true);
});

test('omitting one handler leaves the rest of its file', async () => {
  const hooks = { ...GUARD['hooks/hooks.json'].hooks, Stop: [{ hooks: [{ command: 'one' }, { command: 'two' }] }] };
  const more = overriding('claude-code', { omit: ['hook:PreToolUse(Bash)', 'hook:Stop'] });
  const bundle = await built('claude-code', writtenFor('claude-code', { 'hooks/hooks.json': { hooks } }, more));
  expect(bundle.json('hooks/hooks.json')).toEqual({ hooks: { Stop: [{ hooks: [{ command: 'two' }] }] } });
});

test('a manifest lists no omitted file, and every translated one', async () => {
  const plugin = writtenFor(
    'claude-code',
    { 'x/a.md': markdown('name: a'), 'x/b.md': markdown('name: b') },
    {
      ...overriding('claude-code', { omit: ['agent:a'], fields: { agents: ['./x/a.md', './x/b.md'] } }),
      files: { 'com.github.copilot/agents/c.agent.md': markdown('description: C') },
    },
  );
  expect((await built('claude-code', plugin)).json('.claude-plugin/plugin.json').agents).toEqual([
    './x/b.md',
    './agents/c.md',
  ]);
});

test('`translate` switches one kind off, and a lost guard is still a warning', async () => {
  const more = overriding('gemini-cli', { translate: { commands: false, hooks: false } });
  const bundle = await built('gemini-cli', writtenFor('claude-code', EVERYTHING, more));
  expect(bundle.paths).toEqual(['agents/c.md', 'gemini-extension.json']);
  expect(codesOf(bundle)).toEqual(['guard-lost']);
});

test('a target with a manifest of its own gets hooks and rules only when asked', async () => {
  const files = {
    'dev.plugport/cursor/.cursor-plugin/plugin.json': { name: 'demo' },
    'dev.plugport/gemini-cli/GEMINI.md': 'Be brief.',
  };
  const outcomes = async (more) =>
    partsOf(await built('cursor', writtenFor('claude-code', { ...GUARD, 'commands/a.md': 'A' }, { files, ...more })));
  expect(await outcomes({})).toEqual(['dropped hook PreToolUse(Bash)', 'dropped rule GEMINI', 'translated command a']);
  expect(await outcomes(overriding('cursor', { translate: { hooks: true, rules: true } }))).toEqual([
    'translated command a',
    'translated hook PreToolUse(Bash)',
    'translated rule GEMINI',
  ]);
});

test("a target's own hooks stand alone, or first when it asks for the others", async () => {
  const hooksWith = async (more) =>
    (await built('gemini-cli', writtenFor('claude-code', GUARD, { files: GEMINI_HOOK, ...more }))).json(
      'hooks/hooks.json',
    ).hooks;
  expect(Object.keys(await hooksWith({}))).toEqual(['SessionStart']);
  expect(Object.keys(await hooksWith(overriding('gemini-cli', { translate: { hooks: true } })))).toEqual([
    'SessionStart',
    'BeforeTool',
  ]);
});

test('hooks in two dialects run once in a third', async () => {
  const files = {
    'dev.plugport/cursor/hooks/hooks.json': { version: 1, hooks: { sessionStart: [{ command: 'other' }] } },
  };
  const bundle = await built(
    'codex',
    writtenFor('claude-code', hookFile('SessionStart', { command: 'first' }), { files }),
    { strict: true },
  );
  expect(Object.values(bundle.json('.plugport/codex/hooks/handlers.json'))).toMatchObject([{ command: 'first' }]);
  expect([bundle.ok, ...partsOf(bundle)]).toEqual([true, 'dropped hook sessionStart', 'translated hook SessionStart']);
});

test('a file that two clients find is translated for the one that would skip it', async () => {
  const own = { own: ['agents/c.md'] };
  const plugin = {
    settings: { overrides: { 'claude-code': own, 'gemini-cli': own } },
    files: { 'agents/c.md': markdown('name: c\ndescription: C\ntools: Read') },
  };
  const bundle = await built('gemini-cli', plugin);
  expect(fieldsOf(bundle.text('agents/c.md')).tools).toEqual(['read_file']);
  expect(partsOf(bundle)).toEqual(['translated agent c']);
});

const sharedBy = (targets, files, override = {}) => ({
  settings: { overrides: Object.fromEntries(targets.map((id) => [id, { own: Object.keys(files), ...override }])) },
  files,
});

test.each([
  ['claude-code', ['agents/c.md'], undefined],
  ['copilot-cli', ['agents/c.md', 'com.github.copilot/agents/c.md'], { kind: 'agent', name: 'c' }],
  ['gemini-cli', ['agents/long-c.md'], undefined],
])('a file that two clients name differently is one agent in %s', async (target, paths, as) => {
  const files = { 'agents/c.md': markdown('name: long-c\ndescription: C') };
  const bundle = await built(target, sharedBy(['claude-code', 'copilot-cli'], files));
  const agents = bundle.ledger.filter(({ kind }) => kind === 'agent');
  expect(agents.map((entry) => [entry.name, entry.as])).toEqual([['long-c', as]]);
  expect(bundle.paths.filter((each) => each.includes('agents/'))).toEqual(paths);
});

test('versions of an agent in files of one name are one agent', async () => {
  const files = { 'com.github.copilot/agents/c.agent.md': markdown('description: C') };
  const plugin = writtenFor('claude-code', { 'agents/c.md': markdown('name: long-c\ndescription: C') }, { files });
  expect(partsOf(await built('claude-code', plugin))).toEqual(['kept agent long-c']);
});

test('a hook that a client loads itself is not translated too, even when translations are asked for', async () => {
  const plugin = sharedBy(['claude-code', 'codex', 'copilot-cli'], GUARD, { translate: { hooks: true } });
  const bundle = await built('claude-code', plugin);
  expect(bundle.json('hooks/hooks.json')).toEqual(GUARD['hooks/hooks.json']);
  expect(partsOf(bundle)).toEqual(['kept hook PreToolUse(Bash)']);
});

test('a part that its own client skips keeps its bytes, and the ledger says so', async () => {
  const text = markdown('name: c\ndescription: C\ncolor: red');
  const bundle = await built('gemini-cli', writtenFor('gemini-cli', { 'agents/c.md': text }));
  expect([bundle.text('agents/c.md'), ...partsOf(bundle)]).toEqual([text, 'dropped agent c']);
});

test('a file that cannot be parsed is dropped with its cause', async () => {
  const bundle = await built(
    'claude-code',
    writtenFor('gemini-cli', { 'commands/a.toml': 'prompt = ', 'hooks/hooks.json': '{,}' }),
  );
  expect(entryOf(bundle, 'command', 'a')).toMatchObject({
    outcome: 'dropped',
    reason: expect.stringContaining('not valid TOML'),
  });
  expect(entryOf(bundle, 'hook', 'hooks/hooks.json').reason).toContain('not valid JSON');
});

test('a file past a limit is dropped with its cause', async () => {
  const files = {
    'commands/a.toml': `prompt = "A"\n${'a.'.repeat(LIMITS.nesting)}a = 1`,
    'agents/b.md': markdown(`description: ${'b'.repeat(LIMITS.frontmatterCharacters)}`),
  };
  const bundle = await built('claude-code', writtenFor('gemini-cli', files));
  expect(entryOf(bundle, 'command', 'a').reason).toContain('levels deep');
  expect(entryOf(bundle, 'agent', 'b').reason).toContain('longer than');
});
