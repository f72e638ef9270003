import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { folderWith, newFolder } from '../../support/folders.js';
import { built } from '../../support/library.js';
import { entryOf } from '../../support/plugins.js';
import { hookFile, writtenFor } from './support.js';

const GUARD = `const { tool_input: { command } } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
if (command === 'slow') setTimeout(() => {}, 3500);
if (command.startsWith('rm ')) { console.error('No deleting: ' + command); process.exitCode = 2; }`;

const guarded = (handler = {}) =>
  writtenFor('claude-code', {
    ...hookFile('PreToolUse', { command: 'node "${CLAUDE_PLUGIN_ROOT}/hooks/guard.cjs"', ...handler }, 'Bash'),
    'hooks/guard.cjs': GUARD,
  });

/** Loads the module in a process of its own, and gives its answer to each call of the shell. */
function answersOf({ folder }, inputs, home = newFolder()) {
  const script = `const { entry } = await import(process.argv[1]);
    entry.setup?.({}, { cwd: process.cwd() });
    const ask = (input) => entry.hooks?.beforeTool({ toolCall: { toolName: 'run_commands' }, input });
    console.log(JSON.stringify(await Promise.all(${JSON.stringify(inputs)}.map(ask))));`;
  const module = pathToFileURL(join(folder, '.plugport/cline/module.mjs')).href;
  const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home }, encoding: 'utf8' };
  return JSON.parse(spawnSync(process.execPath, ['--input-type=module', '-e', script, module], options).stdout);
}

describe("a guard in Cline's module", () => {
  test.each(
    [
      { commands: ['ls', 'rm a'] },
      { commands: 'rm a' },
      { commands: [{ command: 'rm', args: ['a'] }] },
      ['rm a'],
      'rm a',
    ].map((input) => [input]),
  )('sees the command in %j', async (input) => {
    expect(answersOf(await built('cline', guarded()), [input])).toEqual([{ skip: true, reason: 'No deleting: rm a' }]);
  });

  test('denies when it is too slow for Cline, and the ledger says that it will', async () => {
    const bundle = await built('cline', guarded());
    const answers = answersOf(bundle, [{ commands: ['ls'] }, { commands: ['slow'] }]);
    expect(answers).toEqual([{}, { skip: true, reason: expect.stringContaining('did not answer in time') }]);
    expect(entryOf(bundle, 'hook', 'PreToolUse(Bash)').reason).toContain('a guard that takes longer denies');
    expect(entryOf(await built('cline', guarded({ timeout: 2 })), 'hook', 'PreToolUse(Bash)').reason).not.toContain(
      '3 s',
    );
  });

  test('is off while the user has switched the plugin off', async () => {
    const home = folderWith({ '.cline/data/settings/global-settings.json': { disabledAgentPlugins: ['demo'] } });
    expect(answersOf(await built('cline', guarded()), ['rm a'], home)).toEqual([null]);
  });
});
