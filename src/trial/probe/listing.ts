import type { Listed, ListedServer, ProbedPlugin } from '../../model/contract/probe.js';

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

/** Picks one server's tools from a flat list. `prefixes` are all servers', since one may begin with another. */
export function toolsUnder(prefix: string, prefixes: readonly string[], tools: readonly string[]): string[] {
  return tools.filter((tool) => longestPrefix(tool, prefixes) === prefix).map((tool) => tool.slice(prefix.length));
}

export function serverStatus(reported: string): ListedServer['status'] {
  const word = reported.toLowerCase();
  if (word === 'connected') return 'connected';
  return word === 'failed' || word === 'disconnected' ? 'failed' : 'pending';
}

function longestPrefix(text: string, prefixes: readonly string[]): string | undefined {
  return prefixes.filter((prefix) => text.startsWith(prefix)).sort((a, b) => b.length - a.length)[0];
}
