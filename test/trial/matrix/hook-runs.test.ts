import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { findCommand } from '../../../src/base/process/search-path.js';
import { notesOf } from '../../../src/trial/matrix/notes.js';
import { renderHtml } from '../../../src/trial/matrix/reports/html.js';
import { renderMarkdown } from '../../../src/trial/matrix/reports/markdown.js';
import { markOwnHooks, readHookRuns } from '../../../src/trial/turn/hook-log.js';
import { judgeRuns } from '../../../src/trial/turn/judge-hook.js';
import { folderWith, jsonIn, newFolder } from '../../support/folders.js';
import { sampleMatrix } from './sample.js';

const SHELLS =
  process.platform === 'win32' ? [] : ['sh', 'bash'].filter((name) => findCommand([name], process.env.PATH));

/** Runs a hook's command as a client does, with the wrapper that watches it. */
function fire(shell, command, files = {}) {
  const [cwd, records] = [folderWith({ 'hooks.json': { Stop: [{ command }] }, ...files }), `${newFolder()}/it's here`];
  const hook = {
    name: 'Stop',
    isAwaited: true,
    canBlock: true,
    own: { files: ['hooks.json'], event: 'Stop', command },
  };
  markOwnHooks(cwd, [hook], records);
  const ended = spawnSync(shell, ['-c', jsonIn(cwd, 'hooks.json').Stop[0].command], {
    cwd,
    input: 'in',
    encoding: 'utf8',
  });
  return { ...ended, verdict: judgeRuns(hook, readHookRuns(records, [hook]), true) };
}

for (const shell of SHELLS) {
  test.each([
    ['exec true # a comment', 'ran', 'It fired.'],
    ['echo Not now. >&2; exit 2', 'ran', /blocked.*\nNot now/],
    [`node -e 'throw new Error("no settings")'`, 'failed', /exited with 1[\s\S]*no settings/],
    ['node gone.cjs', 'failed', 'Cannot find module'],
    ['./gone.sh', 'failed', 'could not be run'],
    ['sh gone.sh', 'failed', 'gone.sh'],
    [`echo "python3: can't open file 'gone.py'" >&2; exit 2`, 'failed', 'gone.py'],
    ['if true; fi', 'failed', /syntax error/i],
    ['trap : EXIT; exit 1', 'failed', 'exited with 1'],
    [`sh -c 'kill -9 $$'`, 'failed', 'exited with 137'],
    ['kill $$', 'failed', 'stopped before it finished'],
    ['echo curl: Could not resolve host >&2; exit 6', 'untested', '--network'],
  ])(`in ${shell}, \`%s\` is %s`, (command, result, detail) => {
    expect(fire(shell, command).verdict).toEqual({ result, detail: expect.stringMatching(detail) });
  });

  test.each([
    ['lacks its fi', 'if grep -q "rm -rf"; then\n  exit 2\n'],
    ['has CRLF line ends', 'if grep -q "rm -rf"; then\r\n  exit 2\r\nfi\r\n'],
    ['has CRLF line ends after its options', 'set -eu\r\nexit 2\r\n'],
    ['has an open quote', 'echo "a\n'],
  ])(`in ${shell}, a script that %s has failed`, (_what, script) => {
    const { status, verdict } = fire(shell, `${shell} "my hooks/guard.sh"`, { 'my hooks/guard.sh': script });
    expect([status, verdict.result]).toEqual([2, 'failed']);
  });

  test(`in ${shell}, the client still gets the output and the exit code`, () => {
    expect(fire(shell, 'cat; echo why >&2; exit 2')).toMatchObject({ status: 2, stdout: 'in', stderr: 'why\n' });
  });
}

test.each([
  ['ran out of time', { isAwaited: true }, [{ failure: 'it did not finish within 5 s' }], 'failed'],
  ['crashed on its second run', { isAwaited: true }, [{ status: 0 }, { status: 1 }], 'failed'],
  ['was left in the background', { isBackground: true }, [{ status: 0 }], 'untested'],
  ['outlived the client', { own: {} }, [{}], 'untested'],
])('a hook that %s is no pass', (_what, hook, runs, result) => {
  const named = runs.map((run) => ({ hook: 'a', ...run }));
  expect(judgeRuns({ name: 'a', ...hook }, named, true).result).toBe(result);
});

test.each([
  ['usage: guard.py [-h]\n    mode\nguard.py: error: the following arguments are required: mode\n', 'failed'],
  ["Usage: guard [OPTIONS]\nTry 'guard --help' for help.\n\nError: No such option: --x\n", 'failed'],
  ['error: rm -rf is not allowed\n', 'ran'],
])('a hook that exits with 2 and says %j is %s', (stderr, result) => {
  expect(judgeRuns({ name: 'a', isAwaited: true }, [{ hook: 'a', status: 2, stderr }], true).result).toBe(result);
});

test.each([
  ['blocks one of its runs', true, [0, 2], false, 'blocked with exit code 2'],
  ['exits with 2 where it cannot block', false, [2], false, 'could not block'],
  ['refuses by its answer', true, [0], true, 'held up the turn'],
  ['lets the turn pass', true, [0], false, undefined],
])('the reports tell what there is to say of a hook that %s', (_what, canBlock, statuses, isHeldUp, said) => {
  const runs = statuses.map((status) => ({ hook: 'a', status, stderr: 'Not today' }));
  const verdict = judgeRuns({ name: 'a', isAwaited: true, canBlock }, runs, true, isHeldUp);
  const matrix = sampleMatrix();
  const [plugin] = matrix.plugins;
  plugin.clients.find(({ version }) => version).routes.plugport.results.push({ kind: 'hook', name: 'a', ...verdict });
  const note = notesOf(plugin).find(({ subject }) => subject === 'hook a');
  expect(note?.detail).toEqual(said && expect.stringContaining(said));
  for (const render of [renderMarkdown, renderHtml]) expect(render(matrix).includes('Not today')).toBe(Boolean(said));
});
