import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { findProgram } from '../base/machine.js';
import { quote, sentenceList } from '../base/text/words.js';
import { filesUnder } from '../base/tree/file.js';
import { addToGrant, foreseenRefusals } from '../confine/advice.js';
import { withSecrets } from '../confine/grant.js';
import { grantsVariable } from '../confine/rules.js';
import { hasGuardedAgents } from '../emit/parts/loose-agents.js';
import type { Confinement } from '../model/confinement.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Machine, Site } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Plugin } from '../model/plugin.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import type { CapabilityPlan, PlannedServer } from '../review/plan/model.js';
import type { Client } from './client.js';
import { storedSecrets } from './secret-index.js';
import type { Store } from './store.js';

interface Needing extends Client {
  plugin: Plugin;
  capabilities: CapabilityPlan;
  bundle: Bundle;
  confinement?: Confinement;
  store: Store;
}

/** What a bundle needs of the machine and does not find. A finding that holds for several clients is the same for each. */
export function findUnmetNeeds(site: Site, needing: Needing, isNew = false): Diagnostic[] {
  const { machine } = site;
  return [
    ...missingPrograms(machine, needing),
    ...missingNode(machine, needing),
    ...disabledHooks(site, needing),
    ...unsetInputs(machine, needing, isNew),
    ...ungranted(needing),
  ];
}

function disabledHooks(site: Site, { adapter, installer, bundle }: Needing): Diagnostic[] {
  const hasHooks = bundle.ledger.some(({ kind, outcome }) => kind === 'hook' && outcome !== 'dropped');
  const cause = (hasHooks || hasGuardedAgents(bundle, adapter)) && installer?.hooksOff?.(site);
  if (!cause) return [];
  const message = `${adapter.label} runs no hook of ${site.name}, and so no guard, while ${cause}.`;
  return [diagnostic('hooks-disabled', message, { target: adapter.id })];
}

/** The entry points of the launcher and of the hook bridge. */
const NODE_SCRIPT = /\/(?:launch|hooks\/main)\.mjs$/;

function missingNode(machine: Machine, { plugin, adapter, bundle }: Needing): Diagnostic[] {
  const usesNode = [...filesUnder(bundle.files, GENERATED_FOLDER).keys()].some((path) => NODE_SCRIPT.test(path));
  if (!(usesNode || hasGuardedAgents(bundle, adapter)) || findProgram(machine, ['node'])) return [];
  const message = `${adapter.label} starts hooks or servers of ${plugin.manifest.name} through "node", which is not on PATH. A guard that does not start may let every call through.`;
  return [diagnostic('plugin-program-missing', message, { target: adapter.id })];
}

function missingPrograms(machine: Machine, { capabilities, adapter, bundle }: Needing): Diagnostic[] {
  const dropped = bundle.ledger.filter(({ kind, outcome }) => kind === 'server' && outcome === 'dropped');
  const ownServers = capabilities.servers.filter(({ target }) => target === adapter.id);
  const isReplaced = ({ name }: PlannedServer) => ownServers.some((server) => server.name === name);
  const sharedServers = capabilities.servers.filter((server) => !server.target && !isReplaced(server));
  return [...sharedServers, ...ownServers]
    .filter((server) => !server.disabled && !dropped.some(({ name }) => name === server.name))
    .flatMap(({ name, command = '', env }) => {
      const isLookedUp = /^[^$/\\]+$/.test(command) && env.PATH === undefined;
      const fault = isLookedUp
        ? !findProgram(machine, [command]) && 'is not on PATH'
        : isAbsolute(command) && !command.includes('$') && !existsSync(command) && 'does not exist';
      const message = `The server ${quote(name)} of ${capabilities.name} runs ${quote(command)}, which ${fault}.`;
      return fault ? [diagnostic('plugin-program-missing', message)] : [];
    });
}

function ungranted({ confinement, capabilities, plugin }: Needing): Diagnostic[] {
  if (!confinement?.engine) return [];
  const { name } = plugin.manifest;
  const grant = withSecrets(confinement.grant, plugin);
  const withheld = plugin.inputs.filter((input) => !grantsVariable(grant, input.name)).map((input) => input.name);
  const message = `${name} takes ${sentenceList(withheld)}, which its grant withholds.`;
  const hint = addToGrant(name, 'secrets', withheld);
  return [
    ...foreseenRefusals(capabilities, grant),
    ...(withheld.length > 0 ? [diagnostic('grant-missing', message, { hint })] : []),
  ];
}

function unsetInputs(
  { env }: Machine,
  { plugin, adapter, bundle, confinement, store }: Needing,
  isNew: boolean,
): Diagnostic[] {
  const stored = confinement ? storedSecrets(store, plugin.manifest.name) : [];
  const traits = adapter.layouts.find(({ id }) => id === bundle.layout)?.traits;
  const delivered = bundle.ledger.filter(({ kind, outcome }) => kind === 'input' && outcome === 'translated');
  return plugin.inputs
    .filter(
      ({ name, required, default: fallback }) =>
        required && fallback === undefined && !env[name] && !stored.includes(name),
    )
    .filter((input) => delivered.some(({ name }) => name === input.name))
    .flatMap((input) => {
      const needs = `${plugin.manifest.name} needs ${input.name}`;
      const hint =
        confinement && input.secret ? `Run \`plugport secret set ${plugin.manifest.name} ${input.name}\`.` : undefined;
      if (hint || !traits?.inputs.asks?.(input))
        return [diagnostic('input-unset', `${needs}, which is not set.`, { hint })];
      // What a client has stored, often in a keychain, is not for plugport to read.
      const details = { target: adapter.id, hint: `Give it in ${adapter.label}.` };
      return isNew ? [diagnostic('input-unset', `${needs}, and ${adapter.label} has no value yet.`, details)] : [];
    });
}
