import { expect, test } from 'vitest';
import { built } from '../../support/library.js';
import { entryOf } from '../../support/plugins.js';
import { fieldsOf, markdown, writtenFor } from './support.js';

test('imports are inlined once, from inside the package only', async () => {
  const files = {
    'GEMINI.md': 'Top\n@./docs/a.md\n@../../../secret.md\n`@./docs/b.md`\n',
    'docs/a.md': 'A\r\n@./b.md\r\n',
    'docs/b.md': 'B\n@./a.md',
  };
  const bundle = await built('opencode', writtenFor('gemini-cli', files));
  expect(bundle.text('.plugport/opencode/instructions.md')).toBe('Top\nA\nB\n\n@../../../secret.md\n`@./docs/b.md`\n');
  expect(entryOf(bundle, 'rule', 'GEMINI')).toMatchObject({
    outcome: 'degraded',
    reason: expect.stringContaining('secret.md'),
  });
});

test('always-on rules share a context file, where text is never taken for an import', async () => {
  const always = (body) => markdown('alwaysApply: true', body);
  const bundle = await built(
    'gemini-cli',
    writtenFor('cursor', { 'rules/a.mdc': always('Use @types/node'), 'rules/b.mdc': always('Two') }),
  );
  expect(bundle.text('GEMINI.md')).toBe('Use `@types/node`\n\nTwo\n');
});

test('a rule for some files keeps its globs, or becomes a skill that names them', async () => {
  const plugin = writtenFor('cursor', { 'rules/ts.mdc': markdown('description: Types\nglobs: *.{ts,tsx}, src/**') });
  expect(fieldsOf((await built('vscode', plugin)).text('com.github.copilot/rules/ts.instructions.md')).applyTo).toBe(
    '*.{ts,tsx},src/**',
  );
  const bundle = await built('claude-code', plugin);
  expect(fieldsOf(bundle.text('skills/ts/SKILL.md')).description).toContain('*.{ts,tsx}, src/**');
  expect([entryOf(bundle, 'rule', 'ts').outcome, bundle.paths.includes('hooks/hooks.json')]).toEqual([
    'degraded',
    false,
  ]);
});

test("Copilot CLI gets a version that it loads beside VS Code's instructions", async () => {
  const bundle = await built('copilot-cli', {
    files: { 'com.github.copilot/rules/a.instructions.md': markdown("applyTo: '**'") },
  });
  expect(fieldsOf(bundle.text('com.github.copilot/rules/a.mdc'))).toEqual({
    description: 'Do the work well.',
    alwaysApply: true,
  });
  expect(bundle.paths).toContain('com.github.copilot/rules/a.instructions.md');
});

test('a rule that a skill repeats is not a second skill', async () => {
  const bundle = await built('claude-code', { skills: ['guide'], files: { 'dev.kiro/steering/how.md': 'Do it.\n' } });
  expect(bundle.paths.filter((path) => path.startsWith('skills/'))).toEqual(['skills/guide/SKILL.md']);
  expect(entryOf(bundle, 'rule', 'how')).toMatchObject({ outcome: 'translated', as: { kind: 'skill', name: 'guide' } });
});
