import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pack } from '../../../src/index.js';
import { newFolder } from '../../support/folders.js';
import { checked } from '../../support/library.js';
import { codesOf, pluginFolder } from '../../support/plugins.js';

const withHooks = (content, dialect = 'claude-code') => ({
  files: { [`dev.plugport/${dialect}/hooks/hooks.json`]: content },
});
const matching = (matcher, dialect) =>
  withHooks({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command: 'exit 2' }] }] } }, dialect);

test.each(['{"hooks":{},}', '[]', Buffer.from([0xff])])(
  'a hooks file that cannot be read (%#) stops a release',
  async (text) => {
    const out = join(newFolder(), 'out');
    const { ok, plugins } = await pack({ source: pluginFolder(withHooks(text)), targets: ['claude-code'], out });
    expect(plugins[0].diagnostics).toMatchObject([{ code: 'hook-invalid', severity: 'error' }]);
    expect([ok, existsSync(out)]).toEqual([false, false]);
  },
);

test.each([
  ['Bash(rm *)', 'claude-code', 'Match "Bash", and give the handler "if": "Bash(rm *)".'],
  ['Write|Bash(git push:*)', 'claude-code', '"if": "Bash(git push:*)"'],
  ['Edit(*.ts)', 'claude-code', 'Match "Edit"'],
  ['Bash(rm *)', 'codex', 'let the script test the arguments'],
])('the matcher %s for %s is a permission rule', async (matcher, dialect, fix) => {
  const { diagnostics } = await checked(matching(matcher, dialect));
  expect(diagnostics).toMatchObject([{ code: 'hook-misread', message: expect.stringContaining(fix) }]);
});

test.each(['Bash(.*)', 'Bash(Output)', 'Web(Fetch|Search)', 'mcp__db__(get.*|list.*)', '(Edit|Write)'])(
  'the matcher %s is an expression',
  async (matcher) => expect(codesOf(await checked(matching(matcher)))).toEqual([]),
);
