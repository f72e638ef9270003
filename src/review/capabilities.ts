import { filterEntries } from '../base/text/json.js';
import { quote } from '../base/text/words.js';
import type { Place } from '../model/diagnostics/diagnostic.js';
import { hookAction } from './plan/hooks.js';
import type { CapabilityPlan, FetchedPackage, Planned, PlannedPrompt } from './plan/model.js';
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

function partsOf(plan: CapabilityPlan) {
  const named = <T extends Planned>(noun: string, items: readonly T[]) =>
    items.map((item) => ({ item, by: `${noun} ${quote(item.name)}${item.target ? ` for ${item.target}` : ''}` }));
  return {
    servers: named('server', plan.servers),
    hooks: named('hook', plan.hooks),
    prompts: [...named<PlannedPrompt>('skill', plan.skills), ...named('command', plan.commands)],
    extensions: named('setting', plan.extensions),
    agents: named('agent', plan.agents),
    inputs: named('input', plan.inputs),
  };
}

export function capabilitiesOf(plan: CapabilityPlan): Capability[] {
  const { servers, hooks, prompts, extensions, agents, inputs } = partsOf(plan);
  const found: Capability[] = [];
  const add = (
    { item, by }: { item: Planned; by: string },
    kind: Grant,
    values: readonly string[],
    within: string[] = [],
  ) => {
    for (const value of values.filter(Boolean))
      found.push({ kind, value, within, by, place: { file: item.file, at: item.at } });
  };

  for (const server of servers) add(server, 'commands', commandsOf(server.item));
  for (const each of [...hooks, ...extensions]) add(each, 'commands', each.item.commands);
  for (const prompt of prompts) add(prompt, 'commands', prompt.item.shellCommands);
  for (const each of [...servers, ...hooks]) {
    // A variable that only passes on the input of its own name is granted as that input.
    const isPassedOn = (name: string, value: string) => 'transport' in each.item && value === `\${${name}}`;
    add(each, 'variables', Object.keys(filterEntries(each.item.env, (name, value) => !isPassedOn(name, value))));
  }
  for (const each of [...servers, ...hooks, ...prompts, ...extensions]) add(each, 'hosts', each.item.hosts);
  for (const input of inputs) add(input, 'secrets', [input.item.name]);
  for (const prompt of prompts) add(prompt, 'tools', prompt.item.allowedTools);
  for (const agent of agents)
    add(
      agent,
      'tools',
      (agent.item.tools ?? ['*']).map((tool) => AGENT_TOOL + tool),
    );
  for (const hook of hooks)
    add(hook, 'hooks', [`${hook.item.name}: ${hookAction(hook.item)}`], [hook.item.name, hook.item.event]);
  for (const extension of extensions) {
    const { target, name, value } = extension.item;
    add(extension, 'extensions', [`${target}:${name}=${value}`], [`${target}:${name}`, target]);
  }
  return found;
}

/** Each part's command lines and the values of its variables, with the hosts that the plan found in it. */
export function launchTextsOf(plan: CapabilityPlan): { texts: string[]; hosts: string[]; by: string; place: Place }[] {
  const { servers, hooks, prompts, extensions } = partsOf(plan);
  return [...servers, ...hooks, ...prompts, ...extensions].map(({ item, by }) => {
    const lines = 'transport' in item ? commandsOf(item) : 'shellCommands' in item ? item.shellCommands : item.commands;
    const texts = [...lines, ...Object.values('env' in item ? item.env : {})];
    return { texts, hosts: item.hosts, by, place: { file: item.file, at: item.at } };
  });
}

export function fetchedPackagesOf(plan: CapabilityPlan): { fetched: FetchedPackage; by: string; place: Place }[] {
  const { servers, hooks, prompts, extensions } = partsOf(plan);
  return [...servers, ...hooks, ...prompts, ...extensions].flatMap(({ item: { packages, file, at }, by }) =>
    packages.map((fetched) => ({ fetched, by, place: { file, at } })),
  );
}
