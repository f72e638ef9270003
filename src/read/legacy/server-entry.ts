import { filterEntries, isSameJson, mapValues, unlessEmpty } from '../../base/text/json.js';
import type { FileTree } from '../../base/tree/tree.js';
import { inputNamesOf, type Server, valuesOf } from '../../model/server.js';
import type { RemoteEntry, ServerEntry, StdioEntry } from '../../model/standard.js';
import { inputsOf, pathBelow, ROOT, renderTemplate, type Template } from '../../model/template.js';
import { entryFaults } from '../standard/servers.js';
import type { Inputs } from './inputs.js';

/** What a server does, for telling whether two definitions agree. */
export function behaviourOf(server: Server): unknown {
  if (server.transport !== 'stdio') return [server.transport, server.url, server.headers];
  return [server.command, server.args, server.env, server.cwd ?? [ROOT]];
}

/** Whether `server` is `plain`, with variables or headers added that need inputs. */
export function onlyAddsInputs(server: Server, plain: Server): boolean {
  const fixed = (values: Record<string, Template>) =>
    filterEntries(values, (_, template) => inputsOf(template).length === 0);
  const stripped =
    server.transport === 'stdio'
      ? { ...server, env: fixed(server.env) }
      : { ...server, headers: fixed(server.headers) };
  return inputNamesOf(server).length > 0 && isSameJson(behaviourOf(stripped), behaviourOf(plain));
}

/** A server in the standard's shape, with each input as `${NAME}`. */
export function standardEntry(server: Server): ServerEntry {
  const text = (template: Template) => renderTemplate(template);
  if (server.transport !== 'stdio') {
    return { type: server.transport, url: text(server.url), headers: unlessEmpty(mapValues(server.headers, text)) };
  }
  const bundled = pathBelow('root', server.command);
  return {
    type: 'stdio',
    command: bundled === undefined ? text(server.command) : `./${bundled}`,
    args: unlessEmpty(server.args.map(text)),
    env: unlessEmpty(mapValues(server.env, text)),
    cwd: server.cwd && text(server.cwd),
  };
}

/** Why `mcp.json` cannot hold the server, even with its inputs taken out. */
export function whyNotPortable(server: Server, tree: FileTree): string | undefined {
  const built = valuesOf(server).find(({ key, template }) => key === undefined && inputsOf(template).length > 0);
  if (built) return `"${built.field}" needs the variable ${inputsOf(built.template)[0]}`;
  return entryFaults(JSON.parse(JSON.stringify(standardEntry(server))), tree)[0]?.cause;
}

/** The entry for `mcp.json`. A variable or header that needs an input is left to that input to fill. */
export function portableEntry(server: Server, inputs: Inputs): ServerEntry {
  const withoutInputs = (values: Record<string, Template>, kind: 'env' | 'header') => {
    const fixed = Object.entries(values).flatMap(([key, template]) => {
      if (inputsOf(template).length > 0) inputs.fill(template, { server: server.name, [kind]: key });
      const text = inputs.withDefaults(template);
      return text === undefined ? [] : [[key, text]];
    });
    return unlessEmpty(Object.fromEntries(fixed) as Record<string, string>);
  };
  const entry = standardEntry(server);
  return server.transport === 'stdio'
    ? { ...(entry as StdioEntry), env: withoutInputs(server.env, 'env') }
    : { ...(entry as RemoteEntry), headers: withoutInputs(server.headers, 'header') };
}
