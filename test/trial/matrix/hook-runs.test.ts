import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { findCommand } from '../../../src/base/process/search-path.js';
import { markOwnHooks, readHookRuns } from '../../../src/trial/turn/hook-log.js';
import { judgeRuns } from '../../../src/trial/turn/judge-hook.js';
import { folderWith, jsonIn, newFolder } from '../../support/folders.js';

const SHELLS =
  process.platform === 'win32' ? [] : ['sh', 'bash'].filter((name) => findCommand([name], process.env.PATH));

/** Runs a hook's command as a client does, with the wrapper that watches it. */
function fire(shell, command) {
  const [cwd, records] = [folderWith({ 'hooks.json': { Stop: [{ command }] } }), `${newFolder()}/it's here`];
  const hook = { name: 'Stop', isAwaited: true, own: { files: ['hooks.json'], event: 'Stop', command } };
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
