import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { serveOnLoopback } from './loopback-server.js';

export type SentHeaders = Record<string, IncomingHttpHeaders>;

type Handler = (request: IncomingMessage, response: ServerResponse, name: string) => Promise<unknown>;

/**
 * A loopback MCP server with the tool `say_hello`: streamable HTTP at `/http/<name>`, SSE at `/sse/<name>`.
 * It keeps the headers that it last got for each name.
 */
export async function startRemoteServer(port = 0) {
  const headers = new Map<string, IncomingHttpHeaders>();
  const streams = new Map<string | null, SSEServerTransport>();
  const handlers: Record<string, Handler> = {
    async 'POST http'(request, response) {
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
      await serve(transport);
      await transport.handleRequest(request, response);
    },
    async 'GET sse'(_request, response, name) {
      const transport = new SSEServerTransport(`/messages/${name}`, response);
      streams.set(transport.sessionId, transport);
      await serve(transport);
    },
    async 'POST messages'(request, response) {
      const stream = streams.get(addressOf(request).searchParams.get('sessionId'));
      return stream ? stream.handlePostMessage(request, response) : response.writeHead(404).end();
    },
  };

  const route = (request: IncomingMessage, response: ServerResponse) => {
    const [, kind, name = ''] = addressOf(request).pathname.split('/');
    const handle = handlers[`${request.method} ${kind}`];
    if (!handle) return void response.writeHead(kind === '.well-known' ? 404 : 405).end();
    // A client may come back without its headers, to see whether the server offers a sign-in.
    if (request.method === 'POST' || !headers.has(name)) headers.set(name, request.headers);
    handle(request, response, name).catch(() => response.destroy());
  };
  return { ...(await serveOnLoopback(route, port)), headers };
}

const addressOf = ({ url = '' }: IncomingMessage) => new URL(url, 'http://127.0.0.1');

function serve(transport: Transport): Promise<void> {
  const server = new McpServer({ name: 'remote', version: '1.0.0' });
  server.registerTool('say_hello', { description: 'Says hello.' }, () => ({
    content: [{ type: 'text', text: 'hello' }],
  }));
  return server.connect(transport);
}
