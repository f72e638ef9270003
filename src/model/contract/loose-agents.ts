import type { JsonObject } from '../../base/text/json.js';
import type { Change } from '../ledger.js';
import type { Agent } from '../vocabulary.js';
import type { Draft } from './draft.js';

/**
 * For a client that has agents, and loads none from a plugin. Their files travel in the bundle's generated folder,
 * and its installer claims a copy of each where the client looks.
 */
export interface LooseAgents {
  /** The key that holds the prompt, in a file that is not Markdown. */
  promptKey?: string;
  /** Outside a plugin, only this name keeps an agent apart from everybody else's. */
  name(plugin: string, agent: string): string;
  /** The keys of the client's own dialect that are carried as they are. */
  ownKeys?: readonly string[];
  /** Where an agent has no list of tools: has a hook enforce its restriction. `notice` tells it what it may do. */
  guard?(draft: Draft, agent: Agent, name: string): { fields: JsonObject; notice: string; changes: Change[] };
}
