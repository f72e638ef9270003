import type { PartSighting } from '../../model/contract/probe.js';
import type { WatchedHook } from '../../model/contract/turn.js';
import { hasCrashed, lacksNetwork, lastWords } from '../probe/symptoms.js';
import type { HookRun } from './hook-log.js';

export type HookVerdict = Pick<PartSighting, 'result' | 'detail'>;

/** The exit code with which a hook objects on purpose, in every dialect. */
const BLOCKS = 2;
const COULD_NOT_START = [126, 127];
const WORST_FIRST = ['failed', 'untested', 'ran'];
/** The `detail` of a hook of which there is no more to say. Stored files are read by it. */
export const FIRED = 'It fired.';

const rank = ({ result, detail }: HookVerdict) => WORST_FIRST.indexOf(result) + Number(detail === FIRED);

/** The worst of what came of a hook's runs, or nothing if it never fired. `isHeldUp`: the step that fires it did not happen. */
export function judgeRuns(
  hook: WatchedHook,
  runs: readonly HookRun[],
  offline: boolean,
  isHeldUp = false,
): HookVerdict | undefined {
  return runs
    .filter((run) => run.hook === hook.name)
    .map((run) => judgeRun(hook, run, offline, isHeldUp))
    .sort((a, b) => rank(a) - rank(b))[0];
}

function judgeRun(hook: WatchedHook, run: HookRun, offline: boolean, isHeldUp: boolean): HookVerdict {
  const { own, isAwaited, isBackground, canBlock } = hook;
  const { status, failure, stderr = '' } = run;
  const withStderr = (result: HookVerdict['result'], sentence: string) => ({
    result,
    detail: stderr.trim() ? `${sentence} Its stderr:\n${lastWords(stderr.trim())}` : sentence,
  });
  // A bridge leaves a script in the background unwatched, whatever it writes down.
  const isUnseen = (isBackground && !own) || (!isAwaited && status === undefined && !failure && !hasCrashed(stderr));
  if (isUnseen) return { result: 'untested', detail: 'It fired, but nothing waits for it, so its end was not seen.' };
  // A hook can also refuse by what it prints, which is not recorded.
  if (status === 0 && canBlock && isHeldUp)
    return withStderr('ran', 'It fired, and it or another hook held up the turn.');
  if (status === 0) return { result: 'ran', detail: FIRED };
  if (offline && lacksNetwork(stderr))
    return withStderr('untested', 'It fired and went online, which needs --network.');
  if (status === BLOCKS && !hasCrashed(stderr))
    return withStderr(
      'ran',
      `It fired, and ${canBlock ? 'blocked' : 'could not block, but ended'} with exit code ${BLOCKS}.`,
    );
  return withStderr('failed', `It fired, but ${failure ?? causeOf(run)}.`);
}

function causeOf({ status, stderr }: HookRun): string {
  if (status === undefined)
    return hasCrashed(stderr) ? 'it crashed' : 'it was stopped before it finished, as at its time limit';
  return COULD_NOT_START.includes(status)
    ? `its command could not be run (exit code ${status})`
    : `it exited with ${status}`;
}

/** The reason with which a run objected, if it did. Every dialect has one of these words for it. */
export function refusalOf({ status, stdout = '', stderr = '', verdict }: HookRun): string | undefined {
  if (verdict) return verdict.deny ?? verdict.halt;
  if (status === BLOCKS && !hasCrashed(stderr)) return stderr;
  if (!/"(?:block|deny)"|"continue"\s*:\s*false/.test(stdout)) return undefined;
  return JSON.parse(/reason"\s*:\s*("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-f]{4})*")/iu.exec(stdout)?.[1] ?? '""');
}
