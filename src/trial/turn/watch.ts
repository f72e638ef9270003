import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Observation, PartSighting, ProbedPlugin } from '../../model/contract/probe.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { TurnDriver, TurnPlan, TurnStep, WatchedHook } from '../../model/contract/turn.js';
import { bridgeLog, HOOK_LOG_VARIABLE, hookRecords, markOwnHooks, readHookRuns } from './hook-log.js';
import { type HookVerdict, judgeRuns } from './judge-hook.js';
import { type Turn, takeTurn } from './turn.js';

/** Each takes a start of the client. */
const MOST_COMMANDS = 3;
const UNWATCHED: HookVerdict = {
  result: 'untested',
  detail: "In the client's own dialect, only a hook that is a POSIX shell command can be watched.",
};

/** Prepares a scratch copy of a bundle, before the client gets it. The result takes the turns, and tells what they showed. */
export function watchParts(driver: TurnDriver, sandbox: Sandbox, { name, folder }: ProbedPlugin, plan: TurnPlan) {
  const records = hookRecords(sandbox);
  const marked = markOwnHooks(folder, plan.hooks, records);

  return async (observation: Observation): Promise<PartSighting[]> => {
    const sightings: PartSighting[] = [];
    if (plan.hooks.length + plan.rules.length > 0) {
      const { turn, reached } = await workTurn(driver, sandbox, bridgeLog(records));
      const runs = readHookRuns(records, plan.hooks);
      for (const hook of plan.hooks) {
        const isDue = hook.due !== undefined && reached[hook.due];
        const isWatched = !hook.own || marked.has(hook.name);
        const fired = judgeRuns(hook, runs, sandbox.offline, hook.due !== undefined && !isDue);
        const verdict = isWatched ? (fired ?? unfired(hook, isDue, turn)) : UNWATCHED;
        const caveat = verdict.result === 'ran' ? driver.hookCaveat : undefined;
        sightings.push({ kind: 'hook', name: hook.name, ...verdict, caveat });
      }
      sightings.push(...plan.rules.map((rule) => textSighting('rule', rule, turn, driver.hookCaveat)));
    }
    if (observation.commands || !driver.command) return sightings;
    for (const command of plan.commands.slice(0, MOST_COMMANDS)) {
      const turn = await takeTurn(driver, sandbox, { prompt: `${driver.command(name, command.typed)} test` });
      sightings.push(textSighting('command', command, turn));
    }
    const detail = `The client lists no commands, so only the first ${MOST_COMMANDS} are invoked.`;
    for (const command of plan.commands.slice(MOST_COMMANDS))
      sightings.push({ kind: 'command', name: command.name, result: 'untested', detail });
    return sightings;
  };
}

/** A turn with one shell command and one new file. A step counts as reached only if no hook stood in its way. */
async function workTurn(driver: TurnDriver, sandbox: Sandbox, log: string) {
  const [made, written] = [join(sandbox.project, 'made'), join(sandbox.project, 'written.txt')];
  const calls = [driver.shell('mkdir made'), driver.write(written)];
  const turn = await takeTurn(driver, sandbox, { prompt: 'Hello.', calls, env: { [HOOK_LOG_VARIABLE]: log } });
  const reached: Record<TurnStep, boolean> = {
    start: turn.requests.length > 0,
    shell: existsSync(made),
    write: existsSync(written),
    end: turn.requests.length > 0 && turn.error === undefined,
  };
  return { turn, reached };
}

function unfired({ own }: WatchedHook, isDue: boolean, { error = '' }: Turn): HookVerdict {
  // A bridge that the client stops writes nothing down.
  const orLate = own ? '' : ', or did not finish within its time limit';
  if (isDue) return { result: 'failed', detail: `It did not fire in a turn that should have fired it${orLate}.` };
  const detail = `It was not seen to fire in a turn with one shell command and one new file. ${error}`.trim();
  return { result: 'untested', detail };
}

function textSighting(
  kind: 'rule' | 'command',
  { name, mark }: { name: string; mark: string },
  turn: Turn,
  caveat?: string,
): PartSighting {
  if (turn.requests.length === 0)
    return { kind, name, result: 'untested', detail: `The turn did not reach the model. ${turn.error ?? ''}`.trim() };
  return turn.requests.some(({ text }) => text.includes(mark))
    ? { kind, name, result: 'loaded', detail: 'Its text reached the model.', caveat }
    : { kind, name, result: 'failed', detail: 'Its text did not reach the model.' };
}
