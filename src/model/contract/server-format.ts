import type { JsonObject, JsonPath } from '../../base/text/json.js';
import type { FileTree } from '../../base/tree/tree.js';
import type { Change, LedgerEntry } from '../ledger.js';
import type { InputSetting, Settings } from '../settings.js';

/** A format that describes one MCP server, and no plugin. */
export interface ServerFormat {
  /** For `--from`. Reports use the first. */
  names: readonly [string, ...string[]];
  /** The usual name of its JSON document. */
  file: string;
  /** For a format that holds the server's own files beside the document. */
  archive?: { ending: RegExp; ignoreFile: string };
  recognizes(document: JsonObject): boolean;
  /** `fault` completes a sentence about the document. */
  read(document: JsonObject, reading: ServerReading): DescribedServer | { fault: string; hint?: string };
}

export interface ServerReading {
  tree: FileTree;
  /**
   * Declares a value that the user supplies, and gives the input's name. `variable` is the name that the server reads
   * it by, if it has one.
   */
  declare(wanted: { server: string; id: string; variable?: string }, input: InputSetting, changes?: Change[]): string;
}

export interface DescribedServer {
  /** The portable manifest's name and metadata, not yet mended. */
  metadata: JsonObject;
  /**
   * With the keys `type`, `command`, `args`, `env`, `url` and `headers`. Its text may hold `${PLUGIN_ROOT}`, `${INPUT}`,
   * and `${INPUT:-}` for an optional one.
   */
  server?: { name: string; entry: JsonObject; at: JsonPath; changes: Change[] };
  /** In place of `server`, when the source holds what it was built from. */
  original?: { mcpServers?: JsonObject; settings: Settings };
  /** Fields to keep for the format's own client. */
  fields?: JsonObject;
  ledger: LedgerEntry[];
}
