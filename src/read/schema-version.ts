import type { Json } from '../base/text/json.js';
import { quote } from '../base/text/words.js';

const IDENTIFIER = /^https:\/\/agent-plugins\.org\/schemas\/([^/]+)\/(plugin|mcp)\.schema\.json$/;

export function isStandardIdentifier(schema: unknown): boolean {
  return typeof schema === 'string' && /agent-plugins\.org\//.test(schema);
}

/** Why `$schema` does not select Agent Plugins 1.0.0. Nothing is ever fetched. */
export function schemaVersionFault(schema: Json | undefined, expected: string): string | undefined {
  if (schema === expected) return undefined;
  if (schema === undefined) return 'has no "$schema"';
  const version = typeof schema === 'string' ? IDENTIFIER.exec(schema)?.[1] : undefined;
  if (version === undefined) return 'has a "$schema" that is not an Agent Plugins identifier';
  if (version === '1.0.0') return 'has the "$schema" of the other Agent Plugins file';
  if (/^1\.1(?:\.|$)/.test(version)) {
    return `targets Agent Plugins ${version}, which is an unpublished working draft that most clients reject`;
  }
  return `targets Agent Plugins ${quote(version)}, and only 1.0.0 is supported`;
}
