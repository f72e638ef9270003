import type { JsonObject } from '../base/text/json.js';
import type { Files } from '../base/tree/file.js';
import type { LeftOutReason } from '../base/tree/tree.js';
import type { Place } from './diagnostics/diagnostic.js';
import type { LedgerEntry } from './ledger.js';
import type { Server } from './server.js';
import type { InputSetting, Settings } from './settings.js';
import type { Manifest } from './standard.js';

/** One plugin, whatever format it was read from. It holds only what is valid. */
export interface Plugin {
  manifest: Manifest;
  settings: Settings;
  skills: Skill[];
  servers: Server[];
  inputs: Input[];
  parts: Part[];
  /** The files that ship. */
  files: Files;
  /** The same files as the source has them, when `files` is their conversion. */
  sourceFiles?: Files;
  /** Why each other file or folder does not. */
  leftOut: ReadonlyMap<string, LeftOutReason>;
  /** What was lost in reading. Every bundle's ledger starts from these. */
  losses: LedgerEntry[];
  /** Clients' own manifests and server lists among `files`, whose contents the model holds. */
  absorbed?: ReadonlySet<string>;
}

export interface Skill {
  name: string;
  description: string;
  folder: string;
  file: string;
  frontmatter: JsonObject;
  /** The whole of `SKILL.md`, without a byte order mark. */
  text: string;
}

/** A secret or setting that the user supplies. */
export interface Input extends Omit<InputSetting, 'fills'> {
  name: string;
  origin: Place;
}

export type PartKind = 'command' | 'agent' | 'hook' | 'rule' | 'lsp' | 'app' | 'asset';

/** A part outside the standard, as a client's own layout has it. */
export interface NativePart {
  kind: PartKind;
  name: string;
  /** Its path in that layout. A part written inline in the manifest has none. */
  path?: string;
  /** The manifest field that declares it, unless it is found by convention. */
  field?: string;
}

/** A command, agent, hook file, rule or the like, kept in the dialect it was written in. */
export interface Part extends NativePart {
  /** The target whose dialect it is. */
  dialect: string;
  /** Its path in the package. */
  file: string;
}

export const LEFT_OUT: Record<LeftOutReason, string> = {
  'version-control': 'it belongs to version control',
  'env-file': '.env files never ship',
  personal: "it holds one person's own settings",
  litter: 'it is operating-system litter',
  scenario: 'scenarios are tests',
  output: "it is plugport's own output",
  'among-output': "it is in a folder of plugport's own output",
  excluded: '"exclude" names it',
  ignored: 'a .gitignore file ignores it',
  unlisted: '"files" does not name it',
  linked: 'it is a link to something that does not ship',
};
