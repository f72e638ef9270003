#!/usr/bin/env node
// A small MCP server with no dependencies: one JSON-RPC message per line on stdin and stdout.
import { createInterface } from 'node:readline';

const tool = {
  name: 'greet',
  description: 'Greets someone by name.',
  inputSchema: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
};

const methods = new Map([
  [
    'initialize',
    ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'greeter', version: '0.1.0' },
    }),
  ],
  ['ping', () => ({})],
  ['tools/list', () => ({ tools: [tool] })],
  ['tools/call', (call) => ({ content: [{ type: 'text', text: `Hello, ${call.arguments.name}!` }] })],
]);

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const handle = methods.get(method);
  const reply = handle ? { result: handle(params) } : { error: { code: -32601, message: `No method ${method}` } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
