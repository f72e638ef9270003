// Reads a finished bundle as its client would, for programs that would start past the wrapper.

import { posix } from 'node:path';
import { parseFrontmatter } from '../base/text/frontmatter.js';
import { asObject, filterEntries } from '../base/text/json.js';
import { parseObject } from '../base/text/json-output.js';
import { quote, shellWord } from '../base/text/words.js';
import { textOf } from '../base/tree/file.js';
import { startScript } from '../emit/confined.js';
import type { Adapter, Layout } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Plugin } from '../model/plugin.js';
import { adapterFor } from '../model/registry.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import { DATA_PLACEHOLDER, MANIFEST_FILE, ROOT_PLACEHOLDER, SERVERS_FILE, SKILL_FILE } from '../model/standard.js';
import { ClientConfig } from '../review/plan/client-config.js';
import type { PlannedHook, PlannedServer } from '../review/plan/model.js';

const STARTS_PROGRAMS = /^(?:hooks|(?:mcp|lsp)[-_]?servers)$/i;
/** The hook bridge and its like, which start no program but through the wrapper. */
const GENERATED_HOOK = /^node "(?:\$\{?(?:env:)?\w+\}?|\.)\/\.plugport\/[\w/-]+\.mjs"(?: [\w-]+)?(?: \|\| exit 2)?$/;
/** A client puts an input into the wrapper's own environment, where one of these names would steer the wrapper. */
const STEERS_WRAPPER =
  /^(?:(?:LD|DYLD|NODE(?!_ENV$)|XDG|DBUS|OPENSSL|GCONV|GLIBC|PLUGIN|PLUGPORT)_|BASH|(?:HOME|PATH|ENV|TMPDIR|SHELLOPTS|PS4)$)/;

/** A confined plugin has no file of its own there. */
const isGenerated = (path: string) => path.startsWith(`${GENERATED_FOLDER}/`);

/** Each as a phrase that names its file. */
export function escapesFrom(bundle: Bundle, folder: string, plugin: Plugin, adapters: readonly Adapter[]): string[] {
  const config = readAsClient(bundle, plugin, adapters);
  const scripts = [...(bundle.confined?.keys() ?? [])].map((key) => posix.join(folder, startScript(key)));
  const folders: Record<string, string> = { PLUGIN_ROOT: ROOT_PLACEHOLDER, PLUGIN_DATA: DATA_PLACEHOLDER };
  const isHarmless = ([name, value]: [string, string]) =>
    folders[name] === value || (plugin.inputs.some((input) => input.name === name) && !STEERS_WRAPPER.test(name));

  const startsScript = ({ command = '', args }: PlannedServer) =>
    scripts.includes(command === 'sh' && args.length === 1 ? (args[0] as string) : command);
  // A second file may add settings to a server, and repeat only its command.
  const isAddition = ({ name, command, args }: PlannedServer) =>
    command === 'sh' && args.length === 0 && config.servers.some((other) => other.name === name && startsScript(other));
  const isWrappedServer = (server: PlannedServer) =>
    (startsScript(server) || isAddition(server)) && Object.entries(server.env).every(isHarmless);
  const isWrappedHook = ({ commands, env, cwd }: PlannedHook) =>
    commands.every(
      (line) => GENERATED_HOOK.test(line) || scripts.some((script) => line === `sh ${shellWord(script)}`),
    ) &&
    (commands.length === 0 || (Object.keys(env).length === 0 && cwd === undefined));

  return [
    ...config.servers
      .filter((server) => server.command !== undefined && !isWrappedServer(server))
      .map(({ name, file }) => `the server ${quote(name)} in ${file}`),
    ...config.hooks
      .filter((hook) => !isGenerated(hook.file) && !isWrappedHook(hook))
      .map(({ name, file }) => `the hook ${name} in ${file}`),
    ...config.extensions.flatMap(({ name, file, commands, at }) => {
      if (isGenerated(file)) return [];
      if (commands[0] !== undefined) return `the command ${quote(commands[0])} in ${file}`;
      // What cannot be read here may still be read by the client.
      const isUnread = at ? STARTS_PROGRAMS.test(name.replace(/.*#/, '')) : !config.read.has(file);
      return isUnread ? `whatever ${at ? `${quote(name)} in ` : ''}${file} starts` : [];
    }),
  ];
}

function readAsClient(
  { target, layout: id, files }: Bundle,
  plugin: Plugin,
  adapters: readonly Adapter[],
): ClientConfig {
  const config = new ClientConfig(files, adapters);
  const { traits, portable } = (adapterFor(adapters, target) as Adapter).layouts.find(
    (each) => each.id === id,
  ) as Layout;
  const dialects = [target, ...(traits.parts?.dialects ?? [])];
  const owners = dialects.flatMap((each) => adapterFor(adapters, each)?.dialect ?? []);
  const namespaces = portable ? owners.flatMap(({ namespace }) => namespace?.name ?? []) : [];
  const parts = plugin.parts.filter(
    ({ dialect, kind }) => dialects.includes(dialect) && traits.parts?.kinds.includes(kind),
  );
  const named = new Set([SERVERS_FILE, ...(portable ? [] : parts.map(({ path }) => path))]);
  const authored = new Set(plugin.files.values());

  for (const [path, file] of files) {
    const isRewritten = !authored.has(file) && path !== 'package.json';
    const isActedOn =
      isRewritten || named.has(path) || traits.actsOn?.test(path) || namespaces.includes(path.split('/')[0] as string);
    if (isGenerated(path)) continue;
    if (path === MANIFEST_FILE && portable) {
      const { extensions, ...fields } = asObject(parseObject(textOf(file) ?? ''));
      for (const each of [fields, ...namespaces.map((name) => asObject(asObject(extensions)[name]))])
        config.addFields(each, { file: path, target });
    } else if (isActedOn && /\.jsonc?$/.test(path)) config.addFile(path, target);
    else if ((isActedOn && /\.mdc?$/.test(path)) || posix.basename(path) === SKILL_FILE) {
      const parsed = parseFrontmatter(textOf(file) ?? '');
      const fields = parsed && 'fields' in parsed ? parsed.fields : {};
      config.addFields(
        filterEntries(fields, (key) => STARTS_PROGRAMS.test(key)),
        { file: path, target },
      );
    }
  }
  return config;
}
