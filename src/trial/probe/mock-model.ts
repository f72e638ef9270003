import { text } from 'node:stream/consumers';
import type { JsonObject } from '../../base/text/json.js';
import { parseObject } from '../../base/text/json-output.js';
import { serveOnLoopback } from './loopback-server.js';

export interface MockModel {
  /** `http://127.0.0.1:<port>` */
  readonly origin: string;
  /** The JSON bodies received so far. They show which tools and skills a client offers its model. */
  readonly requests: readonly JsonObject[];
}

/** Lends a loopback server that answers each request with the server-sent events that `answer` gives. */
export async function withMockModel<T>(
  answer: (request: JsonObject) => readonly (object | string)[],
  use: (model: MockModel) => Promise<T>,
): Promise<T> {
  const requests: JsonObject[] = [];
  const { origin, close } = await serveOnLoopback(async (incoming, response) => {
    const request = parseObject<JsonObject>(await text(incoming).catch(() => ''));
    if (!request) return void response.writeHead(404).end();
    requests.push(request);
    const events = answer(request).map((event) => (typeof event === 'string' ? event : JSON.stringify(event)));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${event}\n\n`).join(''));
  });
  return use({ origin, requests }).finally(close);
}
