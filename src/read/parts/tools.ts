import { oncePer } from '../../base/once.js';
import { asStrings, isObject, type Json, mapValues } from '../../base/text/json.js';
import type { HookFormat } from '../../model/contract/hook-format.js';
import type { McpNaming, Tools } from '../../model/contract/part-formats.js';
import type { Plugin } from '../../model/plugin.js';
import type { McpTool, Tool, ToolReference } from '../../model/vocabulary.js';

/** The tools that a client has, each with its names. */
export const builtInTools = oncePer(({ builtIn }: Tools): readonly [Tool, readonly string[]][] =>
  Object.entries(builtIn).map(([tool, { names }]) => [tool as Tool, names]),
);

/** Every tool of a client that a translated hook must see. */
export function watchedTools({ tools, moreTools = {} }: HookFormat): Tools {
  const builtIn = mapValues(tools.builtIn, (native, tool) => ({
    ...native,
    names: [...native.names, ...(moreTools[tool as Tool] ?? [])],
  }));
  return { ...tools, builtIn };
}

/** What stands for one of the plugin's servers in the names of its tools. */
export function serverNameIn({ serverName }: McpNaming, plugin: string, server: string): string {
  return serverName?.(plugin, server) ?? server;
}

/** The items of a list, of text with commas or spaces, or of a map of switches. */
export function listedItems(value: Json | undefined): string[] {
  if (isObject(value)) return Object.keys(value).filter((key) => value[key] === true);
  return asStrings(value).flatMap((text) => {
    // Past the last ")", each "(" would be followed to the end in vain.
    const end = text.lastIndexOf(')') + 1;
    const closed = text.slice(0, end).match(/[^\s,()[\]"']+(?:\([^)]*\))?/g) ?? [];
    return [...closed, ...(text.slice(end).match(/[^\s,()[\]"']+/g) ?? [])];
  });
}

export function readTool(written: string, tools: Tools, plugin: Plugin): ToolReference {
  const name = written.replace(/\(.*/s, '');
  const known = builtInTools(tools).flatMap(([tool, names]) => (names.includes(name) ? [tool] : []));
  const scoped = name !== written && !written.endsWith('(*)');
  return { written, tools: known, mcp: known.length > 0 ? undefined : readMcpTool(name, tools.mcp, plugin), scoped };
}

function readMcpTool(name: string, naming: McpNaming, { manifest, servers }: Plugin): McpTool | undefined {
  const { prefix, separator } = naming;
  if (separator === undefined || !name.startsWith(prefix) || !(prefix || name.includes(separator))) return undefined;
  const rest = name.slice(prefix.length);
  const spelled = (server: string) => serverNameIn(naming, manifest.name, server);
  const own = servers.find((server) => `${rest}${separator}`.startsWith(spelled(server.name) + separator));
  const server = own ? spelled(own.name) : (rest.split(separator)[0] ?? '');
  const tool = rest.slice(server.length + separator.length);
  return { server: own?.name ?? server, tool: tool === '' || tool === '*' ? undefined : tool, own: own !== undefined };
}

/** A client's name for an MCP tool, or for all of a server's, if it has one. */
export function mcpToolName(
  { server, tool = '*', own }: McpTool,
  naming: McpNaming,
  plugin: string,
): string | undefined {
  if (naming.separator === undefined || !/^[\w.-]+$/.test(server) || !/^(?:[_.-]*[a-z\d][\w.-]*|\*)$/i.test(tool)) {
    return undefined;
  }
  return naming.prefix + (own ? serverNameIn(naming, plugin, server) : server) + naming.separator + tool;
}
