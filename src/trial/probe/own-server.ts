import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import pLimit from 'p-limit';
import packageJson from '../../../package.json' with { type: 'json' };
import type { ProcessError } from '../../base/process/process.js';
import { mapValues, own } from '../../base/text/json.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { RemoteServer, Server, StdioServer } from '../../model/server.js';
import { DATA, pathBelow, ROOT, renderTemplate, type Template } from '../../model/template.js';
import type { Job } from '../job.js';
import { ProcessTransport } from './process-transport.js';
import { lastWords } from './symptoms.js';

export interface ServerTrial {
  /** Missing when it did not list them. */
  tools?: { name: string; description?: string }[];
  /** What went wrong, as a clause such as `exited with 3`. */
  fault?: string;
  hangs?: boolean;
  /** It listed its tools, and then ended unasked. */
  quits?: boolean;
  /** The HTTP status of a remote server that refused. */
  status?: number;
  /** Its first line on stdout that is no MCP message. */
  stray?: string;
  stderr?: string;
}

type Expand = (template: Template) => string;

const AT_ONCE = 4;
/** How long a server has to stay up once it has listed its tools. */
const STAY_MS = 1000;

/** Starts or reaches each server as the standard says, with the official SDK as its client. */
export async function tryServers(
  sandbox: Sandbox,
  { root, servers, inputs }: Job & { kind: 'servers' },
): Promise<ServerTrial[]> {
  const data = join(sandbox.home, 'plugin-data');
  await mkdir(data);
  const expand: Expand = (template) =>
    renderTemplate(template, { root, data, input: (name) => own(inputs, name) ?? '' });
  const inTurn = pLimit(AT_ONCE);
  const attempt = (server: Server) =>
    server.transport === 'stdio' ? tryStdio(sandbox, server, expand) : tryRemote(server, expand, sandbox.startLimitMs);
  return Promise.all(
    servers.map((server) =>
      inTurn(() => attempt(server)).catch((error: Error) => ({ fault: `could not start: ${error.message}` })),
    ),
  );
}

async function tryStdio(sandbox: Sandbox, server: StdioServer, expand: Expand): Promise<ServerTrial> {
  const [command, cwd] = [expand(server.command), resolve(expand(server.cwd ?? [ROOT]))];
  if (pathBelow('data', server.cwd)) await mkdir(cwd, { recursive: true });
  // Node would blame the command.
  if (!existsSync(cwd)) return { fault: 'could not start: its cwd does not exist' };

  const env = { ...mapValues(server.env, expand), PLUGIN_ROOT: expand([ROOT]), PLUGIN_DATA: expand([DATA]) };
  const running = sandbox.start([command, ...server.args.map(expand)], { cwd, env });
  const ending = running.finished.then(
    (output) => ({ what: 'exited with 0', output }),
    (error: ProcessError) => error,
  );
  const transport = new ProcessTransport(running);
  const { hasEnded, ...trial } = await listTools(transport, sandbox.startLimitMs);
  const quits = trial.tools && (await Promise.race([ending.then(() => true), sleep(STAY_MS, false)]));
  await running.stop();
  const { what, output } = await ending;
  // Output with no line end is not seen by the transport.
  const stray =
    transport.stray ?? (trial.hangs && !output.stdout.endsWith('\n') ? output.stdout.split('\n').at(-1) : undefined);
  return {
    ...trial,
    ...(hasEnded && { fault: what }),
    ...(quits && { quits, tools: undefined, fault: `listed its tools, and then ${what}` }),
    stray: stray?.slice(0, 2000),
    stderr: lastWords(output.stderr),
  };
}

async function tryRemote(server: RemoteServer, expand: Expand, limitMs: number): Promise<ServerTrial> {
  const Remote = server.transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  const transport = new Remote(new URL(expand(server.url)), {
    requestInit: { headers: mapValues(server.headers, expand) },
  });
  return listTools(transport, limitMs).finally(() => transport.close());
}

async function listTools(transport: Transport, limitMs: number): Promise<ServerTrial & { hasEnded?: boolean }> {
  const client = new Client({ name: 'plugport', version: packageJson.version });
  const patience = { timeout: 2 * limitMs };
  let isOver = false;
  const list = async (): Promise<ServerTrial> => {
    await client.connect(transport, patience);
    const tools: NonNullable<ServerTrial['tools']> = [];
    if (!client.getServerCapabilities()?.tools) return { tools };
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ cursor }, patience);
      for (const { name, description } of page.tools) tools.push({ name, description });
      cursor = page.nextCursor;
    } while (cursor && !isOver);
    return { tools };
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
  // The SDK has other words for an end between two requests.
  const hasEnded =
    error.message === 'Not connected' ||
    (error instanceof McpError &&
      error.code === ErrorCode.ConnectionClosed &&
      /Connection closed$/.test(error.message));
  const status = typeof error.code === 'number' && error.code >= 400 ? error.code : undefined;
  const cause = [status && `HTTP ${status}`, error.message, error.cause?.message].filter(Boolean).join(': ');
  return { fault: `did not list its tools: ${cause}`, hasEnded, status };
}
