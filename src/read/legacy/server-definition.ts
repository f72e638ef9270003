import { requirePackage } from '../../base/require-package.js';
import {
  asObject,
  asString,
  filterEntries,
  isObject,
  isSameJson,
  type Json,
  type JsonObject,
  mapValues,
} from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { exists, insidePath } from '../../base/tree/tree.js';
import type { ServerSyntax } from '../../model/contract/legacy-format.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import type { RemoteServer, Server, StdioServer } from '../../model/server.js';
import { DATA, isFolder, joinPieces, ROOT, type Template } from '../../model/template.js';
import { isReservedVariable } from '../standard/server-rules.js';
import { meansHttp, namesOf, switchesOf } from './client-entries.js';
import type { Converting } from './conversion.js';
import { ServerText, type VariableUse } from './server-text.js';

/** One server as one file defines it. */
export interface WrittenServer {
  name: string;
  entry: Json | undefined;
  origin: Place;
}

export interface Definition extends WrittenServer {
  /** In the model, unless `cause` says why only its own client can express it. */
  server?: Server;
  cause?: string;
  /** The fields beyond the common ones. */
  extras: JsonObject;
  disabled: boolean;
  startsInProject: boolean;
  uses: VariableUse[];
}

const SHELL = /(?:^|\/)(?:ba|z|da)?sh$/;

class Inexpressible extends Error {}

export function readDefinition(context: Converting, written: WrittenServer, syntax: ServerSyntax): Definition {
  const entry = syntax.normalize?.(asObject(written.entry)) ?? asObject(written.entry);
  const { type: _type, command, args, env, cwd, url, headers, ...extras } = entry;
  const text = new ServerText(context, syntax.bareVariables);
  const definition = {
    ...written,
    extras,
    disabled: switchesOf(extras, context.adapters).some(([, isOff]) => isOff),
    startsInProject: command !== undefined && cwd === undefined && syntax.startsIn === 'project',
    uses: text.uses,
  };
  try {
    const { name, origin } = written;
    const fields =
      command === undefined ? remoteServer(context, text, entry) : stdioServer(context, text, syntax, entry);
    const server: Server = { name, origin, ...fields };
    if (text.unknown[0]) throw new Inexpressible(`it uses ${text.unknown[0]}, which only its own client fills`);
    const ignored = command === undefined ? { args, env, cwd } : { url, headers };
    return {
      ...definition,
      server,
      extras: { ...extras, ...filterEntries(ignored, (_, value) => value !== undefined) },
    };
  } catch (error) {
    if (!(error instanceof Inexpressible)) throw error;
    return { ...definition, cause: error.message };
  }
}

function scalar(value: Json | undefined, what: string): string {
  if (typeof value === 'object' || value === undefined) throw new Inexpressible(`its ${what} is not text`);
  return String(value);
}

function templates(text: ServerText, values: Json | undefined, what: string): Record<string, Template> {
  if (!isObject(values ?? {})) throw new Inexpressible(`its ${what} is not an object`);
  return mapValues(asObject(values), (value, key) => text.read(scalar(value, `${what} ${quote(key)}`)));
}

function remoteServer(
  { adapters }: Converting,
  text: ServerText,
  entry: JsonObject,
): Omit<RemoteServer, 'name' | 'origin'> {
  if (entry.url === undefined) throw new Inexpressible('it has neither a command nor a URL');
  if (entry.url === '') throw new Inexpressible('its URL is empty');
  const url = scalar(entry.url, 'URL');
  const [declared] = namesOf('type', adapters).flatMap((key) => asString(entry[key]) ?? []);
  const type = declared ?? (/\/sse\/?(?:\?|$)/.test(url) ? 'sse' : 'http');
  const isSse = type.toLowerCase() === 'sse';
  if (!isSse && !meansHttp(type, adapters)) {
    throw new Inexpressible(`the standard has no ${quote(type)} transport`);
  }
  const server = { url: text.read(url), headers: templates(text, entry.headers, 'header') };
  if ([server.url, ...Object.values(server.headers)].flat().some((piece) => isFolder(piece))) {
    throw new Inexpressible("its URL or a header names the plugin's folder");
  }
  return { transport: isSse ? 'sse' : 'streamable-http', ...server };
}

function stdioServer(
  context: Converting,
  text: ServerText,
  syntax: ServerSyntax,
  entry: JsonObject,
): Omit<StdioServer, 'name' | 'origin'> {
  if (!Array.isArray(entry.args ?? [])) throw new Inexpressible('its "args" is not a list');
  const [command = '', ...leading] = commandWords(context, scalar(entry.command, 'command'));
  if (command === '') throw new Inexpressible('its command is empty');
  const words = [...leading, ...[entry.args ?? []].flat().map((arg) => scalar(arg, 'argument'))];

  const env = templates(text, entry.env, 'variable');
  const args = words.map((word, index) => {
    if (!SHELL.test(command) || !/^-\w*c$/.test(words[index - 1] ?? '')) return text.read(word);
    const { template, variables } = text.readScript(word);
    for (const name of variables) env[name] ??= [{ input: name }];
    return template;
  });

  const standard: Record<string, Template> = { PLUGIN_ROOT: [ROOT], PLUGIN_DATA: [DATA] };
  const redefined = Object.keys(standard).find((name) => name in env && !isSameJson(env[name], standard[name]));
  if (redefined) throw new Inexpressible(`it gives ${redefined} a value of its own`);

  const cwd = entry.cwd === undefined ? undefined : text.read(scalar(entry.cwd, 'cwd'));
  return {
    transport: 'stdio',
    command: /^[^/]*$/.test(command)
      ? text.read(command)
      : fromPluginRoot(context, syntax, text.read(command), 'command'),
    args,
    env: filterEntries(env, (name) => !isReservedVariable(name)),
    cwd: cwd && fromPluginRoot(context, syntax, cwd, 'cwd'),
  };
}

/** Splits a command that is a simple shell line. A path that holds a space stays whole. */
function commandWords({ tree }: Converting, command: string): string[] {
  const isOnePath = exists(tree, command.replace(/^\$\{\w+\}\//, '')) || /^(?:[A-Z]:[\\/]|\/(?!.* -))/.test(command);
  if (!/\s/.test(command) || isOnePath) return [command];
  const { parse } = requirePackage<typeof import('shell-quote')>('shell-quote');
  const words = parse(command, (name) => `\${${name}}`);
  const isSimple = words.every((word) => typeof word === 'string') && !/`|\$\(|^\w+=/.test(command);
  if (!isSimple) throw new Inexpressible('its command needs a shell');
  return words as string[];
}

/** A relative path is the plugin's where the client takes it so, or where only the plugin could have it. */
function fromPluginRoot({ tree }: Converting, syntax: ServerSyntax, path: Template, what: 'command' | 'cwd'): Template {
  const [first, ...rest] = path;
  if (typeof first !== 'string' || /^(?:[/~]|[A-Z]:)/.test(first)) return path;
  const inside = insidePath(first);
  const isPlugins = syntax.startsIn === 'plugin' || (what === 'cwd' ? syntax.cwdFromPlugin : exists(tree, first));
  if (inside === undefined || !isPlugins) throw new Inexpressible(`its ${what} is relative to the user's project`);
  return joinPieces([ROOT, inside && `/${inside}`, rest.length > 0 && first.endsWith('/') ? '/' : '', ...rest]);
}
