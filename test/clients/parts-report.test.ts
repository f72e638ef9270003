import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { markdown, writtenFor } from '../emit/parts/support.js';
import { newFolder, textIn } from '../support/folders.js';
import { pluginFolder } from '../support/plugins.js';
import { affordable, describeClient, plugport } from './harness.js';

const group = (command, matcher?) => ({ matcher, hooks: [{ type: 'command', command }] });

const PLUGIN = writtenFor(
  'claude-code',
  {
    'commands/greet.md': markdown(
      'description: Greets\ndisable-model-invocation: true',
      'Greet these people warmly: $ARGUMENTS',
    ),
    'agents/reviewer.md': markdown('name: reviewer\ndescription: Reviews code'),
    'hooks/hooks.json': {
      hooks: {
        SessionStart: [group('echo started')],
        PreToolUse: [group('true', 'Bash'), group('true', 'Grep')],
        PostToolUse: [group('no-such-program', 'Bash')],
      },
    },
  },
  { files: { 'dev.plugport/cursor/rules/tone.mdc': markdown('alwaysApply: true', 'Answer in few words.') } },
);

for (const id of affordable(['claude-code', 'copilot-cli', 'codex', 'gemini-cli', 'qwen-code', 'opencode'])) {
  describeClient(id, () => {
    const seen = {};
    beforeAll(async () => {
      const out = join(newFolder(), 'out');
      const { ok, plugins } = await plugport('test', pluginFolder(PLUGIN), '--target', id, '--out', out);
      Object.assign(seen, { ok, out, ...plugins[0].targets[id].routes });
    });

    test('`test` reports each command, agent, hook and rule', () => {
      const results = seen.plugport.results.map(({ kind, name, result }) => [`${kind} ${name}`, result]);
      expect(Object.fromEntries(results), JSON.stringify(seen.plugport.results, null, 1)).toEqual({
        'command greet': 'loaded',
        'agent reviewer': 'loaded',
        'hook SessionStart': 'ran',
        'hook PreToolUse(Bash)': 'ran',
        'hook PreToolUse(Grep)': id === 'codex' ? 'unsupported' : 'untested',
        'hook PostToolUse(Bash)': 'failed',
        'rule tone': 'loaded',
      });
      expect(seen.ok).toBe(false);
    });

    test('none of them is reported as portable', () => {
      expect(new Set(seen.native.results.map(({ result }) => result))).toEqual(new Set(['unsupported']));
    });

    test('what ran only with a trust check switched off says so', () => {
      const admitted = seen.plugport.results.filter(({ limit }) => /switched off Codex's trust check/.test(limit));
      const names = id === 'codex' ? ['SessionStart', 'PreToolUse(Bash)', 'tone'] : [];
      expect(admitted.map(({ name }) => name)).toEqual(names);
      expect(/trust check/.test(textIn(seen.out, 'matrix.md'))).toBe(id === 'codex');
    });
  });
}
