import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { quote } from '../base/text/words.js';
import { filesUnder } from '../base/tree/file.js';
import { hasGuardedAgents } from '../emit/parts/loose-agents.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Machine, Site } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Plugin } from '../model/plugin.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import type { CapabilityPlan, PlannedServer } from '../review/plan/model.js';
import type { Client } from './client.js';
import { findProgram } from './machine.js';

interface Needing extends Client {
  plugin: Plugin;
  capabilities: CapabilityPlan;
  bundle: Bundle;
}

/** What a bundle needs of the machine and does not find. A finding that holds for several clients is the same for each. */
export function findUnmetNeeds(site: Site, needing: Needing, isNew = false): Diagnostic[] {
  const { machine } = site;
  return [
    ...missingPrograms(machine, needing),
    ...missingNode(machine, needing),
    ...disabledHooks(site, needing),
    ...unsetInputs(machine, needing, isNew),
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

function unsetInputs({ env }: Machine, { plugin, adapter, bundle }: Needing, isNew: boolean): Diagnostic[] {
  const traits = adapter.layouts.find(({ id }) => id === bundle.layout)?.traits;
  const delivered = bundle.ledger.filter(({ kind, outcome }) => kind === 'input' && outcome === 'translated');
  return plugin.inputs
    .filter(({ name, required, default: fallback }) => required && fallback === undefined && !env[name])
    .filter((input) => delivered.some(({ name }) => name === input.name))
    .flatMap((input) => {
      const needs = `${plugin.manifest.name} needs ${input.name}`;
      if (!traits?.inputs.asks?.(input)) return [diagnostic('input-unset', `${needs}, which is not set.`)];
      // What a client has stored, often in a keychain, is not for plugport to read.
      const details = { target: adapter.id, hint: `Give it in ${adapter.label}.` };
      return isNew ? [diagnostic('input-unset', `${needs}, and ${adapter.label} has no value yet.`, details)] : [];
    });
}
