import type { JsonPath } from '../../base/text/json.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import type { Grant } from '../capabilities.js';

/** A policy file, as schemas/policy.schema.json describes it. */
export interface PolicyDocument {
  formatVersion: 1;
  sources?: string[];
  targets?: string[];
  allow?: Partial<Record<Grant, string[]>>;
  deny?: Partial<Record<Grant | 'sources' | 'packages', string[]>>;
  require?: { approval?: boolean; pinnedPackages?: boolean };
  approvals?: Approval[];
  /** By a plugin's name, or `*` for those not named. An entry may be empty. */
  confine?: Record<string, ConfineEntry | null>;
}

export type ConfineEntry = Partial<Record<'read' | 'write' | 'hosts' | 'secrets' | 'tools', string[]>>;

export interface Approval {
  plugin: string;
  digest: string;
  reviewer: string;
  expires?: string;
  rollback?: string;
}

export interface Policy extends PolicyDocument {
  /** As the user named it. */
  path: string;
  /** A lock file named it, and not the user. */
  isFromLock?: boolean;
  /** The line of a rule, or of the nearest key above it that the file has. */
  lineOf(at: JsonPath): number;
}

export interface Violation {
  /** The key of the policy, such as `allow.hosts` or `deny.commands[0]`. */
  rule: string;
  /** What breaks it: a host, a command line, a digest. */
  value: string;
  message: string;
  hint: string;
  /** Where the plugin has it. */
  place?: Place;
}

export interface PolicyVerdict {
  /** The policy's path. */
  path: string;
  ok: boolean;
  violations: Violation[];
  /** The approval, still in force, that pins this very content. It is consent to a widening. */
  approval?: Approval;
}
