import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { unique } from '../../base/lists.js';
import type { JsonObject } from '../../base/text/json.js';
import type { Listed, ListedServer, ProbedPlugin } from '../../model/contract/probe.js';
import type { TurnDriver } from '../../model/contract/turn.js';
import { serverNameIn } from '../../read/parts/tools.js';

/** The entries that belong to a plugin, counting those whose owner the client does not name. */
export function listedFor<T extends Listed>(plugin: string, entries: readonly T[] = []): T[] {
  return entries.filter((entry) => (entry.plugin ?? plugin) === plugin);
}

/** Reads `<plugin><separator><name>`. The longest plugin name wins; a name of no plugin gives nothing. */
export function splitQualified(qualified: string, plugins: readonly ProbedPlugin[], separator = ':'): Listed[] {
  const plugin = longestPrefix(
    qualified,
    plugins.map(({ name }) => name + separator),
  );
  return plugin ? [{ name: qualified.slice(plugin.length), plugin: plugin.slice(0, -separator.length) }] : [];
}

/** The parts that a text lists. The pattern's group is a name. */
export function listedIn(text: string | undefined, pattern: RegExp): Listed[] {
  return [...(text?.matchAll(pattern) ?? [])].map(([, name = '']) => ({ name }));
}

/** A part that the client names with its file, if that lies in the folder of one of the plugins. */
export function listedAt(name: string, file: string, plugins: readonly ProbedPlugin[]): Listed[] {
  const isIn = (folder: string) => [folder, realpathSync(folder)].some((each) => file.startsWith(each + sep));
  return plugins.filter(({ folder }) => isIn(folder)).map((plugin) => ({ name, plugin: plugin.name }));
}

/** Picks one server's tools from a flat list. `prefixes` are all servers', since one may begin with another. */
export function toolsUnder(prefix: string, prefixes: readonly string[], tools: readonly string[]): string[] {
  return tools.filter((tool) => longestPrefix(tool, prefixes) === prefix).map((tool) => tool.slice(prefix.length));
}

/** The client's own word on a server. */
export type ServerReport = (plugin: string, server: string) => { status?: string; error?: string };

/** The plugins' servers, by the tools that a client sent its model. One with neither tools nor a report is not listed. */
export function offeredServers(
  { mcp, protocol }: TurnDriver,
  plugins: readonly ProbedPlugin[],
  requests: readonly JsonObject[],
  reportOf: ServerReport,
): ListedServer[] {
  const servers = plugins.flatMap(({ name: plugin, servers: names }) =>
    names.map((name) => ({ name, plugin, prefix: mcp.prefix + serverNameIn(mcp, plugin, name) + mcp.separator })),
  );
  const [prefixes, offered] = [servers.map(({ prefix }) => prefix), unique(requests.flatMap(protocol.tools))];
  return servers.flatMap(({ prefix, ...server }) => {
    const tools = toolsUnder(prefix, prefixes, offered).map((tool) => withoutHash(mcp, tool));
    const { status, error } = tools.length > 0 ? { status: 'connected' } : reportOf(server.plugin, server.name);
    return status ? [{ ...server, status: serverStatus(status), tools, error }] : [];
  });
}

export const withoutHash = ({ isHashed }: TurnDriver['mcp'], tool: string) =>
  isHashed ? tool.replace(/_[^_]*$/, '') : tool;

export function serverStatus(reported: string): ListedServer['status'] {
  const word = reported.toLowerCase();
  if (word === 'connected') return 'connected';
  return word === 'failed' || word === 'disconnected' ? 'failed' : 'pending';
}

function longestPrefix(text: string, prefixes: readonly string[]): string | undefined {
  return prefixes.filter((prefix) => text.startsWith(prefix)).sort((a, b) => b.length - a.length)[0];
}
