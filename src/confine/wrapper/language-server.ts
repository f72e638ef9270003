import type { ChildProcess } from 'node:child_process';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

const HEADER_END = '\r\n\r\n';

/** A language server ends when it cannot find the process that its first message names, which lies outside the sandbox. */
export function relayWithoutProcessId(server: ChildProcess): Promise<unknown> {
  pipeline(process.stdin, withoutProcessId, server.stdin as Writable).catch(() => {});
  return pipeline(server.stdout as NodeJS.ReadableStream, process.stdout).catch(() => {});
}

async function* withoutProcessId(chunks: AsyncIterable<Buffer>) {
  let begun: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of chunks) {
    if (!begun) {
      yield chunk;
      continue;
    }
    begun = Buffer.concat([begun, chunk]);
    const start = begun.indexOf(HEADER_END) + HEADER_END.length;
    const end = start + Number(/content-length: *(\d+)/i.exec(begun.toString('latin1', 0, start))?.[1]);
    if (!(end <= begun.length)) continue;
    const message = JSON.parse(begun.toString('utf8', start, end));
    const body = JSON.stringify({ ...message, params: { ...message.params, processId: null } });
    yield `Content-Length: ${Buffer.byteLength(body)}${HEADER_END}${body}`;
    yield begun.subarray(end);
    begun = undefined;
  }
}
