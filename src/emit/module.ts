// For clients that load a plugin as a JavaScript module, and so have functions where others have files.

import readerSource from '../../runtime/module.mjs?raw';
import platformRules from '../../runtime/platform.mjs?raw';
import { asObject, type JsonObject, own, unlessEmpty } from '../base/text/json.js';
import { parseJson } from '../base/text/parse-json.js';
import { textFile, textOf } from '../base/tree/file.js';
import type { ClientServer } from '../model/contract/client-server.js';
import type { Draft } from '../model/contract/draft.js';
import type { Fact, NativeEvent, Verb } from '../model/contract/hook-format.js';
import { translated } from '../model/ledger.js';
import type { PartKind } from '../model/plugin.js';
import { GENERATED_FOLDER, startsInProject } from '../model/settings.js';
import { parseTemplate } from '../model/template.js';
import type { HookEvent } from '../model/vocabulary.js';
import { ALL_METADATA, metadata } from './fields.js';
import { bridgeFolder } from './parts/bridge.js';
import { fallbackDataPath, launchSpec } from './servers/launchers.js';

export const moduleFolder = (target: string) => `${GENERATED_FOLDER}/${target}`;
export const modulePath = (target: string) => `${moduleFolder(target)}/module.mjs`;

/** An event that a module passes to `fire`, which takes each fact and gives each answer by its own name. */
export function moduleEvent(
  is: HookEvent,
  facts: readonly Fact[],
  verbs: readonly Verb[],
  more?: Partial<NativeEvent>,
): NativeEvent {
  return {
    is,
    input: Object.fromEntries((['session', 'project', ...facts] as const).map((fact) => [fact, fact])),
    answers: Object.fromEntries(verbs.map((verb) => [verb, [{ value: verb }]])),
    ...more,
  };
}

/**
 * Writes an adapter's `sources`, of which `module.mjs` is the entry, beside `plugin.mjs`, through which they read the
 * plugin. `more` adds to what that file knows of it.
 */
export function writeModule(draft: Draft, sources: Readonly<Record<string, string>>, more: JsonObject = {}): void {
  const { name, plugin, layout } = draft;
  const target = draft.context.owner.id;
  const folder = moduleFolder(target);
  for (const [file, text] of Object.entries({ ...sources, 'plugin.mjs': readerSource, 'platform.mjs': platformRules }))
    draft.files.set(`${folder}/${file}`, textFile(text));
  const filesOf = (kind: PartKind) =>
    Object.fromEntries(draft.parts.filter((part) => part.kind === kind).map((part) => [part.name, part.placedAt]));
  // A portable layout's servers are in its `mcp.json`.
  const servers = layout.portable ? [] : draft.servers;
  draft.putJson(`${folder}/plugin.json`, {
    name,
    data: fallbackDataPath(target, plugin.manifest.name),
    commands: unlessEmpty(filesOf('command')),
    agents: unlessEmpty(filesOf('agent')),
    instructions: Object.values(filesOf('rule'))[0],
    hooks: draft.files.has(`${bridgeFolder(target)}/handlers.json`) || undefined,
    // All plugins share one namespace of servers.
    servers: Object.fromEntries(servers.map((server) => [`${name}-${server.name}`, moduleEntry(draft, server)])),
    defaults: Object.fromEntries(plugin.inputs.map((input) => [input.name, input.default])),
    ...more,
  });
}

/** The module does the expanding, so servers reach it as templates. */
function moduleEntry(draft: Draft, server: ClientServer) {
  if (server.transport === 'verbatim') return { fields: server.fields };
  const { source, fields } = server;
  if (source.transport !== 'stdio') return { url: source.url, headers: source.headers, fields };
  if (server.transport === 'stdio' && server.launched) {
    const args = server.args.map((arg) => parseTemplate(arg, { folders: true }));
    return { command: [server.command], args, env: {}, fields };
  }
  const staysInProject = startsInProject(draft.plugin.settings, source.name, own(draft.override.servers, source.name));
  const { command, args, env, cwd } = launchSpec(draft, source, staysInProject);
  return { command, args, env, cwd, fields };
}

/** Writes the `package.json` through which a client finds the module. A plugin's own keeps all else that it says. */
export function writePackageJson(draft: Draft, pointer: string, fieldsFor: (written: JsonObject) => JsonObject): void {
  const parsed = parseJson(textOf(draft.files.get('package.json')) ?? '');
  const written = 'value' in parsed ? asObject(parsed.value) : {};
  draft.putJson('package.json', { ...metadata(draft, ALL_METADATA), ...written, ...fieldsFor(written) });
  if (draft.plugin.files.has('package.json'))
    draft.record('file', 'package.json', [translated(`Its ${pointer} names the generated module.`)]);
}
