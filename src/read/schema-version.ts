import type { Json, JsonObject } from '../base/text/json.js';
import { quote } from '../base/text/words.js';
import type { Reading } from './document.js';

const IDENTIFIER = /^https:\/\/agent-plugins\.org\/schemas\/([^/]+)\/(plugin|mcp)\.schema\.json$/;

/** Whether `$schema` selects Agent Plugins 1.0.0. Any other is reported, and nothing is ever fetched. */
export function hasSchema(
  { findings }: Reading,
  file: string,
  { $schema }: JsonObject,
  expected: string,
  loss: string,
) {
  if ($schema === expected) return true;
  const hint = `Set "$schema" to "${expected}".`;
  findings.report('schema-unsupported', { file, at: ['$schema'] }, `${file} ${faultOf($schema)}. ${loss}`, { hint });
  return false;
}

function faultOf(schema: Json | undefined): string {
  if (schema === undefined) return 'has no "$schema"';
  const version = typeof schema === 'string' ? IDENTIFIER.exec(schema)?.[1] : undefined;
  if (version === undefined) return 'has a "$schema" that is not an Agent Plugins identifier';
  if (version === '1.0.0') return 'has the "$schema" of the other Agent Plugins file';
  if (/^1\.1(?:\.|$)/.test(version)) {
    return `targets Agent Plugins ${version}, which is an unpublished working draft that most clients reject`;
  }
  return `targets Agent Plugins ${quote(version)}, and only 1.0.0 is supported`;
}
