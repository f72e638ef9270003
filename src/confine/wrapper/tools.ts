// Stands between a client and its server, when only some tools are granted.

import type { ChildProcess } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { asObject, asText, type Json } from '../../base/text/json.js';
import type { NoteRefusal } from '../refusals.js';
import { grantsTool } from '../rules.js';

const NEWLINE = 0x0a;
const INVALID_PARAMS = -32602;

/** Settles when all of the server's output has been passed on. */
export function relayTools(server: ChildProcess, tools: readonly string[], note: NoteRefusal): Promise<unknown> {
  function withoutRefusedCalls(message: Json): Json | undefined {
    const { id, method, params } = asObject(message);
    const { name } = asObject(params);
    if (method !== 'tools/call' || grantsTool(tools, name)) return message;
    note('tool', asText(name));
    const error = { code: INVALID_PARAMS, message: `The user has not granted the tool ${asText(name)}.` };
    if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, error })}\n`);
    return undefined;
  }
  // By its shape and not its id, which a server could spell in a way that only the client takes for the same.
  function withoutHiddenTools(message: Json): Json {
    const result = asObject(asObject(message).result);
    if (!Array.isArray(result.tools)) return message;
    const hidden = result.tools.filter((tool) => !grantsTool(tools, asObject(tool).name));
    for (const tool of hidden) note('listing', asText(asObject(tool).name));
    const shown = result.tools.filter((tool) => !hidden.includes(tool));
    return hidden.length > 0 ? { ...asObject(message), result: { ...result, tools: shown } } : message;
  }
  // Either side may be gone first, which the exit code tells.
  const relay = (from: Readable, to: Writable, change: (line: Buffer) => Buffer | string) =>
    pipeline(from, (chunks) => changedLines(chunks, change), to).catch(() => {});
  // A line that cannot be read might be a call to a more lenient parser.
  relay(process.stdin, server.stdin as Writable, (line) => filtered(line, withoutRefusedCalls) ?? '');
  return relay(server.stdout as Readable, process.stdout, (line) => filtered(line, withoutHiddenTools) ?? line);
}

/** A message or batch after `change`, in its own bytes if that leaves it alone. `undefined` if it is no JSON. */
function filtered(line: Buffer, change: (message: Json) => Json | undefined): Buffer | string | undefined {
  let parsed: Json;
  try {
    parsed = JSON.parse(line.toString());
  } catch {
    return undefined;
  }
  const messages = Array.isArray(parsed) ? parsed : [parsed];
  const changed = messages.map(change);
  if (changed.every((message, index) => message === messages[index])) return line;
  const left = changed.filter((message) => message !== undefined);
  return left.length > 0 ? `${JSON.stringify(Array.isArray(parsed) ? left : left[0])}\n` : '';
}

/** `readline` would also split at U+2028, which JSON allows in a string. */
async function* changedLines(chunks: AsyncIterable<Buffer>, change: (line: Buffer) => Buffer | string) {
  let begun: Buffer[] = [];
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield change(Buffer.concat([...begun, chunk.subarray(start, end + 1)]));
      [begun, start] = [[], end + 1];
    }
    if (start < chunk.length) begun.push(chunk.subarray(start));
  }
  if (begun.length > 0) yield change(Buffer.concat(begun));
}
