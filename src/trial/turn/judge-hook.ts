import type { PartSighting } from '../../model/contract/probe.js';
import type { WatchedHook } from '../../model/contract/turn.js';
import { hasCrashed, lacksNetwork, lastWords } from '../probe/symptoms.js';
import type { HookRun } from './hook-log.js';

export type HookVerdict = Pick<PartSighting, 'result' | 'detail'>;

/** The exit code with which a hook objects on purpose, in every dialect. */
const BLOCKS = 2;
const COULD_NOT_START = [126, 127];
const WORST_FIRST = ['failed', 'untested', 'ran'];

/** The worst of what came of a hook's runs, or nothing if it never fired. */
export function judgeRuns(hook: WatchedHook, runs: readonly HookRun[], offline: boolean): HookVerdict | undefined {
  return runs
    .filter((run) => run.hook === hook.name)
    .map((run) => judgeRun(hook, run, offline))
    .sort((a, b) => WORST_FIRST.indexOf(a.result) - WORST_FIRST.indexOf(b.result))[0];
}

function judgeRun({ own, isAwaited, isBackground }: WatchedHook, run: HookRun, offline: boolean): HookVerdict {
  const { status, failure, stderr = '' } = run;
  const withStderr = (result: HookVerdict['result'], sentence: string) => ({
    result,
    detail: stderr.trim() ? `${sentence} Its stderr:\n${lastWords(stderr.trim())}` : sentence,
  });
  // A bridge leaves a script in the background unwatched, whatever it writes down.
  const isUnseen = (isBackground && !own) || (!isAwaited && status === undefined && !failure && !hasCrashed(stderr));
  if (isUnseen) return { result: 'untested', detail: 'It fired, but nothing waits for it, so its end was not seen.' };
  if (status === 0) return { result: 'ran', detail: 'It fired.' };
  if (offline && lacksNetwork(stderr))
    return withStderr('untested', 'It fired and went online, which needs --network.');
  if (status === BLOCKS && !hasCrashed(stderr))
    return withStderr('ran', `It fired, and blocked with exit code ${BLOCKS}.`);
  return withStderr('failed', `It fired, but ${failure ?? causeOf(run)}.`);
}

function causeOf({ status, stderr }: HookRun): string {
  if (status === undefined)
    return hasCrashed(stderr) ? 'it crashed' : 'it was stopped before it finished, as at its time limit';
  return COULD_NOT_START.includes(status)
    ? `its command could not be run (exit code ${status})`
    : `it exited with ${status}`;
}
