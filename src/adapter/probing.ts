// For probes and turns: running a client, and reading what it reports.

export type { RunningProcess } from '../base/process/process.js';
export { findCommand } from '../base/process/search-path.js';
export { filesIn } from '../base/tree/disk.js';
export type { Listed, ListedServer } from '../model/contract/probe.js';
export type { Companion } from '../model/contract/program.js';
export type { TurnDriver, Wording } from '../model/contract/turn.js';
export { announcement } from '../trial/probe/announcement.js';
export { addThroughCatalogs } from '../trial/probe/catalogs.js';
export { connectJsonRpc, contentLengthFraming } from '../trial/probe/json-rpc.js';
export { listedAt, listedIn, serverStatus, splitQualified, toolsUnder } from '../trial/probe/listing.js';
export { type MockModel, withMockModel } from '../trial/probe/mock-model.js';
export { builtInCalls } from '../trial/turn/calls.js';
export { chatTurn, listening } from '../trial/turn/chat-client.js';
export { chatCompletions, generateContent, messages, responses } from '../trial/turn/protocols.js';
