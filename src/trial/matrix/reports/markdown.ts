import type { Matrix, MatrixPlugin } from '../file.js';
import { conditionsText, MEANINGS, ROUTES_EXPLAINED, serverTitle, shortDigest, tablesOf } from '../grid.js';
import { markdownTable, plain } from '../markdown-text.js';
import { notesOf } from '../notes.js';
import { headline } from '../score.js';

export function renderMarkdown({ plugins }: Matrix): string {
  const meanings = Object.entries(MEANINGS).map(([result, meaning]) => `**${result}**: ${meaning}.`);
  return `${[...plugins.flatMap(pluginBlocks), [ROUTES_EXPLAINED, ...meanings].join(' ')].join('\n\n')}\n`;
}

function pluginBlocks(plugin: MatrixPlugin): string[] {
  const { name, version, digest, servers } = plugin;
  const tables = tablesOf(plugin).map(({ header, rows }) =>
    markdownTable(
      header,
      rows.map((row) => row.map(({ text }) => text)),
    ),
  );
  const item = (lead: string, text: string) => `- **${plain(lead)}**: ${plain(text)}`;
  const notes = [
    ...servers.map((run) => item('On its own', `server ${serverTitle(plugin, run)} ${run.result}. ${run.detail}`)),
    ...notesOf(plugin).map(({ where, subject, what, detail }) => item(where, `${subject} ${what}. ${detail}`)),
  ];
  return [
    `**${plain([name, version].join(' ').trim())}**: ${headline([plugin])}`,
    ...tables,
    `${plain(conditionsText(plugin).join(' '))} Digest \`${shortDigest(digest)}\`.`,
    notes.length > 0 ? `<details><summary>Evidence and limits</summary>\n\n${notes.join('\n')}\n\n</details>` : '',
  ].filter(Boolean);
}
