import { withMockModel } from '../probe/mock-model.js';
import type { Output } from '../probe/process.js';
import { ProcessError } from '../probe/process.js';
import type { Sandbox } from '../probe/sandbox.js';
import type { Json, JsonObject } from '../text/json.js';
import type { ModelProtocol, ToolCall } from './protocols.js';

/** Takes one turn of a conversation in a real client, against a scripted model on loopback. */
export interface TurnDriver {
  protocol: ModelProtocol;
  /** The client's call for running a shell command. */
  shell(command: string): ToolCall;
  /** What the user types for one of a plugin's commands, where the client has them. */
  command?(plugin: string, name: string): string;
  /** Runs the client to its end, with every tool approved. The plugins have been added by its probe. */
  run(sandbox: Sandbox, origin: string, prompt: string): Promise<Output>;
  /** What the driver switches off, without which no hook would run. */
  hookCaveat?: string;
}

export interface TurnRequest {
  prompt: string;
  /** What the model calls, one after another, before it ends the turn. */
  calls?: readonly ToolCall[];
}

export interface Turn {
  /** For each request that the model got: all the text in it, and the tools on offer. */
  requests: { text: string; tools: string[] }[];
  output: Output;
  /** Why the client did not end well, which is how some report a blocked prompt. */
  error?: string;
}

export function takeTurn(driver: TurnDriver, sandbox: Sandbox, { prompt, calls = [] }: TurnRequest): Promise<Turn> {
  const { protocol } = driver;
  let made = 0;
  // A request with no tools is a side job of the client's, such as finding a title.
  const answer = (request: JsonObject) => {
    const call = protocol.tools(request).length > 0 ? calls[made] : undefined;
    return call ? protocol.call(call, `call_${made++}`) : protocol.end();
  };
  return withMockModel(answer, async ({ origin, requests }) => {
    const ending = await driver.run(sandbox, origin, prompt).then(
      (output) => ({ output }),
      (error: unknown) => {
        if (error instanceof ProcessError) return { output: error.output, error: error.message };
        throw error;
      },
    );
    return {
      ...ending,
      requests: requests.map((request) => ({ text: textsIn(request).join('\n'), tools: protocol.tools(request) })),
    };
  });
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
