import { posix } from 'node:path';
import { groupBy, unique, uniqueBy } from '../base/lists.js';
import { filterEntries, own, unlessEmpty } from '../base/text/json.js';
import { type Files, pathAndParents } from '../base/tree/file.js';
import { pluginDigest } from '../emit/emit.js';
import { withOverlaidParts } from '../emit/overlaid.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Plugin } from '../model/plugin.js';
import { overlayFolder } from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE } from '../model/standard.js';
import type { SourceOrigin } from '../source/open.js';
import { findingsIn } from './findings/scan.js';
import { ClientConfig } from './plan/client-config.js';
import { readClientSources } from './plan/client-sources.js';
import { plannedExecutables } from './plan/executables.js';
import { mentionsIn, plannedInputs } from './plan/inputs.js';
import type { CapabilityPlan, Planned, PlannedExecutable, PlannedServer, PlannedSkill } from './plan/model.js';
import { declaredPackages } from './plan/packages.js';
import { plannedParts, plannedSkills } from './plan/prompts.js';
import { distinctServers, launchOf, plannedServer } from './plan/servers.js';

/** What a plugin can do in any client, read without running anything. */
export function capabilityPlan(plugin: Plugin, adapters: readonly Adapter[], source?: SourceOrigin): CapabilityPlan {
  const { manifest, files } = plugin;
  const config = new ClientConfig(files, adapters);
  const overlays = overlaidPlugins(plugin, adapters);
  const withOwnManifest = overlays
    .map(([, overlaid]) => overlaid)
    .filter((overlaid) => overlaid.files.get(MANIFEST_FILE) !== files.get(MANIFEST_FILE));
  const variants = [plugin, ...withOwnManifest];
  for (const variant of variants) readClientSources(config, variant, adapters);

  const skills = plannedSkills(plugin, adapters, config);
  const parts = variants.map((variant) => plannedParts(variant, adapters, config));
  const commands = distinct(parts.flatMap((each) => each.commands));
  const [hooks, extensions] = [distinct(config.hooks), distinct(config.extensions)];

  const servers = distinctServers([
    ...serversOf(plugin),
    ...overlays.flatMap(([target, overlaid]) => serversOf(overlaid, target, files)),
    ...config.servers,
  ]);
  const executables = plannedExecutables(
    files,
    [
      ...servers.map(({ command = '', args, env, cwd }) => ({ texts: [command, ...args, ...Object.values(env)], cwd })),
      ...hooks.map(({ commands: lines, env, cwd }) => ({ texts: [...lines, ...Object.values(env)], cwd })),
      ...extensions.map(({ commands: texts }) => ({ texts })),
      ...[...skills, ...commands].map(({ shellCommands: texts }) => ({ texts })),
    ],
    config.read,
  );

  return {
    name: manifest.name,
    version: manifest.version,
    license: manifest.license,
    digest: pluginDigest(plugin),
    source,
    skills: withScripts(skills, executables),
    servers,
    inputs: plannedInputs(
      variants.flatMap(({ inputs }) => inputs),
      [...servers.flatMap((server) => mentionsIn(server, config.syntax)), ...config.mentions],
    ),
    commands,
    agents: distinct(parts.flatMap(({ agents }) => agents)),
    hooks,
    rules: distinct(parts.flatMap(({ rules }) => rules)),
    executables,
    namespaces: namespacesOf(plugin),
    extensions,
    findings: findingsIn(files),
  };
}

/** The plugin as each target has it whose overlay replaces the manifest or the servers. */
function overlaidPlugins(plugin: Plugin, adapters: readonly Adapter[]): [target: string, plugin: Plugin][] {
  return adapters
    .filter(({ id }) => [MANIFEST_FILE, SERVERS_FILE].some((file) => plugin.files.has(`${overlayFolder(id)}/${file}`)))
    .map((adapter) => [adapter.id, withOverlaidParts(plugin, adapter, adapters).plugin]);
}

function serversOf(
  { servers, inputs, settings, files: shipped }: Plugin,
  target?: string,
  files?: Files,
): PlannedServer[] {
  const inputsByName = new Map(inputs.map((input) => [input.name, input]));
  return servers.map((server) => {
    const { name, origin, disabled } = server;
    const inOverlay = `${overlayFolder(target ?? '')}/${origin.file}`;
    const file = files?.has(inOverlay) ? inOverlay : origin.file;
    const inProject = filterEntries(
      settings.overrides ?? {},
      (_, override) => own(override.servers, name)?.startIn === 'project',
    );
    const planned = plannedServer({ name, file, at: origin.at, target }, launchOf(server, inputsByName), disabled);
    return {
      ...planned,
      packages: [...planned.packages, ...declaredPackages(server, shipped)],
      startsInProject: settings.startInProject?.includes(name) ? ['all'] : unlessEmpty(Object.keys(inProject)),
    };
  });
}

/** One thing may be reached twice: in a client's own manifest, and in the settings made from that. */
function distinct<T extends Planned>(items: readonly T[]): T[] {
  return uniqueBy(items, ({ file: _file, at: _at, ...rest }) => JSON.stringify(rest));
}

function withScripts(skills: readonly PlannedSkill[], executables: readonly PlannedExecutable[]): PlannedSkill[] {
  const folders = new Set(skills.map(({ file }) => posix.dirname(file)));
  const byFolder = groupBy(
    executables,
    ({ path }) => [...pathAndParents(path)].find((above) => folders.has(above)) ?? '',
  );
  return skills.map((skill) => ({
    ...skill,
    scripts: byFolder.get(posix.dirname(skill.file))?.map(({ path }) => path) ?? [],
  }));
}

function namespacesOf({ manifest, files }: Plugin): string[] {
  const folders = [...files.keys()].flatMap((path) => /^[a-z]{2,}(?:\.[a-z][\w-]*)+(?=\/)/.exec(path) ?? []);
  return unique([...Object.keys(manifest.extensions ?? {}), ...folders]).sort();
}
