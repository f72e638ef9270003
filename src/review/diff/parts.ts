import { groupBy, missingFrom } from '../../base/lists.js';
import { hookAction } from '../plan/hooks.js';
import { describeDestination } from '../plan/inputs.js';
import type {
  CapabilityPlan,
  Planned,
  PlannedAgent,
  PlannedExtension,
  PlannedHook,
  PlannedInput,
  PlannedPrompt,
  PlannedRule,
  PlannedServer,
} from '../plan/model.js';
import { commandsOf } from '../plan/servers.js';
import { includesTool } from '../wildcards.js';
import { listChanges, neutral, recordChanges, restrictionChange, valueChange, widening } from './details.js';
import type { ChangeKind, Detail, PluginChange } from './model.js';

/** What is different about `next`. Without `old`, it is new, and this is all that it brings. */
type Compare<T> = (next: T, old?: T) => Detail[];

const compareServers: Compare<PlannedServer> = (next, old) => [
  ...(old ? valueChange('uses', old.transport, next.transport) : []),
  ...valueChange('runs', old && commandsOf(old)[0], commandsOf(next)[0]),
  ...listChanges("starts in the user's project for", old?.startsInProject, next.startsInProject),
  ...valueChange('starts in', old?.cwd, next.cwd),
  ...recordChanges('sets', old?.env, next.env),
  ...valueChange('connects to', old?.url, next.url),
  ...recordChanges('sends header', old?.headers, next.headers),
  ...restrictionChange('disabled', old?.disabled, next.disabled),
];

const compareInputs: Compare<PlannedInput> = (next, old) => [
  ...(old
    ? restrictionChange('secret', old.secret, next.secret)
    : [widening(`takes a ${next.secret ? 'secret' : 'value'} from the user`)]),
  ...valueChange('defaults to', old?.default, next.default),
  ...listChanges('sent as', old?.sentTo.map(describeDestination), next.sentTo.map(describeDestination)),
  ...(next.required === (old?.required ?? false)
    ? []
    : [neutral(next.required ? 'is required' : 'is no longer required')]),
];

const compareHooks: Compare<PlannedHook> = (next, old) => [
  ...valueChange('runs', old && hookAction(old), hookAction(next)),
  ...valueChange('on Windows runs', old?.commands[1], next.commands[1]),
  ...(old && next.commands.length > 0 ? valueChange('calls', old.calls, next.calls) : []),
  ...valueChange('starts in', old?.cwd, next.cwd),
  ...recordChanges('sets', old?.env, next.env),
  ...(next.canBlock === (old?.canBlock ?? false)
    ? []
    : [next.canBlock ? widening('can block') : neutral('can no longer block')]),
];

/** The model picks a skill by itself as a matter of course, so any skill that it can newly start is a widening. */
const comparePrompts =
  (kind: 'skill' | 'command'): Compare<PlannedPrompt> =>
  (next, old) => {
    const grantsSomething = kind === 'skill' || next.allowedTools.length + next.shellCommands.length > 0;
    const invocation = old ? restrictionChange('for the user alone to invoke', old.userOnly, next.userOnly) : [];
    return [
      ...listChanges('may use unasked', old?.allowedTools, next.allowedTools, includesTool),
      ...listChanges('runs', old?.shellCommands, next.shellCommands),
      ...invocation.map((detail) => ({ ...detail, widens: detail.widens && grantsSomething })),
    ];
  };

const compareAgents: Compare<PlannedAgent> = (next, old) => {
  const tools = (agent: PlannedAgent) => agent.tools ?? ['*'];
  const denied = old?.deniedTools ?? [];
  return [
    ...listChanges('has tool', old && tools(old), tools(next), includesTool).map((detail) => ({
      ...detail,
      text: detail.text.replace(/tool \*$/, 'every tool'),
    })),
    ...missingFrom(next.deniedTools, denied).map((tool) => widening(`is no longer denied ${tool}`)),
    ...missingFrom(denied, next.deniedTools).map((tool) => neutral(`is denied ${tool}`)),
    ...restrictionChange('read-only', old?.readOnly, next.readOnly),
  ];
};

const compareRules: Compare<PlannedRule> = (next, old) =>
  next.scope === old?.scope ? [] : [neutral(`has scope ${next.scope}${old ? ` (was ${old.scope})` : ''}`)];

const compareExtensions: Compare<PlannedExtension> = (next, old) => [
  ...valueChange('is', old?.value, next.value),
  ...listChanges('runs', old?.commands, next.commands),
];

/** The name of a client's own setting that probably holds something back. */
const RESTRICTS = /exclude|include|disab|den[yi]|disallow|tools$|polic|permission|sandbox|readonly/i;

/** The text diff between two versions of a part's file. */
type TextChange = (
  old: string | undefined,
  next: string | undefined,
) => Pick<PluginChange, 'details' | 'patch'> | undefined;

export function partChanges(
  old: CapabilityPlan | undefined,
  next: CapabilityPlan | undefined,
  textChange: TextChange,
): PluginChange[] {
  const parts = [
    ...changesOf('server', old?.servers, next?.servers, compareServers),
    ...changesOf('input', old?.inputs, next?.inputs, compareInputs),
    ...changesOf('hook', old?.hooks, next?.hooks, compareHooks),
    ...changesOf('skill', old?.skills, next?.skills, comparePrompts('skill'), textChange),
    ...changesOf('command', old?.commands, next?.commands, comparePrompts('command'), textChange),
    ...changesOf('agent', old?.agents, next?.agents, compareAgents, textChange),
    ...changesOf('rule', old?.rules, next?.rules, compareRules, textChange),
  ];
  const gone = parts.filter(({ change }) => change === 'removed').map(({ kind, name }) => `${kind}s.${name}.`);
  const extensions = changesOf('extension', old?.extensions, next?.extensions, compareExtensions).map((found) => {
    const { change, name } = found;
    const liftsRestriction =
      change === 'removed' && RESTRICTS.test(name) && !gone.some((owner) => name.startsWith(owner));
    return liftsRestriction ? { ...found, widens: true, details: [widening('may have been a restriction')] } : found;
  });
  return [...parts, ...extensions];
}

function changesOf<T extends Planned>(
  kind: ChangeKind,
  olds: readonly T[] = [],
  nexts: readonly T[] = [],
  compare: Compare<T>,
  textChange?: TextChange,
): PluginChange[] {
  return pairUp(olds, nexts, compare).flatMap(([old, next]): PluginChange[] => {
    const { name, target, file } = (next ?? old) as T;
    if (!next) return [{ kind, name, change: 'removed', widens: false, target, file, details: [] }];
    const text = textChange?.(old?.file, next.file);
    const details = [...compare(next, old), ...(text?.details ?? [])];
    if (old && !text && details.length === 0) return [];
    const widens = details.some((detail) => detail.widens);
    return [{ kind, name, change: old ? 'changed' : 'added', widens, target, file, details, patch: text?.patch }];
  });
}

/** Hooks share names, so equal ones pair first: removing the first of two must not look like changing it. */
function pairUp<T extends Planned>(
  olds: readonly T[],
  nexts: readonly T[],
  compare: Compare<T>,
): [T | undefined, T | undefined][] {
  const keyOf = ({ target, name }: T) => JSON.stringify([target, name]);
  const unpaired: Map<string, T[]> = groupBy(olds, keyOf);
  const take = (next: T, accepts: (old: T) => boolean) => {
    const candidates = unpaired.get(keyOf(next)) ?? [];
    const index = candidates.findIndex(accepts);
    return index < 0 ? undefined : candidates.splice(index, 1)[0];
  };
  const equals = nexts.map((next) => take(next, (old) => compare(next, old).length === 0));
  return [
    ...nexts.map((next, index): [T | undefined, T] => [equals[index] ?? take(next, () => true), next]),
    ...[...unpaired.values()].flat().map((old): [T, undefined] => [old, undefined]),
  ];
}
