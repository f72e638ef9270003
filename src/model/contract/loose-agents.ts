import type { JsonObject } from '../../base/text/json.js';
import type { Change } from '../ledger.js';
import type { Agent } from '../vocabulary.js';
import type { Draft } from './draft.js';

/**
 * For a client that has agents, and loads none from a plugin. Their files travel in the bundle's generated folder,
 * and its installer claims a copy of each where the client looks.
 */
export interface LooseAgents {
  /** The key of an agent's file that holds its prompt. */
  promptKey: string;
  /** Outside a plugin, only this name keeps an agent apart from everybody else's. */
  name(plugin: string, agent: string): string;
  /** The keys of the client's own dialect that are carried as they are. */
  ownKeys: readonly string[];
  /** Has a hook of the bundle enforce the agent's restriction. `notice` tells the agent what it may do. */
  guard(draft: Draft, agent: Agent, name: string): { fields: JsonObject; notice: string; changes: Change[] };
}
