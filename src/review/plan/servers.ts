import { unique, uniqueBy } from '../../base/lists.js';
import { looksLikeCredential } from '../../base/text/credentials.js';
import { asString, isObject, type Json, type JsonObject, mapValues } from '../../base/text/json.js';
import { textFile } from '../../base/tree/file.js';
import type { Input } from '../../model/plugin.js';
import type { Server } from '../../model/server.js';
import { renderTemplate, type Template } from '../../model/template.js';
import { meansHttp, namesOf, switchesOf } from '../../read/legacy/client-entries.js';
import type { ClientSyntax } from './client-syntax.js';
import { contentMark, sortedEntries } from './inert.js';
import type { Planned, PlannedServer } from './model.js';
import { commandLine, hostsOf, reachOf } from './reach.js';

export type PlannedStart = Pick<PlannedServer, 'transport' | 'command' | 'args' | 'cwd' | 'env' | 'url' | 'headers'>;

/** A server's text as the standard spells it, with each input's default, since that decides what runs too. */
export function launchOf(server: Server, inputs: ReadonlyMap<string, Input>): PlannedStart {
  const input = (name: string) => {
    const fallback = inputs.get(name)?.default;
    return fallback ? `\${${name}:-${fallback}}` : `\${${name}}`;
  };
  const text = (template: Template) => renderTemplate(template, { input });
  const { transport } = server;
  if (transport !== 'stdio') {
    return { transport, args: [], env: {}, url: text(server.url), headers: mapValues(server.headers, text) };
  }
  return {
    transport,
    command: text(server.command),
    args: server.args.map(text),
    cwd: server.cwd && text(server.cwd),
    env: mapValues(server.env, text),
    headers: {},
  };
}

/** Reads an entry in any client's syntax, laid over `base`. `rest` is whatever else it says. */
export function launchOfEntry(entry: JsonObject, syntax: ClientSyntax, base?: PlannedStart) {
  const { adapters } = syntax;
  const switches = new Map(switchesOf(entry, adapters));
  const rest = new Map(Object.entries(entry).filter(([key]) => !switches.has(key)));
  const take = <T>(keys: readonly string[], read: (value: Json | undefined) => T | undefined) => {
    const key = keys.find((candidate) => read(rest.get(candidate)) !== undefined);
    const value = key === undefined ? undefined : read(rest.get(key));
    if (key !== undefined) rest.delete(key);
    return value;
  };
  const spell = (value: unknown) => syntax.respell(asString(value) ?? JSON.stringify(value));
  const text = (value: unknown) => (typeof value === 'string' ? syntax.respell(value) : undefined);
  const list = (value: unknown) => (Array.isArray(value) ? value.map(spell) : undefined);
  const map = (value: unknown) => (isObject(value) ? mapValues(value, spell) : undefined);

  const [command = base?.command, ...leading] = take(['command'], (value) => list([value ?? []].flat())) ?? [];
  const url = take(namesOf('url', adapters), text) ?? base?.url;
  const type = take(namesOf('type', adapters), text) ?? base?.transport;
  const remoteType = !type || meansHttp(type, adapters) ? 'streamable-http' : type;
  const launch: PlannedStart = {
    transport: command === undefined ? remoteType : 'stdio',
    command,
    args: [...leading, ...(take(['args'], list) ?? base?.args ?? [])],
    cwd: take(['cwd'], text) ?? base?.cwd,
    env: take(namesOf('env', adapters), map) ?? base?.env ?? {},
    url,
    headers: take(namesOf('headers', adapters), map) ?? base?.headers ?? {},
  };
  const disabled = switches.size > 0 ? [...switches.values()].every(Boolean) : undefined;
  return { launch, disabled, rest: Object.fromEntries(rest) };
}

export function plannedServer(planned: Planned, launch: PlannedStart, disabled = false): PlannedServer {
  const { env, headers, url } = launch;
  const { packages, hosts } = reachOf(commandsOf(launch), Object.values(env));
  return {
    ...planned,
    ...launch,
    env: masked(env),
    headers: masked(headers),
    disabled,
    packages,
    hosts: unique([...(url ? hostsOf(url) : []), ...hosts]),
  };
}

/** Its command line, if it has one. */
export function commandsOf({ command, args }: Pick<PlannedStart, 'command' | 'args'>): string[] {
  return command === undefined ? [] : [commandLine([command, ...args])];
}

/** A credential is never repeated. Only a value that is one opaque word is hidden, so nothing else can hide with it. */
export function masked(values: Readonly<Record<string, string>>): Record<string, string> {
  return mapValues(sortedEntries(values), (value, name) =>
    /^(?:(?:Bearer|Basic|Token) )?[\w+][\w.+/=-]*$/i.test(value) && looksLikeCredential(name, value)
      ? `(credential ${contentMark(textFile(value))})`
      : value,
  );
}

/** Leaves out a target's own definition of a server when it starts just as the shared one does. */
export function distinctServers(servers: readonly PlannedServer[]): PlannedServer[] {
  const identity = ({ name, transport, command, args, cwd, env, url, headers, disabled }: PlannedServer) =>
    JSON.stringify([name, transport, command, args, cwd, env, url, headers, disabled]);
  const shared = new Set(servers.filter(({ target }) => !target).map(identity));
  const different = servers.filter((server) => !server.target || !shared.has(identity(server)));
  return uniqueBy(different, (server) => `${server.target} ${identity(server)}`);
}
