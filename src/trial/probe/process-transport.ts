import { createInterface } from 'node:readline';
import { serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import type { RunningProcess } from '../../base/process/process.js';
import { parseObject } from '../../base/text/json-output.js';

/** The SDK's stdio transport would start the process itself, and could not end what that process starts. */
export class ProcessTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  /** The first output that is no MCP message. */
  stray?: string;

  constructor(private readonly server: RunningProcess) {}

  async start(): Promise<void> {
    createInterface(this.server.stdout).on('line', (line) => this.#receive(line));
    const close = () => this.onclose?.();
    this.server.finished.then(close, close);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.server.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {}

  #receive(line: string): void {
    // The test for a brace spares a flood of text the cost of an exception for each line.
    const message = line.trimStart().startsWith('{') && JSONRPCMessageSchema.safeParse(parseObject(line)).data;
    if (message) this.onmessage?.(message);
    else if (line.trim()) this.stray ??= line;
  }
}
