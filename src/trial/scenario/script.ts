import { unique } from '../../base/lists.js';
import type { Script, ScriptStep, UserMessage } from '../../model/contract/turn.js';
import type { Scenario } from '../../model/scenario.js';

/** What is played, without what is expected of it. */
export function scriptOf({ files, user, steps, expect }: Scenario): Script {
  return { files, user, steps: steps.map(({ action }) => action), inspect: Object.keys(expect.files) };
}

export function serversCalled({ steps }: Scenario): string[] {
  return unique(steps.flatMap(({ action }) => (action.kind === 'call' ? [action.server] : [])));
}

/** Whether the plugin's servers are all that it is about, so that it can be played with no client. */
export function isOnlyCalls({ user, steps, needs, expect }: Scenario): boolean {
  return (
    user.kind === 'text' &&
    steps.length > 0 &&
    steps.every((step) => step.action.kind === 'call' && !step.expect?.blocked) &&
    needs.every(({ kind }) => kind === 'server') &&
    expect.seen.length + expect.unseen.length === 0
  );
}

/** A step as its file has it, such as `call: sums/add`. */
export function stepText(step: ScriptStep): string {
  if (step.kind === 'call') return `call: ${step.server}/${step.tool}`;
  return `${step.kind}: ${step.kind === 'shell' ? step.command : step.kind === 'skill' ? step.name : step.path}`;
}

export const userText = (user: UserMessage) => (user.kind === 'text' ? user.text : `${user.kind}: ${user.name}`);
