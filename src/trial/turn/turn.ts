import { isDeepStrictEqual } from 'node:util';
import { type Output, ProcessError, type RunningProcess } from '../../base/process/process.js';
import type { Json, JsonObject } from '../../base/text/json.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { Conversation, SentText, ToolCall, TurnDriver, TurnRequest } from '../../model/contract/turn.js';
import { withMockModel } from '../probe/mock-model.js';

export interface Turn {
  /** For each request that the model got: all the text in it, the tools on offer, and what the client told the model. */
  requests: { text: string; tools: string[]; conversation: Conversation }[];
  /** The request that began the agent's own conversation. */
  opening?: Conversation;
  /** By the index of each wanted call that the model made. */
  exchanges: (Exchange | undefined)[];
  /** What the client printed. */
  printed: string;
  /** Why the client did not end well, which is how some report a blocked prompt. */
  error?: string;
}

export interface Exchange {
  call: ToolCall;
  id: string;
  /** Missing if the client never came back with it. */
  result?: SentText;
  /** The client was stopped while it waited for the result. */
  isLate?: boolean;
  /** What else was new in the request that brought the result. */
  beside: SentText[];
}

/** A hook may refuse every stop, and this model never changes its mind. */
const SPARE_REQUESTS = 12;

export function takeTurn(driver: TurnDriver, outer: Sandbox, wanted: TurnRequest): Promise<Turn> {
  const { calls = [], callLimitMs, env, prompt, invokes = prompt.startsWith('/') } = wanted;
  const { protocol } = driver;
  const started: RunningProcess[] = [];
  const sandbox: Sandbox = {
    ...outer,
    run(commandLine, options) {
      const running = sandbox.start(commandLine, options);
      running.stdin.end();
      return running.finished;
    },
    start(commandLine, options) {
      const running = outer.start(commandLine, { ...options, env: { ...env, ...options?.env } });
      started.push(running);
      return running;
    },
  };

  const model = scriptedModel(calls, driver);
  const stop = () => {
    for (const running of started) void running.stop();
  };
  let asked = 0;
  let timer: NodeJS.Timeout | undefined;
  const answer = (request: JsonObject) => {
    if (++asked > 2 * calls.length + SPARE_REQUESTS) stop();
    const next = model.answer(protocol.read(request));
    if (!next) return protocol.end();
    const giveUp = () => {
      next.isLate = !next.result;
      if (next.isLate) stop();
    };
    clearTimeout(timer);
    if (callLimitMs) timer = setTimeout(giveUp, callLimitMs);
    return protocol.call(next.call, next.id);
  };
  return withMockModel(answer, async ({ origin, requests }) => {
    const { output, error } = await driver.run(sandbox, origin, { ...wanted, invokes }).then(
      (output): { output?: Output; error?: string } => ({ output }),
      (error: Error) => ({ output: error instanceof ProcessError ? error.output : undefined, error: error.message }),
    );
    clearTimeout(timer);
    return {
      error,
      printed: output ? `${output.stdout}\n${output.stderr}`.trim() : (error ?? ''),
      opening: model.opening(),
      exchanges: model.exchanges,
      requests: requests.map((request) => ({
        text: textsIn(request).join('\n'),
        tools: protocol.tools(request),
        conversation: protocol.read(request),
      })),
    };
  });
}

/**
 * Makes a call only in answer to the result of the one before. So a title, a summary or a subagent's request never
 * takes a call away, and a request that is sent again gets the same one.
 */
function scriptedModel(calls: NonNullable<TurnRequest['calls']>, driver: TurnDriver) {
  const exchanges: Turn['exchanges'] = [];
  const agentTools = [driver.shell(''), driver.read('')].map(({ name }) => name);
  let opening: Conversation | undefined;
  let open: { exchange: Exchange; after: Conversation } | undefined;

  function advance(conversation: Conversation): Exchange | undefined {
    open = undefined;
    for (const wanted of calls.slice(exchanges.length)) {
      const call = typeof wanted === 'function' ? wanted(conversation) : wanted;
      const exchange = call && { call, id: `call_${exchanges.length}_of_script`, beside: [] };
      exchanges.push(exchange);
      if (!exchange) continue;
      open = { exchange, after: conversation };
      return exchange;
    }
    return undefined;
  }

  function answer(conversation: Conversation): Exchange | undefined {
    const { tools, messages } = conversation;
    if (!opening) {
      if (!tools.some(({ name }) => agentTools.includes(name))) return undefined;
      opening = conversation;
      return advance(conversation);
    }
    if (!open || tools.length === 0) return undefined;
    const { exchange, after } = open;
    // A client may respell an id, or put its own words around it.
    const index = messages.findIndex(({ answers }) => answers && letters(answers).includes(letters(exchange.id)));
    if (index < 0) return isDeepStrictEqual(conversation, after) ? exchange : undefined;
    exchange.result = messages[index];
    exchange.beside = messages.slice(index + 1);
    return advance(conversation);
  }

  return { answer, exchanges, opening: () => opening };
}

const letters = (id: string) => id.replace(/[^a-z\d]/gi, '');

export function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
