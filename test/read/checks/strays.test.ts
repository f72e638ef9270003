import { expect, test } from 'vitest';
import { ADAPTERS } from '../../../adapters/index.js';
import { folderWith } from '../../support/folders.js';
import { built, checked } from '../../support/library.js';
import { claudeFiles, codesOf } from '../../support/plugins.js';

const guard = (event, matcher) => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command: 'exit 2' }] }] },
});
const GUARD = guard('PreToolUse', 'Bash');
const SERVERS = { mcpServers: { a: { command: 'node' } } };
const DOCUMENT = '---\nname: go\ndescription: Goes.\n---\nGo.\n';
const alias = ADAPTERS.find(({ aliasOf }) => aliasOf);
const found = (code, hint) => [{ code, severity: 'warning', hint: expect.stringContaining(hint) }];

test.each([
  ['claude', 'Did you mean "claude-code"?'],
  ['Codex', 'Did you mean "codex"?'],
  [alias.id, `Did you mean "${alias.aliasOf}"?`],
  ['mine', 'plugport targets'],
])('the overlay folder %s is reported once', async (name, hint) => {
  const files = { [`dev.plugport/${name}/hooks/hooks.json`]: GUARD, [`dev.plugport/${name}/commands/go.md`]: DOCUMENT };
  expect((await checked({ files })).diagnostics).toMatchObject(found('overlay-unknown', hint));
});

test.each([
  [{ 'hooks/hooks.json': GUARD }, 'claude-code/hooks/hooks.json'],
  [{ 'hooks.json': GUARD }, 'claude-code/hooks/hooks.json'],
  [{ 'hooks/hooks.json': guard('BeforeTool', 'run_shell_command') }, 'gemini-cli/hooks/hooks.json'],
  [{ 'hooks/hooks.json': { version: 1, hooks: { beforeShellExecution: [{ command: 'exit 2' }] } } }, 'cursor/hooks/'],
  [{ 'commands/go.md': DOCUMENT, 'commands/stop.md': DOCUMENT }, 'claude-code/commands/'],
  [{ 'dev.plugport/claude-code/hooks.json': GUARD }, 'claude-code/hooks/hooks.json'],
  [{ 'dev.plugport/claude-code/hook/hooks.json': GUARD }, 'claude-code/hooks/hooks.json'],
  [{ 'dev.plugport/claude-code/command/go.md': DOCUMENT }, 'claude-code/commands/go.md'],
  [{ 'dev.plugport/cursor/agent/go.md': DOCUMENT }, 'cursor/agents/go.md'],
  [{ 'commands/go.toml': 'prompt = "Go."' }, 'gemini-cli/commands/'],
  [{ 'agents/go.md': DOCUMENT }, 'claude-code/agents/'],
  [{ 'dev.plugport/claude-code/rules/brief.md': 'Be brief.' }, 'copilot-cli/rules/brief.mdc'],
])('a portable plugin is told the overlay for a stray part, whatever its targets (%#)', async (files, home) => {
  expect((await checked({ files })).diagnostics).toMatchObject(found('part-misplaced', `dev.plugport/${home}`));
});

test.each([
  ['hooks.json', GUARD, 'to hooks/hooks.json'],
  ['skills/hooks/hooks.json', GUARD, 'to hooks/hooks.json'],
  ['.claude-plugin/hooks.json', GUARD, 'to hooks/hooks.json'],
  ['.claude-plugin/mcp.json', SERVERS, 'at the root'],
])("%s is not passed over in a client's own format", async (file, content, home) => {
  const { diagnostics } = await built('codex', folderWith(claudeFiles({ files: { [file]: content } })));
  expect(diagnostics.filter((each) => each.file === file)).toMatchObject(found('part-misplaced', home));
});

test('a file that a manifest names is no stray', async () => {
  const manifest = { hooks: './hooks.json', mcpServers: './.claude-plugin/mcp.json' };
  const files = { 'hooks.json': GUARD, '.claude-plugin/mcp.json': SERVERS };
  expect(codesOf(await built('claude-code', folderWith(claudeFiles({ manifest, files }))))).toEqual([]);
});

test.each([
  { files: { 'examples/hooks.json': GUARD, 'agents/README.md': '', 'commands/go.py': '', 'hooks.json': {} } },
  { files: { 'commands/go.md': DOCUMENT, '.claude-plugin/plugin.json': { name: 'demo' } } },
  { files: { 'commands/go.md': DOCUMENT }, settings: { overrides: { 'claude-code': { own: ['commands/'] } } } },
  { files: { 'commands/go.md': DOCUMENT }, settings: { exclude: ['commands'] } },
])('nor is an example, or what is claimed or excluded (%#)', async (plugin) => {
  expect(codesOf(await checked(plugin))).toEqual([]);
});
