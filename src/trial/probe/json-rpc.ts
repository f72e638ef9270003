import type { RunningProcess } from '../../base/process/process.js';
import { parseObject } from '../../base/text/json-output.js';

/** How messages are cut out of a byte stream. */
export interface Framing {
  wrap(json: string): string;
  /** The first whole message and the bytes after it, or nothing if more bytes are needed. */
  take(bytes: Buffer): [json: string, rest: Buffer] | undefined;
}

export const lineFraming: Framing = {
  wrap: (json) => `${json}\n`,
  take(bytes) {
    const end = bytes.indexOf('\n');
    return end < 0 ? undefined : [bytes.toString('utf8', 0, end), bytes.subarray(end + 1)];
  },
};

export const contentLengthFraming: Framing = {
  wrap: (json) => `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`,
  take(bytes) {
    const blankLine = bytes.indexOf('\r\n\r\n');
    if (blankLine < 0) return undefined;
    const begin = blankLine + 4;
    const end = begin + Number(/content-length: *(\d+)/i.exec(bytes.toString('latin1', 0, begin))?.[1] ?? 0);
    return bytes.length < end ? undefined : [bytes.toString('utf8', begin, end), bytes.subarray(end)];
  },
};

export interface JsonRpc {
  /** Rejects on an error response, and when the process ends or reaches its time limit. */
  request<Result>(method: string, params?: object): Promise<Result>;
  notify(method: string): void;
}

interface Message {
  readonly id?: number | string;
  readonly method?: string;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

/** Calls a process over its stdio. Its own requests and notifications are ignored. `frame` is for a peer with a dialect. */
export function connectJsonRpc(
  peer: RunningProcess,
  { framing = lineFraming, frame = (id: number): object => ({ id }) } = {},
): JsonRpc {
  const waiting = new Map<number, (response: Message) => void>();
  const send = (message: object) => peer.stdin.write(framing.wrap(JSON.stringify({ jsonrpc: '2.0', ...message })));

  let unread: Buffer = Buffer.alloc(0);
  peer.stdout.on('data', (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    for (let taken = framing.take(unread); taken; taken = framing.take(unread)) {
      const [json, rest] = taken;
      unread = rest;
      const message = parseObject<Message>(json);
      if (message && !message.method) waiting.get(Number(message.id))?.(message);
    }
  });

  return {
    notify: (method) => void send({ method }),
    async request<Result>(method: string, params: object = {}) {
      const id = waiting.size + 1;
      const answered = new Promise<Message>((resolve) => waiting.set(id, resolve));
      send({ ...frame(id), method, params });
      const ended = peer.finished.then((): Message => ({ error: { message: 'the process ended without an answer' } }));
      const { result, error } = await Promise.race([answered, ended]);
      if (error) throw new Error(`${method} failed: ${error.message}`);
      return result as Result;
    },
  };
}
