import { once } from 'node:events';
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

/**
 * A loopback MCP server with the tool `say_hello`: streamable HTTP at `/http/<name>`, SSE at `/sse/<name>`.
 * It keeps the headers that it last got for each name.
 */
export async function startRemoteServer() {
  const headers = new Map();
  const streams = new Map();

  const routes = {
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
    'POST messages': (request, response, _name, query) =>
      streams.get(query.get('sessionId')).handlePostMessage(request, response),
  };

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const [, kind, name] = pathname.split('/');
    const route = routes[`${request.method} ${kind}`];
    if (!route) return response.writeHead(kind === '.well-known' ? 404 : 405).end();
    headers.set(name, request.headers);
    route(request, response, name, searchParams).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    headers,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function serve(transport) {
  const server = new McpServer({ name: 'remote', version: '1.0.0' });
  server.registerTool('say_hello', { description: 'Says hello.' }, () => ({
    content: [{ type: 'text', text: 'hello' }],
  }));
  return server.connect(transport);
}
