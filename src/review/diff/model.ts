import type { Diagnostic } from '../../model/diagnostics/diagnostic.js';

/** What differs between two versions of one plugin. One side is missing for a plugin that is added or removed. */
export interface PluginDiff {
  name: string;
  old?: ComparedVersion;
  new?: ComparedVersion;
  changes: PluginChange[];
  /** Whether any change does. */
  widens: boolean;
  bump: Bump;
  /** The old version after that bump, when it is a semantic version. */
  recommendedVersion?: string;
  /** The findings that the old version did not have. */
  findings: Diagnostic[];
  /** What is wrong with the new version number. */
  diagnostics: Diagnostic[];
}

export interface ComparedVersion {
  version?: string;
  digest: string;
}

export type Bump = 'none' | 'patch' | 'minor' | 'major';

export type ChangeKind =
  | 'server'
  | 'host'
  | 'dependency'
  | 'input'
  | 'hook'
  | 'skill'
  | 'command'
  | 'agent'
  | 'rule'
  | 'extension'
  | 'namespace'
  | 'executable'
  | 'field'
  | 'file';

export interface PluginChange {
  kind: ChangeKind;
  name: string;
  change: 'added' | 'removed' | 'changed';
  /** The plugin may now do something that it could not, or plugport cannot rule that out. */
  widens: boolean;
  /** The target or namespace that it is written for. */
  target?: string;
  file?: string;
  details: Detail[];
  /** The hunks of a unified diff of its text. */
  patch?: string;
}

export interface Detail {
  text: string;
  widens: boolean;
}
