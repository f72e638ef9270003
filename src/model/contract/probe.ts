import type { LanguageWatch } from '../language-server.js';
import type { PartKind } from '../plugin.js';
import type { Sandbox } from './sandbox.js';
import type { ContextCost, CostPlan, Played, Script, TurnDriver, TurnPlan } from './turn.js';

/** Drives one real client, signed out. Both steps reject when the client refuses or cannot be run. */
export interface Probe {
  /** Adds the plugins with the client's own commands, as a user would. Success here is no evidence of a load. */
  add(sandbox: Sandbox, plugins: readonly ProbedPlugin[]): Promise<void>;
  /** Starts the client, and with it the plugins' servers, and returns what the client itself reports. */
  observe(sandbox: Sandbox, plugins: readonly ProbedPlugin[]): Promise<Observation>;
  /** For what no listing shows: hooks that fire, and text that reaches the model. */
  turn?: TurnDriver;
}

export interface ProbedPlugin {
  /** As in the portable manifest. */
  readonly name: string;
  /** The absolute path of a bundle or of an untouched package. */
  readonly folder: string;
  /** The names of its servers. They serve to undo a client's respelling, never as evidence. */
  readonly servers: readonly string[];
  /** The names of its skills, so that a client which loads them in the background is given time. */
  readonly skills?: readonly string[];
  /** The servers that gave no answer on their own, for a client that would wait minutes for them. */
  readonly hanging?: readonly string[];
  /** What to look for in a turn. With this, `folder` must be a scratch copy. */
  readonly parts?: TurnPlan;
  /** Likewise. */
  readonly languageServers?: LanguageWatch;
  /** To play after one install, each from a fresh start. With these, `folder` must be a scratch copy. */
  readonly scripts?: readonly Script[];
  /** Asks for its context cost. */
  readonly cost?: CostPlan;
  /** The marketplace that lists `folder`. Without it, a client that needs one gets a scratch one. */
  readonly catalog?: ProbedCatalog;
}

export interface ProbedCatalog {
  readonly name: string;
  readonly folder: string;
}

/** What the client has from plugins. A kind is absent where the client has no listing of it. */
export interface Observation {
  readonly skills: readonly Listed[];
  readonly commands?: readonly Listed[];
  readonly agents?: readonly Listed[];
  readonly servers: readonly ListedServer[];
  /** What takes more than a listing to see, such as a hook that fired. It outranks the listings. */
  readonly parts?: readonly PartSighting[];
  /** One for each of the plugin's scripts. Absent where the client takes no scripted turn. */
  readonly played?: readonly Played[];
  /** Absent where it was not asked for, or the client takes no scripted turn. */
  readonly cost?: ContextCost | { readonly why: string };
  /** The client mentions a working server only through its tools, so one without tools goes unseen. */
  readonly seesOnlyTools?: boolean;
  /** For a client that runs inside another program: its own version, and how it was run. */
  readonly hosted?: { readonly version: string; readonly harness: string };
}

export interface PartSighting {
  readonly kind: PartKind;
  /** As in the ledger. */
  readonly name: string;
  readonly result: 'ran' | 'loaded' | 'failed' | 'untested';
  readonly detail: string;
  /** What the test switched off, without which it would not have been seen. */
  readonly caveat?: string;
}

export interface Listed {
  /** Without the client's prefixes, so that it compares with the name in the plugin. */
  readonly name: string;
  /** Absent where the client does not say whose it is. */
  readonly plugin?: string;
}

export interface ListedServer extends Listed {
  /** `pending` covers every state that is neither: still starting, switched off, waiting for a login. */
  readonly status: 'connected' | 'failed' | 'pending';
  /** Without prefixes. Some clients replace characters such as `.` in these. */
  readonly tools: readonly string[];
  readonly error?: string;
}
