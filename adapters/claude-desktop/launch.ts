import { asString, type JsonObject, unlessEmpty } from '../../src/adapter/data.js';
import { fitted, listOf, mapOf, object, text, warnOfRefusals } from '../../src/adapter/dialects.js';
import { type ClientServer, type ClientStdio, type Draft, translated } from '../../src/adapter/index.js';
import { MANIFEST_FILE, renderTemplate, type StdioServer } from '../../src/adapter/layouts.js';

export const ROOT = '${__dirname}';

/** How one bundle starts its server. */
export interface BundleLaunch {
  /** The manifest's `server`. */
  server: { type: 'node' | 'binary'; entry_point: string; mcp_config: JsonObject };
  usesFiles: boolean;
  /** It starts through a shell script, which Windows cannot run. */
  needsShell: boolean;
}

const COMMAND = { command: text, args: listOf(text), env: mapOf(text) };
const CONFIG = object({ ...COMMAND, platform_overrides: mapOf(object(COMMAND, { closed: true })) }, { closed: true });

export function launchOf(draft: Draft, server: ClientServer): BundleLaunch {
  const { value: fields, changes } = fitted(draft, CONFIG, server.fields);
  if (changes.length > 0)
    draft.record('server', server.name, warnOfRefusals(draft, MANIFEST_FILE, changes, `Server ${server.name}`));
  const isLaunched = server.transport === 'stdio' && server.launched === true;
  const isInProcess = isLaunched && server.command === 'node' && runsInProcess(server);
  const generated = server.transport === 'stdio' && {
    command: server.command,
    args: unlessEmpty(isInProcess ? [...server.args, '--in-process'] : server.args),
    env: unlessEmpty(server.env),
  };
  const config: JsonObject = { ...generated, ...(fields as JsonObject) };
  const command = asString(config.command) ?? '';
  const words = [command, ...[config.args ?? []].flat().map(String)];
  const entry = words.find((word) => word.startsWith(`${ROOT}/`))?.slice(ROOT.length + 1);

  // The client runs a `node` bundle in a Node of its own, from which no child could take over the connection.
  const isNode = isLaunched ? isInProcess : /^(?:node|npx|npm|pnpm|pnpx|yarn)$/.test(command);
  if (server.transport === 'stdio') {
    const program = isLaunched ? renderTemplate((server.source as StdioServer).command) : command;
    if (!isInProcess && /^[\w.-]+$/.test(program) && !(isNode && program === 'node')) {
      const reason = `${draft.label} must find ${program} on its PATH, which is shorter than a shell's.`;
      draft.record('server', server.name, [translated(reason)]);
    }
  }
  return {
    server: { type: isNode ? 'node' : 'binary', entry_point: entry ?? command, mcp_config: config },
    usesFiles: words.some((word) => word.includes(ROOT)) || server.transport === 'verbatim',
    needsShell: isLaunched && command === 'sh',
  };
}

/** Whether the launcher can load the server's script itself. Node reads its options and variables only at its start. */
function runsInProcess({ source }: ClientStdio): boolean {
  const { command, args, env } = source as StdioServer;
  const [program, first = '-'] = [command, ...args].map((template) => renderTemplate(template));
  const isScript = program === 'node' ? !first.startsWith('-') : /\/[^/]*\.[cm]?js$/.test(program ?? '');
  return isScript && !Object.keys(env).some((name) => /^NODE_(?!ENV$)/.test(name));
}
