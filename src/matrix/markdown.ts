import { count } from '../text/words.js';
import type { Matrix, MatrixPlugin } from './file.js';
import { ROUTES } from './file.js';
import {
  conditionsText,
  kindsOf,
  MEANINGS,
  notesOf,
  ROUTES_EXPLAINED,
  subjectOf,
  summaryCells,
  versionText,
} from './grid.js';
import { markdownTable, plain } from './markdown-text.js';

export function renderMarkdown({ plugins }: Matrix): string {
  const meanings = Object.entries(MEANINGS).map(([result, meaning]) => `**${result}**: ${meaning}.`);
  return `${[...plugins.flatMap(pluginBlocks), [ROUTES_EXPLAINED, ...meanings].join(' ')].join('\n\n')}\n`;
}

function pluginBlocks(plugin: MatrixPlugin): string[] {
  const { name, version, digest, clients, servers } = plugin;
  const columns = kindsOf(plugin).flatMap((kind) => ROUTES.map((route) => `${kind}s, ${route}`));
  const rows = clients.map((client) => [
    client.label,
    versionText(plugin, client),
    ...summaryCells(plugin, client).map(({ text }) => text),
  ]);
  const working = servers.flatMap(({ name: server, tools }) =>
    tools ? [`On its own, server ${plain(server)} listed ${count(tools.length, 'tool')}.`] : [],
  );
  const notes = notesOf(plugin).map(
    (note) => `- **${plain(note.where)}**: ${plain(`${subjectOf(note)} ${note.what}. ${note.detail}`)}`,
  );
  return [
    `**${plain([name, version].join(' ').trim())}** (\`${digest.slice(0, 15)}\`). ${plain(conditionsText(plugin).join(' '))}`,
    clients.length > 0 ? markdownTable(['Client', 'Version', ...columns], rows) : '',
    [...new Set(working)].join(' '),
    notes.length > 0 ? `<details><summary>Failures and limits</summary>\n\n${notes.join('\n')}\n\n</details>` : '',
  ].filter(Boolean);
}
