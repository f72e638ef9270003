import { shortDigest } from '../../../base/tree/digest.js';
import { CONTEXT_EXPLAINED, contextTables, unmeasured } from '../context.js';
import type { Matrix, MatrixPlugin } from '../file.js';
import { aloneResults, conditionsText, MEANINGS, ROUTES_EXPLAINED, tablesOf } from '../grid.js';
import { markdownTable, plain } from '../markdown-text.js';
import { notesOf } from '../notes.js';
import { headline } from '../score.js';

export function renderMarkdown({ plugins }: Matrix): string {
  const meanings = Object.entries(MEANINGS).map(([result, meaning]) => `**${result}**: ${meaning}.`);
  return `${[...plugins.flatMap(pluginBlocks), [ROUTES_EXPLAINED, ...meanings].join(' ')].join('\n\n')}\n`;
}

function pluginBlocks(plugin: MatrixPlugin): string[] {
  const { name, version, digest } = plugin;
  const tables = tablesOf(plugin).map(({ header, rows }) =>
    markdownTable(
      header,
      rows.map((row) => row.map(({ text }) => text)),
    ),
  );
  const item = (lead: string, text: string) => `- **${plain(lead)}**: ${plain(text)}`;
  const notes = [
    ...aloneResults(plugin).map((run) => item('On its own', `${run.kind} ${run.name} ${run.result}. ${run.detail}`)),
    ...notesOf(plugin).map(({ where, subject, what, detail }) => item(where, `${subject} ${what}. ${detail}`)),
    ...unmeasured(plugin).map((why) => `- ${plain(why)}`),
  ];
  const context = contextTables(plugin).map(({ header, rows }) => markdownTable(header, rows));
  const folded = (title: string, content: string) => `<details><summary>${title}</summary>\n\n${content}\n\n</details>`;
  return [
    `**${plain([name, version].join(' ').trim())}**: ${headline([plugin])}`,
    ...tables,
    `${plain(conditionsText(plugin).join(' '))} Digest \`${shortDigest(digest)}\`.`,
    context.length > 0 ? folded('Context cost', [CONTEXT_EXPLAINED, ...context].join('\n\n')) : '',
    notes.length > 0 ? folded('Evidence and limits', notes.join('\n')) : '',
  ].filter(Boolean);
}
