import { filterEntries } from '../base/text/json.js';
import { quote } from '../base/text/words.js';
import type { Place } from '../model/diagnostics/diagnostic.js';
import { hookAction } from './plan/hooks.js';
import type {
  CapabilityPlan,
  FetchedPackage,
  Planned,
  PlannedExtension,
  PlannedHook,
  PlannedPrompt,
  PlannedServer,
} from './plan/model.js';
import { commandsOf } from './plan/servers.js';

/** The kinds of thing that a policy grants, by its keys. */
export const GRANTS = ['commands', 'variables', 'hosts', 'secrets', 'tools', 'hooks', 'extensions'] as const;
export type Grant = (typeof GRANTS)[number];

/** One thing that a plugin needs to be granted. */
export interface Capability {
  kind: Grant;
  value: string;
  /** Wider names that a rule may use for it, such as a hook's event. */
  within: string[];
  /** The part that needs it, such as `server "db"`. */
  by: string;
  place: Place;
}

/** Marks a tool that an agent has, which unlike an allowed tool still needs the user's approval. */
export const AGENT_TOOL = 'agent:';

/** A part of the plan, with how to name it and where it is written. */
interface NamedItem<T> {
  item: T;
  by: string;
  place: Place;
}

function listed<T extends Planned>(noun: string, items: readonly T[]): NamedItem<T>[] {
  return items.map((item) => {
    const { name, target, file, at } = item;
    return { item, by: `${noun} ${quote(name)}${target ? ` for ${target}` : ''}`, place: { file, at } };
  });
}

type Runner = PlannedServer | PlannedHook | PlannedPrompt | PlannedExtension;

/** The parts that can run a command or reach a host. */
export function runnersOf(plan: CapabilityPlan): NamedItem<Runner>[] {
  return [
    ...listed('server', plan.servers),
    ...listed('hook', plan.hooks),
    ...promptsOf(plan),
    ...listed('setting', plan.extensions),
  ];
}

function promptsOf({ skills, commands }: CapabilityPlan): NamedItem<PlannedPrompt>[] {
  return [...listed('skill', skills), ...listed('command', commands)];
}

export function commandLinesOf(runner: Runner): string[] {
  if ('transport' in runner) return commandsOf(runner);
  return 'shellCommands' in runner ? runner.shellCommands : runner.commands;
}

export function capabilitiesOf(plan: CapabilityPlan): Capability[] {
  const [servers, hooks] = [listed('server', plan.servers), listed('hook', plan.hooks)];
  const [prompts, extensions] = [promptsOf(plan), listed('setting', plan.extensions)];
  const found: Capability[] = [];
  const add = ({ by, place }: NamedItem<Planned>, kind: Grant, values: readonly string[], within: string[] = []) => {
    for (const value of values.filter(Boolean)) found.push({ kind, value, within, by, place });
  };

  for (const each of [...servers, ...hooks, ...extensions, ...prompts])
    add(each, 'commands', commandLinesOf(each.item));
  for (const each of [...servers, ...hooks]) {
    // A variable that only passes on the input of its own name is granted as that input.
    const isPassedOn = (name: string, value: string) => 'transport' in each.item && value === `\${${name}}`;
    add(each, 'variables', Object.keys(filterEntries(each.item.env, (name, value) => !isPassedOn(name, value))));
  }
  for (const each of runnersOf(plan)) add(each, 'hosts', each.item.hosts);
  for (const input of listed('input', plan.inputs)) add(input, 'secrets', [input.item.name]);
  for (const prompt of prompts) add(prompt, 'tools', prompt.item.allowedTools);
  for (const agent of listed('agent', plan.agents)) {
    const tools = (agent.item.tools ?? ['*']).map((tool) => AGENT_TOOL + tool);
    add(agent, 'tools', tools);
  }
  for (const hook of hooks)
    add(hook, 'hooks', [`${hook.item.name}: ${hookAction(hook.item)}`], [hook.item.name, hook.item.event]);
  for (const extension of extensions) {
    const { target, name, value } = extension.item;
    add(extension, 'extensions', [`${target}:${name}=${value}`], [`${target}:${name}`, target]);
  }
  return found;
}

export function fetchedPackagesOf(plan: CapabilityPlan): { fetched: FetchedPackage; by: string; place: Place }[] {
  return runnersOf(plan).flatMap(({ item, by, place }) => item.packages.map((fetched) => ({ fetched, by, place })));
}
