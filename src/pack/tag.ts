import { quote } from '../base/text/words.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { Findings } from '../model/diagnostics/findings.js';
import type { Plugin } from '../model/plugin.js';
import { MANIFEST_FILE } from '../model/standard.js';

export interface Tag {
  text: string;
  /** The one plugin that the tag releases. */
  plugin?: string;
  version: string;
}

/** Reads `v1.2.0`, `1.2.0` or `name@1.2.0`. */
export function parseTag(text: string): Tag {
  const [, plugin, version] = /^(?:([^@]+)@)?([^@].*)$/s.exec(text) ?? [];
  if (version && !text.endsWith('@')) return { text, plugin, version };
  throw new PlugportError('usage', `The tag ${quote(text)} is neither like v1.2.0 nor like name@1.2.0.`);
}

export function checkTag(tag: Tag, { manifest }: Plugin, findings: Findings, isOneOfMany: boolean): void {
  const { name, version } = manifest;
  if (version && [version, `v${version}`].includes(tag.version)) return;
  const has = version ? `has the version ${quote(version)}` : 'has no version';
  const hint = isOneOfMany
    ? `To release one plugin of many, use a tag such as ${name}@${version ?? '1.0.0'}.`
    : undefined;
  const message = `The tag is ${quote(tag.text)}, and ${name} ${has}.`;
  findings.report('tag-mismatch', { file: MANIFEST_FILE, at: ['version'] }, message, { hint });
}
