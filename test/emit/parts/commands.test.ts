import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { formatPartDocument } from '../../../src/read/parts/document.js';
import { built, checked } from '../../support/library.js';
import { codesOf, entryOf, skillText } from '../../support/plugins.js';
import { fieldsOf, markdown, writtenFor } from './support.js';

const PROMPT_OF = {
  'claude-code': (bundle) => bundle.text('commands/c.md').split('---\n\n')[1].trimEnd(),
  'qwen-code': (bundle) => PROMPT_OF['claude-code'](bundle),
  'copilot-cli': (bundle) => bundle.text('com.github.copilot/commands/c.md').split('---\n\n')[1].trimEnd(),
  'gemini-cli': (bundle) => parse(bundle.text('commands/c.toml')).prompt,
  opencode: (bundle) => bundle.json('.plugport/opencode/commands/c.json').prompt,
};
const claude = (body) => writtenFor('claude-code', { 'commands/c.md': body });
const gemini = (prompt) => writtenFor('gemini-cli', { 'commands/c.toml': `prompt = ${JSON.stringify(prompt)}` });

test.each([
  [claude, 'Do $ARGUMENTS.', 'gemini-cli', 'Do {{args}}.', 'translated'],
  [claude, 'Do $ARGUMENTS.', 'qwen-code', 'Do {{args}}.', 'translated'],
  [claude, 'A $0, B $ARGUMENTS[1]', 'opencode', 'A $1, B $2\n\n$3', 'translated'],
  [claude, 'A $0 for $20 or \\$1', 'copilot-cli', 'A $0 for \\$20 or \\$1', 'translated'],
  [claude, "Run awk '{print $1}' $0", 'opencode', "Run awk '{print $ 1}' $1\n\n$2", 'degraded'],
  [claude, 'See @docs/a.md and @scope/pkg', 'gemini-cli', 'See @{docs/a.md} and @scope/pkg', 'translated'],
  [claude, 'Say !{x} and {{args}}', 'gemini-cli', 'Say ! {x} and {{ args}}', 'degraded'],
  [claude, 'See !`git diff`', 'gemini-cli', 'See !{git diff}', 'degraded'],
  [claude, 'See !`grep "$ARGUMENTS"`', 'gemini-cli', 'See !{grep ""{{args}}""}', 'degraded'],
  [claude, 'See !`echo }`', 'gemini-cli', 'See (run `echo }` and use its output)', 'degraded'],
  [claude, 'Read ${CLAUDE_PLUGIN_ROOT}/a', 'opencode', 'Read ${PLUGIN_ROOT}/a', 'translated'],
  [gemini, 'Do {{args}} with $1', 'claude-code', 'Do $ARGUMENTS with \\$1', 'translated'],
  [gemini, 'See:!{ls ${X}}', 'claude-code', 'See: !`ls ${X}`', 'degraded'],
  [gemini, 'Never !`this`', 'claude-code', 'Never ! `this`', 'degraded'],
  [gemini, 'See !{grep {{args}}}', 'opencode', 'See (run `grep $ARGUMENTS` and use its output)', 'degraded'],
])('%#: prompt', async (dialect, written, target, expected, outcome) => {
  const bundle = await built(target, dialect(written));
  expect([PROMPT_OF[target](bundle), entryOf(bundle, 'command', 'c').outcome]).toEqual([expected, outcome]);
});

test('named arguments become positions', async () => {
  const bundle = await built(
    'copilot-cli',
    claude(markdown('arguments: [from, to]', 'Move $from to $to, not $tomorrow')),
  );
  expect(PROMPT_OF['copilot-cli'](bundle)).toBe('Move $0 to $1, not $tomorrow');
});

test('any text survives as TOML and as frontmatter', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.string({ unit: 'binary-ascii' }), (body, description) => {
      expect(parse(formatPartDocument('a.toml', { description }, body))).toEqual({ description, prompt: body });
      expect(fieldsOf(formatPartDocument('a.md', { description }, body))).toEqual({ description });
    }),
  );
});

test('a nested name stays nested, or is flattened without replacing another', async () => {
  const plugin = writtenFor('claude-code', { 'commands/git/push.md': 'One', 'commands/git-push.md': 'Two' });
  expect((await built('gemini-cli', plugin)).paths).toContain('commands/git/push.toml');
  const { ledger, paths } = await built('copilot-cli', plugin);
  expect(paths.filter((path) => path.includes('git-push'))).toHaveLength(2);
  expect(
    ledger
      .filter(({ kind }) => kind === 'command')
      .map(({ name, as }) => as?.name ?? name)
      .sort(),
  ).toEqual(['git-push', 'git-push-2']);
});

test('an argument hint stays a string, and a file saved on Windows gives the same command', async () => {
  const text = markdown('description: C\nargument-hint: [file]', 'Fix $ARGUMENTS\nnow');
  const [clean, windows] = await Promise.all(
    [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`].map((each) => built('qwen-code', claude(each))),
  );
  expect(fieldsOf(clean.text('commands/c.md'))['argument-hint']).toBe('[file]');
  expect(windows.text('commands/c.md')).toBe(clean.text('commands/c.md'));
});

test('a command that the model could not invoke stays so', async () => {
  expect(fieldsOf((await built('claude-code', gemini('Ship'))).text('commands/c.md'))['disable-model-invocation']).toBe(
    true,
  );
  expect((await built('codex', gemini('Ship'))).text('skills/c/agents/openai.yaml')).toContain(
    'allow_implicit_invocation: false',
  );
});

test('where there are no commands, it is a valid skill, and the ledger says what differs', async () => {
  const bundle = await built('kiro', claude('# Fix it\n\nFix $ARGUMENTS'));
  expect(await checked(bundle.folder)).toMatchObject({ skills: ['c'], diagnostics: [] });
  expect(entryOf(bundle, 'command', 'c')).toMatchObject({ outcome: 'degraded', as: { kind: 'skill', name: 'c' } });
});

test.each(['codex', 'copilot-cli'])(
  'in %s a clash with a skill is reported, and the skill is untouched',
  async (target) => {
    const bundle = await built(target, { ...claude('Do it'), skills: ['c'] });
    expect(bundle.text('skills/c/SKILL.md')).toBe(skillText('c'));
    expect(entryOf(bundle, 'command', 'c').as.name).toBe('c-command');
    expect(codesOf(bundle)).toEqual(['command-skill-clash']);
  },
);

test('a command named __proto__ is an ordinary command', async () => {
  const bundle = await built('opencode', writtenFor('claude-code', { 'commands/__proto__.md': 'Do it' }));
  expect(Object.keys(bundle.json('.plugport/opencode/plugin.json').commands)).toEqual(['__proto__']);
});
