import semver from 'semver';
import { quote } from '../../base/text/words.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { Bump, ChangeKind, ComparedVersion, PluginChange } from './model.js';

/** What users call or rely on by name. */
const PARTS: readonly ChangeKind[] = ['server', 'input', 'hook', 'skill', 'command', 'agent', 'rule'];

/** Widening is breaking, since it needs new consent. So is taking a part or the name away. */
export function bumpFor(changes: readonly PluginChange[]): Bump {
  const has = (change: PluginChange['change']) =>
    changes.some((each) => each.change === change && PARTS.includes(each.kind));
  const isField = (name: string) => (change: PluginChange) => change.kind === 'field' && change.name === name;
  if (changes.some(({ widens }) => widens) || has('removed') || changes.some(isField('name'))) return 'major';
  if (has('added')) return 'minor';
  return changes.every(isField('version')) ? 'none' : 'patch';
}

/** Before 1.0.0 each bump moves one place down, as version ranges expect. */
export function bumped(version: string | undefined, bump: Bump): string | undefined {
  const parsed = semver.parse(version);
  if (!parsed || bump === 'none') return undefined;
  if (parsed.prerelease.length > 0) return parsed.inc('prerelease').version;
  return parsed.inc(parsed.major > 0 ? bump : bump === 'major' ? 'minor' : 'patch').version;
}

export function versionFaults(old: ComparedVersion, next: ComparedVersion, bump: Bump): Diagnostic[] {
  const recommended = bumped(old.version, bump);
  const details = { hint: recommended && `Set "version" to "${recommended}".` };
  if (old.digest === next.digest || old.version === undefined) return [];
  if (old.version === next.version) {
    return [
      diagnostic('version-unchanged', `The content changed, and the version is still ${quote(old.version)}.`, details),
    ];
  }
  const [from, to] = [semver.parse(old.version), semver.parse(next.version)];
  if (!from || !to) return [];
  if (to.compare(from) < 0)
    return [diagnostic('version-understated', `The version falls from ${from} to ${to}.`, details)];
  // A pre-release of the recommended version will do.
  const release = `${to.major}.${to.minor}.${to.patch}`;
  if (!recommended || semver.gte(release, recommended)) return [];
  const message = `These changes call for a ${bump} bump, and ${from} to ${to} is less.`;
  return [diagnostic('version-understated', message, details)];
}
