import { describe, expect, test } from 'vitest';
import { contentsOf, Executable, folderWith } from '../../support/folders.js';
import { built, converted } from '../../support/library.js';
import { claudeFiles, sessionHook, skillText } from '../../support/plugins.js';

const command = '---\ndescription: Goes.\n---\nGo.\n';

describe('converting parts', () => {
  test("they move to their client's folder, and go back to their old paths", async () => {
    const files = {
      'commands/git/go.md': command,
      'hooks/hooks.json': sessionHook('"${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"'),
      'hooks/start.sh': new Executable('true\n'),
      '.lsp.json': { go: { command: 'gopls', extensionToLanguage: { '.go': 'go' } } },
    };
    const plugin = await converted(claudeFiles({ files }));
    const overlay = ['.lsp.json', 'commands/git/go.md', 'hooks/hooks.json'].map(
      (path) => `dev.plugport/claude-code/${path}`,
    );
    expect(plugin.paths()).toEqual([...overlay, 'hooks/start.sh', 'plugin.json']);
    expect(contentsOf((await built('claude-code', plugin.folder)).folder)).toEqual(contentsOf(plugin.source));
  });

  test.each([
    ['has commands of its own', { 'commands/go.md': command }, ['commands/go.md']],
    ['has the skill that the command calls', { 'skills/stop/SKILL.md': skillText('stop') }, ['skills/stop/SKILL.md']],
    ['has neither', {}, ['commands/stop.md']],
  ])("a client with a manifest gets another's command only if it lacks it: it %s", async (_, own, expected) => {
    const gemini = { 'gemini-extension.json': { name: 'demo' }, 'commands/stop.toml': 'prompt = "Stop."\n' };
    const plugin = await converted(claudeFiles({ files: { ...gemini, ...own } }));
    const { paths } = await built('claude-code', plugin.folder);
    expect(paths.filter((path) => path.endsWith('.md'))).toEqual(expected);
  });

  test('a published namespace is used where the client reads it', async () => {
    const plugin = await converted({ 'plugin.json': { name: 'demo' }, 'agents/a.agent.md': command });
    expect(plugin.paths()).toEqual(['com.github.copilot/agents/a.agent.md', 'plugin.json']);
    expect((await built('copilot-cli', plugin.folder)).mode).toBe('native');
  });

  test('one that other text names by path stays', async () => {
    const files = {
      'agents/a.md': command,
      'agents/b.md': command,
      'skills/s/SKILL.md': skillText('s', '', 'Read ../../agents/a.md first.\n'),
    };
    const plugin = await converted(claudeFiles({ files }));
    expect(plugin.paths()).toEqual([
      'agents/a.md',
      'dev.plugport/claude-code/agents/b.md',
      'plugin.json',
      'skills/s/SKILL.md',
    ]);
    expect((await built('claude-code', plugin.folder)).paths).toEqual(
      expect.arrayContaining(['agents/a.md', 'agents/b.md']),
    );
  });

  test('a hook file that two clients find belongs to the one that it is written for', async () => {
    const source = folderWith({
      ...claudeFiles({ files: { 'hooks/hooks.json': sessionHook('"${extensionPath}/a"') } }),
      'gemini-extension.json': { name: 'demo', version: '1' },
    });
    expect((await built('gemini-cli', source)).paths).toContain('hooks/hooks.json');
    expect((await built('claude-code', source)).paths).toEqual(['.claude-plugin/plugin.json']);
  });

  test("a power's body becomes a skill, and still reaches Kiro", async () => {
    const plugin = await converted({
      'POWER.md': '---\nname: demo\ndescription: Use: it.\nauthor: Ann\n---\nSee [it](steering/a.md).\n',
      'steering/a.md': 'A.\n',
    });
    expect(plugin.text('skills/demo/SKILL.md')).toBe(
      '---\nname: demo\ndescription: "Use: it."\n---\nSee [it](../../steering/a.md).\n',
    );
    const bundle = await built('kiro', plugin.folder);
    expect([bundle.text('dev.kiro/INSTRUCTIONS.md'), bundle.text('dev.kiro/steering/a.md')]).toEqual([
      'See [it](steering/a.md).\n',
      'A.\n',
    ]);
  });
});
