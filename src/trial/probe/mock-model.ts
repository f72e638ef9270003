import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { parseObject } from '../../base/text/json-output.js';

export interface MockModel<Request> {
  /** `http://127.0.0.1:<port>` */
  readonly origin: string;
  /** The JSON bodies received so far. They show which tools and skills a client offers its model. */
  readonly requests: readonly Request[];
}

/** Lends a loopback server that answers each request with the server-sent events that `answer` gives. */
export async function withMockModel<Request extends object, T>(
  answer: (request: Request) => readonly (object | string)[],
  use: (model: MockModel<Request>) => Promise<T>,
): Promise<T> {
  const requests: Request[] = [];
  const server = createServer(async (incoming, response) => {
    const request = parseObject<Request>(await text(incoming).catch(() => ''));
    if (!request) return void response.writeHead(404).end();
    requests.push(request);
    const events = answer(request).map((event) => (typeof event === 'string' ? event : JSON.stringify(event)));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${event}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use({ origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests });
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
