import type { Input } from '../../model/plugin.js';
import { isSecretName } from '../../text/credentials.js';
import { uniqueBy } from '../lists.js';
import type { Destination, Planned, PlannedInput, PlannedServer } from './model.js';
import { hostsOf } from './reach.js';

/** The ways in which clients name something of the user's in a server's text. */
const VARIABLE = /\$\{(?:env:|input:|user_config\.)?([A-Za-z_]\w*)|\{env:(\w+)\}|\{(file:[^{}]+)\}|\$([A-Za-z_]\w*)/g;
const FOLDERS = /^(?:PLUGIN_(?:ROOT|DATA))$/;

/** The declared inputs, and the variables that servers name without declaring them, each with where it goes. */
export function plannedInputs(declared: readonly Input[], servers: readonly PlannedServer[]): PlannedInput[] {
  const inputs = new Map<string, PlannedInput>();
  for (const { name, origin, secret = false, required = false, default: fallback } of declared) {
    if (!inputs.has(name))
      inputs.set(name, { name, ...origin, declared: true, secret, required, default: fallback, sentTo: [] });
  }
  for (const server of servers) {
    const host = server.url === undefined ? undefined : hostsOf(server.url)[0];
    for (const [as, text] of textsOf(server)) {
      for (const match of text.matchAll(VARIABLE)) {
        const name = match.slice(1).find(Boolean) as string;
        if (FOLDERS.test(name)) continue;
        const input = inputs.get(name) ?? undeclared(name, server);
        inputs.set(name, input);
        input.sentTo.push({ server: server.name, as, host });
      }
    }
  }
  return [...inputs.values()].map((input) => ({ ...input, sentTo: uniqueBy(input.sentTo, describeDestination) }));
}

function undeclared(name: string, { file, at }: Planned): PlannedInput {
  return { name, file, at, declared: false, secret: isSecretName(name), required: false, sentTo: [] };
}

function textsOf({
  command = '',
  args,
  cwd = '',
  env,
  url = '',
  headers,
}: PlannedServer): [as: string, text: string][] {
  const named = (noun: string, values: Record<string, string>) =>
    Object.entries(values).map(([name, text]): [string, string] => [`${noun} ${name}`, text]);
  return [
    ['command line', [command, ...args].join(' ')],
    ['folder', cwd],
    ['URL', url],
    ...named('variable', env),
    ...named('header', headers),
  ];
}

export function describeDestination({ server, as, host }: Destination): string {
  return `${as} of ${server}${host ? `, at ${host}` : ''}`;
}
