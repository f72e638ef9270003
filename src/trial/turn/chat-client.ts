// For the clients whose model speaks the Chat Completions API.

import type { Tools } from '../../model/contract/part-formats.js';
import type { ListedServer, Observation, Probe, ProbedPlugin } from '../../model/contract/probe.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { BuiltInCalls, Conversation, TurnDriver } from '../../model/contract/turn.js';
import { offeredServers, type ServerReport } from '../probe/listing.js';
import { withMockModel } from '../probe/mock-model.js';
import { builtInCalls, type RequiredArguments } from './calls.js';
import { chatCompletions } from './protocols.js';

type FromTable = 'protocol' | 'mcp' | keyof BuiltInCalls;

/** A turn driver, with what it does not say taken from the client's table of tools. */
export function chatTurn(
  tools: Tools,
  { required, ...own }: Omit<TurnDriver, FromTable> & Partial<TurnDriver> & { required?: RequiredArguments },
): TurnDriver {
  return { protocol: chatCompletions, mcp: tools.mcp, ...builtInCalls(tools, required), ...own };
}

/** A model that ends every turn at once, and what it has been sent so far. */
interface Listener {
  origin: string;
  heard(): Conversation;
  servers(reportOf: ServerReport): ListedServer[];
}

/** Observes a client while such a model listens. */
export function listening(
  turn: TurnDriver,
  observe: (sandbox: Sandbox, plugins: readonly ProbedPlugin[], model: Listener) => Promise<Observation>,
): Probe['observe'] {
  return (sandbox, plugins) =>
    withMockModel(chatCompletions.end, ({ origin, requests }) => {
      const heard = () => {
        const read = requests.map(chatCompletions.read);
        return { tools: read.flatMap(({ tools }) => tools), messages: read.flatMap(({ messages }) => messages) };
      };
      const servers = (reportOf: ServerReport) => offeredServers(turn, plugins, requests, reportOf);
      return observe(sandbox, plugins, { origin, heard, servers });
    });
}
