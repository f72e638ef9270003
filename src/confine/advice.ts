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
  `If it should, add ${sentenceList(values)} to confine.${plugin}.${key} in your policy, and name that with --policy again.`;

/** What the plan shows that a grant will not allow. */
export function foreseenRefusals({ name, servers }: CapabilityPlan, grant: RunGrant): Diagnostic[] {
  const local = servers.filter(({ command, disabled }) => command !== undefined && !disabled);
  const fetching = local.flatMap(({ name: server, packages, hosts: named }) => {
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
  const remote = grant.tools ? servers.filter(({ url }) => url !== undefined).map((server) => quote(server.name)) : [];
  const unfiltered = `The remote ${sentenceList(unique(remote))} of ${name} keeps all its tools, since no wrapper stands before it.`;
  return [...fetching, ...(remote.length > 0 ? [diagnostic('grant-not-enforced', unfiltered)] : [])];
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
