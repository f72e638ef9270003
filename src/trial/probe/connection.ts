// Starts or reaches a server as the standard says, with the official SDK as its client.

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type ClientCapabilities, ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import packageJson from '../../../package.json' with { type: 'json' };
import type { ProcessError } from '../../base/process/process.js';
import { mapValues, own } from '../../base/text/json.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { RemoteServer, Server, StdioServer } from '../../model/server.js';
import { DATA, pathBelow, ROOT, renderTemplate, type Template } from '../../model/template.js';
import { ProcessTransport } from './process-transport.js';

/** What a server's placeholders stand for. */
export interface ServerValues {
  root: string;
  data: string;
  inputs: Record<string, string>;
  /** The servers that start in the sandbox's project. */
  inProject?: readonly string[];
}

export interface ServerListing {
  /** Missing when it did not list them. */
  tools?: { name: string; description?: string }[];
  instructions?: string;
  /** What went wrong, as a clause such as `exited with 3`. */
  fault?: string;
  hangs?: boolean;
  hasEnded?: boolean;
  /** The HTTP status of a remote server that refused. */
  status?: number;
}

export interface Connection {
  client: Client;
  listing: ServerListing;
  /** Settles when the server's process ends, if it has one. */
  ended?: Promise<unknown>;
  /** Ends the server, and tells how it ended and what it printed beside MCP messages. */
  close(): Promise<{ ending?: string; stray?: string; stderr?: string }>;
}

type Expand = (template: Template) => string;

export const newClient = (capabilities: ClientCapabilities = {}) =>
  new Client({ name: 'plugport', version: packageJson.version }, { capabilities });

/** Never rejects: why a server did not list its tools is in `listing`. */
export function connect(
  sandbox: Sandbox,
  server: Server,
  { root, data, inputs, inProject }: ServerValues,
  client = newClient(),
): Promise<Connection> {
  const expand: Expand = (template) =>
    renderTemplate(template, { root, data, input: (name) => own(inputs, name) ?? '' });
  const connecting =
    server.transport === 'stdio'
      ? startStdio(
          sandbox,
          inProject?.includes(server.name) ? { ...server, cwd: [sandbox.project] } : server,
          expand,
          client,
        )
      : reachRemote(sandbox, server, expand, client);
  return connecting.catch(({ message }: Error) => ({
    client,
    listing: { fault: `could not start: ${message}` },
    close: async () => ({}),
  }));
}

async function startStdio(sandbox: Sandbox, server: StdioServer, expand: Expand, client: Client): Promise<Connection> {
  const [command, cwd] = [expand(server.command), resolve(expand(server.cwd ?? [ROOT]))];
  if (pathBelow('data', server.cwd)) await mkdir(cwd, { recursive: true });
  // Node would blame the command.
  if (!existsSync(cwd)) throw new Error('its cwd does not exist');

  const env = { ...mapValues(server.env, expand), PLUGIN_ROOT: expand([ROOT]), PLUGIN_DATA: expand([DATA]) };
  const running = sandbox.start([command, ...server.args.map(expand)], { cwd, env });
  const ended = running.finished.then(
    (output) => ({ what: 'exited with 0', output }),
    (error: ProcessError) => error,
  );
  const transport = new ProcessTransport(running);
  const listing = await listTools(client, transport, sandbox.startLimitMs);
  const close = async () => {
    await running.stop();
    const { what, output } = await ended;
    // Output with no line end is not seen by the transport.
    const unended = listing.hangs && !output.stdout.endsWith('\n') ? output.stdout.split('\n').at(-1) : undefined;
    return { ending: what, stray: transport.stray ?? unended, stderr: output.stderr };
  };
  return { client, listing, ended, close };
}

async function reachRemote(
  sandbox: Sandbox,
  server: RemoteServer,
  expand: Expand,
  client: Client,
): Promise<Connection> {
  const Remote =
    server.transport === 'sse'
      ? (await import('@modelcontextprotocol/sdk/client/sse.js')).SSEClientTransport
      : (await import('@modelcontextprotocol/sdk/client/streamableHttp.js')).StreamableHTTPClientTransport;
  const transport = new Remote(new URL(expand(server.url)), {
    requestInit: { headers: mapValues(server.headers, expand) },
  });
  const listing = await listTools(client, transport, sandbox.startLimitMs);
  return { client, listing, close: () => transport.close().then(() => ({})) };
}

async function listTools(client: Client, transport: Transport, limitMs: number): Promise<ServerListing> {
  const patience = { timeout: 2 * limitMs };
  let isOver = false;
  const list = async (): Promise<ServerListing> => {
    await client.connect(transport, patience);
    const tools: NonNullable<ServerListing['tools']> = [];
    const instructions = client.getInstructions();
    if (!client.getServerCapabilities()?.tools) return { tools, instructions };
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ cursor }, patience);
      for (const { name, description } of page.tools) tools.push({ name, description });
      cursor = page.nextCursor;
    } while (cursor && !isOver);
    return { tools, instructions };
  };
  const late = sleep(
    limitMs,
    { fault: `did not list its tools within ${limitMs / 1000} s`, hangs: true },
    { ref: false },
  );
  return Promise.race([list().catch(refusal), late]).finally(() => {
    isOver = true;
  });
}

function refusal(
  error: Error & { code?: unknown; cause?: { message?: string }; issues?: { path: unknown[]; message: string }[] },
) {
  const [issue] = error.issues ?? [];
  if (issue) return { fault: `gave an answer that is not valid MCP: at ${issue.path.join('.')}, ${issue.message}` };
  const status = typeof error.code === 'number' && error.code >= 400 ? error.code : undefined;
  const cause = [status && `HTTP ${status}`, error.message, error.cause?.message].filter(Boolean).join(': ');
  return { fault: `did not list its tools: ${cause}`, hasEnded: isDisconnection(error), status };
}

/** The SDK has other words for an end between two requests. */
export function isDisconnection(error: Error): boolean {
  const isClosed = error instanceof McpError && error.code === ErrorCode.ConnectionClosed;
  return error.message === 'Not connected' || (isClosed && /Connection closed$/.test(error.message));
}
