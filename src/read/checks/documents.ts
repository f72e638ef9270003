import { groupBy } from '../../base/text/group-by.js';
import { isCutAtHash } from '../../base/text/mend-frontmatter.js';
import { quote } from '../../base/text/words.js';
import { textOf } from '../../base/tree/file.js';
import { neutralParts } from '../parts/read.js';
import { ignoredRestrictions } from '../parts/read-documents.js';
import type { Check } from './check.js';

/** Finds frontmatter that says less to a client than its author typed. */
export const checkDocuments: Check = ({ plugin, adapters, findings }) => {
  const { commands, agents, rules, unreadable } = neutralParts(plugin, adapters);
  const lostAgents = unreadable.filter(({ source }) => source.kind === 'agent');
  for (const [file, cause] of new Map(lostAgents.map(({ source, cause }) => [source.file, cause]))) {
    findings.report('agent-unreadable', { file }, `${file} ${cause}.`);
  }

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
