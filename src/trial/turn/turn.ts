import type { RunningProcess } from '../../base/process/process.js';
import type { Json, JsonObject } from '../../base/text/json.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { TurnDriver, TurnRequest } from '../../model/contract/turn.js';
import { withMockModel } from '../probe/mock-model.js';

export interface Turn {
  /** For each request that the model got: all the text in it, and the tools on offer. */
  requests: { text: string; tools: string[] }[];
  /** Why the client did not end well, which is how some report a blocked prompt. */
  error?: string;
}

/** A hook may refuse every stop, and this model never changes its mind. */
const SPARE_REQUESTS = 12;

export function takeTurn(driver: TurnDriver, outer: Sandbox, wanted: TurnRequest): Promise<Turn> {
  const { calls = [], env } = wanted;
  const { protocol } = driver;
  const started: RunningProcess[] = [];
  const sandbox: Sandbox = {
    ...outer,
    run(commandLine, options) {
      const running = outer.start(commandLine, { ...options, env: { ...env, ...options?.env } });
      started.push(running);
      running.stdin.end();
      return running.finished;
    },
  };

  let [asked, made] = [0, 0];
  const answer = (request: JsonObject) => {
    if (++asked > calls.length + SPARE_REQUESTS) for (const running of started) void running.stop();
    // A request with no tools is a side job of the client's, such as finding a title.
    const call = protocol.tools(request).length > 0 ? calls[made] : undefined;
    return call ? protocol.call(call, `call_${made++}`) : protocol.end();
  };
  return withMockModel(answer, async ({ origin, requests }) => {
    const error = await driver.run(sandbox, origin, wanted).then(
      () => undefined,
      ({ message }: Error) => message,
    );
    return {
      error,
      requests: requests.map((request) => ({ text: textsIn(request).join('\n'), tools: protocol.tools(request) })),
    };
  });
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
