import { readFileSync, statSync } from 'node:fs';
import { validateMatrix } from '../../../schemas/validators.js';
import { parseObject } from '../../base/text/json-output.js';
import type { Mode } from '../../model/contract/bundle.js';
import type { ContextCost } from '../../model/contract/turn.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { laterVersion } from '../../model/format-version.js';
import { schemaFaults } from '../../read/schema-faults.js';

export type Result = 'ran' | 'loaded' | 'failed' | 'unsupported' | 'untested';

/** `native` is the untouched portable package, and `plugport` the bundle. */
export const ROUTES = ['native', 'plugport'] as const;
export type Route = (typeof ROUTES)[number];

/** What `plugport test` observed. Its schema is schemas/matrix.schema.json. */
export interface Matrix {
  formatVersion: 1;
  plugins: MatrixPlugin[];
}

export interface MatrixPlugin {
  name: string;
  version?: string;
  /** The content that was tested. */
  digest: string;
  /** How many errors `check` finds in it, if any. What they keep out of the bundles was not tested. */
  errors?: number;
  /** Each server on its own, once for every system. */
  servers: ServerRun[];
  /** Each scenario, and how it fared with no client, once for every system. Missing when the plugin has none. */
  scenarios?: ScenarioRun[];
  /** Each client, once for every version and system. */
  clients: ClientRun[];
}

/** Where, when and how something was run. */
export interface Conditions {
  os: string;
  arch: string;
  date: string;
  isolation: 'bubblewrap' | 'scratch-home';
  /** Whether `--network` was given. Only bubblewrap enforces its absence. */
  network: boolean;
  /** The servers and hooks ran under a grant. */
  confined?: boolean;
  /** The version of plugport. */
  plugport: string;
}

export interface ListedTool {
  name: string;
  description?: string;
}

/** The `detail` of a server that is not meant to run. Stored files are read by it. */
export const DISABLED = 'The author disabled it.';

export interface ServerRun {
  name: string;
  result: 'ran' | 'failed' | 'untested';
  detail: string;
  /** What it listed, when it ran. */
  tools?: ListedTool[];
  conditions: Conditions;
}

/** The `detail` of what a run was told to leave out. Stored files are read by these. */
export const NOT_CHOSEN = { scenario: '--scenario left it out.', route: '--route left it out.' };

export interface ScenarioRun extends Pick<PartResult, 'name' | 'detail' | 'limit' | 'transcript'> {
  /** `unsupported` for one that needs a client. */
  result: Exclude<Result, 'loaded'>;
  conditions: Conditions;
}

export interface ClientRun {
  target: string;
  label: string;
  /** Missing when the client was not run. */
  version?: string;
  /** How it was run, for a client that has several ways. */
  harness?: string;
  mode: Mode;
  conditions: Conditions;
  routes: Record<Route, { results: PartResult[] }>;
  /** What the bundle adds to every conversation, or why that could not be measured. */
  context?: ContextCost | { why: string };
}

export interface PartResult {
  kind: string;
  name: string;
  result: Result;
  /** The evidence, or why there is none. */
  detail: string;
  /** For `untested`: what the client's traits lead us to expect. Never a pass. */
  expected?: Result;
  /** What the ledger says differs in this client, and what the test had to switch off. */
  limit?: string;
  /** For a scenario: the file that holds its conversation, on the machine that ran it. */
  transcript?: string;
}

export function readMatrix(path: string): Matrix {
  const invalid = (cause: string, hint?: string) =>
    new PlugportError('matrix-invalid', `${path} is not a matrix that plugport can read: ${cause}.`, { path, hint });
  if (statSync(path).isDirectory()) throw invalid('it is a folder', 'Name the matrix.json in it.');
  const document = parseObject<Partial<Matrix>>(new TextDecoder().decode(readFileSync(path)));
  if (!document) throw invalid('it is not a JSON object');
  if (laterVersion(document)) throw invalid(`it has format ${document.formatVersion}`, 'Update plugport.');
  const [fault] = schemaFaults(validateMatrix, document);
  if (fault) throw invalid(fault.cause);
  return document as Matrix;
}

/** The tools that a server listed on its own, or nothing if it never ran. */
export function listedTools({ servers }: MatrixPlugin, server: string): ListedTool[] | undefined {
  return servers.find(({ name, tools }) => name === server && tools)?.tools;
}
