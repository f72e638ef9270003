import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../../adapters/index.js';
import { jsonFile, textFile } from '../../../src/base/tree/file.js';
import { emit } from '../../../src/emit/emit.js';
import { writeFiles } from '../../../src/emit/output/files.js';
import { memoryPlugin } from '../../../src/trial/matrix/memory-plugin.js';
import { markOwnHooks, readHookRuns } from '../../../src/trial/turn/hook-log.js';
import { planTurn } from '../../../src/trial/turn/plan.js';
import { jsonIn, newFolder } from '../../support/folders.js';
import { portableFiles } from '../../support/plugins.js';

const group = (matcher, ...commands) => ({ matcher, hooks: commands.map((command) => ({ type: 'command', command })) });
const HOOK_FILE = 'dev.plugport/claude-code/hooks/hooks.json';
const inFile = (hooks) => ({ [HOOK_FILE]: jsonFile({ hooks }) });
const withOverride = (override) => ({
  'plugin.json': jsonFile(portableFiles({ settings: { overrides: { 'claude-code': override } } })['plugin.json']),
});

function bundleOf(files, target = 'claude-code') {
  const adapter = ADAPTERS.find(({ id }) => id === target);
  return emit(memoryPlugin(ADAPTERS, 'demo', {}, files).plugin, adapter, ADAPTERS);
}

/** Marks the bundle's hooks, runs the handlers of `Stop` in `path` as a client would, and gives the log. */
function stop(files, path) {
  const [bundle, folder, log] = [bundleOf(files), newFolder(), join(newFolder(), "it's a log")];
  writeFiles(folder, bundle.files);
  const { hooks } = planTurn(bundle);
  const marked = [...markOwnHooks(folder, hooks, log)];
  const handlers = jsonIn(folder, path).hooks.Stop.flatMap((entry) => entry.hooks);
  const endings = handlers.map(({ command = 'true' }) => spawnSync('sh', ['-c', command], { encoding: 'utf8' }));
  return { marked, endings, runs: readHookRuns(log, hooks).filter(({ status }) => status !== undefined) };
}

test('a hook is due only where the scripted turn must fire it', () => {
  const hooks = {
    SessionStart: [group('startup', 'a'), group('compact', 'a')],
    PreToolUse: ['Bash', 'Edit|Write', 'Grep', 'mcp__.*', '((((.*)*)*)*)*!'].map((matcher) => group(matcher, 'a')),
    Stop: [group(undefined, 'a')],
    PreCompact: [group(undefined, 'a')],
  };
  const due = planTurn(bundleOf(inFile(hooks))).hooks.flatMap(({ name, due }) => (due ? `${name}: ${due}` : []));
  expect(due).toEqual([
    'SessionStart(startup): start',
    'PreToolUse(Bash): shell',
    'PreToolUse(Edit|Write): write',
    'Stop: end',
  ]);
});

test('the text to look for is a stretch that no client rewrites', () => {
  const text = 'Greet $ARGUMENTS in a few warm words & "smile" <!-- a comment is longer, but may be cut -->';
  const { commands } = planTurn(
    bundleOf({ 'dev.plugport/claude-code/commands/a/b.md': textFile(text) }, 'copilot-cli'),
  );
  expect(commands).toEqual([{ name: 'a:b', typed: 'a-b', mark: 'in a few warm words' }]);
});

test.skipIf(process.platform === 'win32')('a watched hook keeps its output and exit code', () => {
  const { endings, runs } = stop(inFile({ Stop: [group(undefined, "echo 'said'; exit 2")] }), 'hooks/hooks.json');
  expect(endings).toMatchObject([{ stdout: 'said\n', status: 2 }]);
  expect(runs).toEqual([{ hook: 'Stop', status: 2, stdout: 'said\n', stderr: '' }]);
});

test.skipIf(process.platform === 'win32')('each hook is watched under its own name when another is omitted', () => {
  const hooks = { Stop: [group(undefined, 'exit 1', 'exit 2', 'exit 2', 'exit 3')] };
  const { runs } = stop({ ...inFile(hooks), ...withOverride({ omit: ['hook:Stop'] }) }, 'hooks/hooks.json');
  expect(runs.map(({ hook, status }) => `${hook} ${status}`)).toEqual(['Stop-2 2', 'Stop-3 2', 'Stop-4 3']);
});

test.skipIf(process.platform === 'win32')(
  'a hook in a manifest is watched, and one with no shell command is not',
  () => {
    const others = [
      { type: 'prompt', prompt: 'Done?' },
      { type: 'command', command: 'true', args: [] },
    ];
    const hooks = { Stop: [{ hooks: others }, group(undefined, 'true')] };
    const { marked, runs } = stop(withOverride({ fields: { hooks } }), '.claude-plugin/plugin.json');
    expect([marked, runs]).toEqual([['Stop-3'], [{ hook: 'Stop-3', status: 0, stdout: '', stderr: '' }]]);
  },
);
