import { filterEntries } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { type Place, within } from '../../model/diagnostics/diagnostic.js';
import type { Input } from '../../model/plugin.js';
import { type Server, serverFromEntry } from '../../model/server.js';
import type { Fill, Settings } from '../../model/settings.js';
import { inputsOf, literalsOf, parseTemplate } from '../../model/template.js';
import type { Reading } from '../document.js';
import { isHeaderName, isReservedVariable } from './server-rules.js';
import { SETTINGS_PLACE } from './settings.js';

/** Adds the servers that only the settings can hold, and fills each server's variables and headers with inputs. */
export function applyInputs(
  { findings }: Reading,
  settings: Settings,
  portableServers: readonly Server[],
): { servers: Server[]; inputs: Input[] } {
  const names = new Set(Object.keys(settings.inputs ?? {}));
  const servers = new Map(portableServers.map((server) => [server.name, server]));
  const invalid = (place: Place, message: string) => findings.report('settings-invalid', place, message);

  for (const [name, { disabled, ...entry }] of Object.entries(settings.servers ?? {})) {
    const origin = within(SETTINGS_PLACE, 'servers', name);
    if (servers.has(name)) invalid(origin, `Server ${quote(name)} is in both mcp.json and the plugport settings.`);
    else servers.set(name, { ...serverFromEntry(name, entry, origin, names), disabled });
  }

  const inputs = Object.entries(settings.inputs ?? {}).map(([name, { fills = [], ...input }]): Input => {
    const origin = within(SETTINGS_PLACE, 'inputs', name);
    for (const [index, fill] of fills.entries()) {
      const server = servers.get(fill.server);
      const filled = server ? withFill(server, name, fill, names) : 'there is no such server';
      if (typeof filled !== 'string') servers.set(fill.server, filled);
      else invalid(within(origin, 'fills', index), `Input ${name} cannot fill ${quote(fill.server)}: ${filled}.`);
    }
    return { name, origin, ...input };
  });
  return { servers: [...servers.values()], inputs };
}

/** The server with the fill applied, or why that cannot be done. */
function withFill(server: Server, name: string, fill: Fill, inputs: Set<string>): Server | string {
  const placeholder = `\${${name}}`;
  const { env, header, value = placeholder } = fill;
  const template = parseTemplate(value, { folders: server.transport === 'stdio', inputs });
  if (inputsOf(template).length === 0 && literalsOf(template).some((text) => text.includes('${')))
    return `its "value" names no input, and should hold ${placeholder}`;
  if (server.transport === 'stdio') {
    if (env === undefined || header !== undefined) return 'a stdio server takes "env" and no "header"';
    return isReservedVariable(env) ? `${env} is reserved` : { ...server, env: { ...server.env, [env]: template } };
  }
  if (header === undefined || env !== undefined) return 'a remote server takes "header" and no "env"';
  if (!isHeaderName(header)) return `${quote(header)} is not a legal header name`;
  const others = filterEntries(server.headers, (each) => each.toLowerCase() !== header.toLowerCase());
  return { ...server, headers: { ...others, [header]: template } };
}
