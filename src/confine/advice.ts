// Tells a user which grant is missing, before and after a plugin has run.

import { unique } from '../base/lists.js';
import { quote, sample, sentenceList } from '../base/text/words.js';
import type { RunGrant } from '../model/confinement.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { CapabilityPlan, FetchedPackage } from '../review/plan/model.js';
import type { RefusedRequest } from './refusals.js';
import { grantsHost, grantsTool } from './rules.js';

const REGISTRIES: Partial<Record<FetchedPackage['registry'], string[]>> = {
  npm: ['registry.npmjs.org'],
  pypi: ['pypi.org', 'files.pythonhosted.org'],
  jsr: ['jsr.io'],
  go: ['proxy.golang.org', 'sum.golang.org'],
  nuget: ['api.nuget.org'],
};

export const addToGrant = (plugin: string, key: string, values: readonly string[]) =>
  `To allow that, add ${sentenceList(values)} to confine.${plugin}.${key} in your policy. \`plugport update --policy FILE\` applies it.`;

/** What the plan shows that a grant will not allow. */
export function foreseenRefusals(plan: CapabilityPlan, grant: RunGrant): Diagnostic[] {
  return [...unreachableRegistries(plan, grant), ...unseenProject(plan, grant), ...unfittingTools(plan, grant)];
}

function unreachableRegistries({ name, servers }: CapabilityPlan, grant: RunGrant): Diagnostic[] {
  const local = servers.filter(({ command, disabled }) => command !== undefined && !disabled);
  return local.flatMap(({ name: server, packages, hosts: named }) => {
    const subject = `The server ${quote(server)} of ${name}`;
    if (packages.some(({ registry }) => registry === 'container')) {
      const hint = 'Install this plugin unconfined: the container is its sandbox.';
      return diagnostic('grant-missing', `${subject} starts a container, which a confined program cannot.`, { hint });
    }
    // One that names a granted host may have a registry of its own there.
    const usual = named.some((host) => grantsHost(grant, host))
      ? []
      : packages.flatMap(({ registry }) => REGISTRIES[registry] ?? []);
    const hosts = unique(usual).filter((host) => !grantsHost(grant, `${host}:443`));
    const message = `${subject} downloads ${sample(packages.map(({ spec }) => spec))}, and may not reach the registry.`;
    return hosts.length > 0 ? diagnostic('grant-missing', message, { hint: addToGrant(name, 'hosts', hosts) }) : [];
  });
}

function unseenProject({ name, servers, hooks }: CapabilityPlan, { read, write }: RunGrant): Diagnostic[] {
  const working = servers.filter(({ transport, startsInProject }) => transport === 'lsp' || startsInProject);
  const guards = hooks.filter(({ canBlock, type }) => canBlock && type === 'command');
  const parts = unique([
    ...working.map((each) => `server ${quote(each.name)}`),
    ...guards.map((each) => `hook ${each.name}`),
  ]);
  if (parts.length === 0 || read.length + write.length > 0) return [];
  const risk = guards.length > 0 ? ' A guard that looks for one may then let a call through.' : '';
  const hint = addToGrant(name, 'read', ['the folder of your projects']);
  return [
    diagnostic('grant-missing', `The ${sample(parts)} of ${name} will see no file of your project.${risk}`, { hint }),
  ];
}

function unfittingTools({ name, servers }: CapabilityPlan, { tools }: RunGrant): Diagnostic[] {
  const remote = unique(servers.filter(({ url }) => tools && url !== undefined).map((server) => quote(server.name)));
  const unfiltered = `The remote server ${sentenceList(remote)} of ${name} keeps all its tools, since no wrapper stands before it.`;
  const prefixed = (tools ?? []).filter(
    (rule) => rule.startsWith('mcp__') || servers.some((each) => rule.startsWith(`${each.name}/`)),
  );
  const hint = "Write a tool's name as its server lists it, with no prefix.";
  return [
    ...(remote.length > 0 ? [diagnostic('grant-not-enforced', unfiltered)] : []),
    ...prefixed.map((rule) =>
      diagnostic('grant-missing', `The rule ${quote(rule)} fits no tool of ${name}.`, { hint }),
    ),
  ];
}

/** The refusals in a log that the grant still stands behind. */
export function explainRefusals(plugin: string, refusals: readonly RefusedRequest[], grant: RunGrant): Diagnostic[] {
  const namesOf = (kind: RefusedRequest['kind'], isGranted: (name: string) => boolean) =>
    unique(refusals.filter((refusal) => refusal.kind === kind && !isGranted(refusal.name)).map(({ name }) => name));
  const isTool = (name: string) => grantsTool(grant.tools, name);
  const called = namesOf('tool', isTool);
  const groups = [
    ['grant-refused', 'hosts', 'was refused', namesOf('host', (name) => grantsHost(grant, name))],
    [
      'grant-refused',
      'hosts',
      'was refused the private address',
      namesOf('address', (name) => grantsHost(grant, name, true)),
    ],
    ['grant-refused', 'tools', 'was refused a call of', called],
    ['tools-hidden', 'tools', 'may not offer', namesOf('listing', (name) => isTool(name) || called.includes(name))],
  ] as const;
  return groups.flatMap(([code, key, what, names]) => {
    const shown = names.map(quote);
    const hint = addToGrant(plugin, key, shown.slice(0, MOST_SHOWN));
    return names.length > 0 ? diagnostic(code, `${plugin} ${what} ${sample(shown, MOST_SHOWN)}.`, { hint }) : [];
  });
}

const MOST_SHOWN = 10;
