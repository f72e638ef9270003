import { mapValues } from '../base/text/json.js';
import { type Place, within } from './diagnostics/diagnostic.js';
import type { RemoteTransport, ServerEntry } from './standard.js';
import { inputsOf, parseTemplate, type Template } from './template.js';

interface ServerBase {
  name: string;
  origin: Place;
  /** The entry in `mcp.json`. A server with no portable form has none. */
  portable?: ServerEntry;
  disabled?: boolean;
}

export interface StdioServer extends ServerBase {
  transport: 'stdio';
  command: Template;
  args: Template[];
  env: Record<string, Template>;
  cwd?: Template;
}

export interface RemoteServer extends ServerBase {
  transport: RemoteTransport;
  url: Template;
  headers: Record<string, Template>;
}

export type Server = StdioServer | RemoteServer;

/** All that a launcher needs to start one server as the standard says. */
export interface LaunchSpec {
  command: Template;
  args: Template[];
  env: Record<string, Template>;
  /** Missing for a server that stays where the client starts it. */
  cwd?: Template;
  /** What the command's `#!` line names, for Windows. */
  interpreter?: string[];
  /** `variable` is where a client puts a value that it has asked the user for, if not under the input's name. */
  inputs: Record<string, { default?: string; required?: boolean; variable?: string }>;
}

/** Reads an entry by the standard's rules. Only the named `inputs` are placeholders beyond its two. */
export function serverFromEntry(name: string, entry: ServerEntry, origin: Place, inputs?: ReadonlySet<string>): Server {
  const text = (value: string) => parseTemplate(value, { folders: entry.type === 'stdio', inputs });
  if (entry.type !== 'stdio') {
    return { name, origin, transport: entry.type, url: text(entry.url), headers: mapValues(entry.headers ?? {}, text) };
  }
  const rooted = (path: string, folders: boolean): Template => {
    const template = parseTemplate(path.startsWith('./') ? path.slice(1) : path, { folders, inputs });
    return path.startsWith('./') ? [{ folder: 'root' }, ...template] : template;
  };
  return {
    name,
    origin,
    transport: 'stdio',
    command: rooted(entry.command, inputs !== undefined),
    args: (entry.args ?? []).map(text),
    env: mapValues(entry.env ?? {}, text),
    cwd: entry.cwd === undefined ? undefined : rooted(entry.cwd, true),
  };
}

export interface ServerValue {
  field: 'command' | 'args' | 'env' | 'cwd' | 'url' | 'headers';
  /** The variable's or header's name. */
  key?: string;
  template: Template;
  place: Place;
}

/** Every piece of text in a server, with where it was written. */
export function valuesOf(server: Server): ServerValue[] {
  const value = (field: ServerValue['field'], template: Template, key?: string | number): ServerValue => ({
    field,
    template,
    key: typeof key === 'string' ? key : undefined,
    place: key === undefined ? within(server.origin, field) : within(server.origin, field, key),
  });
  if (server.transport !== 'stdio') {
    const headers = Object.entries(server.headers).map(([name, template]) => value('headers', template, name));
    return [value('url', server.url), ...headers];
  }
  return [
    value('command', server.command),
    ...server.args.map((template, index) => value('args', template, index)),
    ...Object.entries(server.env).map(([name, template]) => value('env', template, name)),
    ...(server.cwd ? [value('cwd', server.cwd)] : []),
  ];
}

export function inputNamesOf(server: Server): string[] {
  return [...new Set(valuesOf(server).flatMap(({ template }) => inputsOf(template)))];
}
