import { uniqueBy } from '../../base/lists.js';
import { isSecretName } from '../../base/text/credentials.js';
import type { Input } from '../../model/plugin.js';
import type { ClientSyntax } from './client-syntax.js';
import type { Destination, Planned, PlannedInput, PlannedServer } from './model.js';
import { hostsOf } from './reach.js';

/** A place where a plugin names a variable or file of the user's. */
export interface InputMention extends Planned {
  sentTo?: Destination;
}

export function mentionsIn(server: PlannedServer, syntax: ClientSyntax): InputMention[] {
  const { file, at } = server;
  return textsOf(server).flatMap(([as, text]) =>
    syntax.referencesIn(text).map((name) => ({ name, file, at, sentTo: destination(server, as) })),
  );
}

export function destination({ name, url }: PlannedServer, as: string): Destination {
  return { server: name, as, host: url === undefined ? undefined : hostsOf(url)[0] };
}

/** The declared inputs, and the variables that are named without being declared, each with where it goes. */
export function plannedInputs(declared: readonly Input[], mentions: readonly InputMention[]): PlannedInput[] {
  const inputs = new Map<string, PlannedInput>();
  for (const { name, origin, secret = false, required = false, default: fallback } of declared) {
    if (!inputs.has(name))
      inputs.set(name, { name, ...origin, declared: true, secret, required, default: fallback, sentTo: [] });
  }
  for (const mention of mentions) {
    const input = inputs.get(mention.name) ?? undeclared(mention);
    inputs.set(mention.name, input);
    if (mention.sentTo) input.sentTo.push(mention.sentTo);
  }
  return [...inputs.values()].map((input) => ({ ...input, sentTo: uniqueBy(input.sentTo, describeDestination) }));
}

function undeclared({ name, file, at }: Planned): PlannedInput {
  return { name, file, at, declared: false, secret: isSecretName(name), required: false, sentTo: [] };
}

function textsOf(server: PlannedServer): [as: string, text: string][] {
  const { command = '', args, cwd = '', env, url = '', headers } = server;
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
