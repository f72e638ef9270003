import { groupBy } from '../../base/lists.js';
import { isCutAtHash } from '../../base/text/mend-frontmatter.js';
import { quote } from '../../base/text/words.js';
import { textOf } from '../../base/tree/file.js';
import type { Code } from '../../model/diagnostics/codes.js';
import type { PartKind } from '../../model/plugin.js';
import { neutralParts } from '../parts/read.js';
import { ignoredRestrictions } from '../parts/read-documents.js';
import type { Check } from './check.js';

/** These may hold a guard or a restriction, so losing one is an error. */
const LIMITING_PARTS: Partial<Record<PartKind, Code>> = { agent: 'agent-unreadable', hook: 'hook-invalid' };

/** A part that cannot be parsed reaches no client. */
export const checkReadable: Check = ({ plugin, adapters, findings }) => {
  const byFile = new Map(neutralParts(plugin, adapters).unreadable.map((part) => [part.source.file, part]));
  for (const [file, { source, cause, offset }] of byFile)
    findings.report(LIMITING_PARTS[source.kind] ?? 'part-unreadable', { file, offset }, `${file} ${cause}.`);
};

/** Finds frontmatter that says less to a client than its author typed. */
export const checkDocuments: Check = ({ plugin, adapters, findings }) => {
  const { commands, agents, rules } = neutralParts(plugin, adapters);
  const described = [...commands, ...agents, ...rules].filter(({ description }) => description?.includes('#'));
  const texts = new Map([
    ...plugin.skills.map(({ file, text }) => [file, text] as const),
    ...described.map(({ file }) => [file, textOf(plugin.files.get(file)) ?? ''] as const),
  ]);
  for (const [file, text] of texts) {
    if (!isCutAtHash(text)) continue;
    const message = `The description in ${file} ends at its "#", since YAML reads the rest as a comment.`;
    findings.report('description-cut', { file, at: ['description'] }, message);
  }

  for (const [file, readings] of groupBy(agents, (agent) => agent.file)) {
    const [first = [], ...others] = readings.map(ignoredRestrictions);
    for (const key of first.filter((each) => others.every((keys) => keys.includes(each)))) {
      const message = `The agent in ${file} is not limited by ${quote(key)}, which its client does not read.`;
      findings.report('restriction-ignored', { file, at: [key] }, message);
    }
  }
};
