// What a plugin adds to every conversation, as the reports show it.

import { chunks, groupBy } from '../../base/lists.js';
import type { ContextCost, TextSize } from '../../model/contract/turn.js';
import type { MatrixPlugin } from './file.js';
import { clientTitle } from './grid.js';

export const CONTEXT_EXPLAINED =
  'What the plugin adds to every conversation, in characters, with estimated tokens in brackets.';

const CLIENTS_PER_TABLE = 4;

const titleOf = ({ kind, name, tool }: ContextCost['parts'][number]) =>
  tool === undefined ? `${kind} ${name}` : `tool ${name}/${tool}`;

const charactersOf = (sizes: readonly TextSize[]) => sizes.reduce((sum, { characters }) => sum + characters, 0);

function sizeText(sizes: readonly TextSize[]): string {
  const tokens = sizes.reduce((sum, size) => sum + size.tokens, 0);
  return sizes.length > 0 ? `${charactersOf(sizes).toLocaleString('en')} (${tokens.toLocaleString('en')})` : '';
}

/** A row for each part, the largest first, and a column for each client. Parts past `mostParts` share one row. */
export function contextTables(plugin: MatrixPlugin, mostParts = 12): { header: string[]; rows: string[][] }[] {
  const measured = plugin.clients.flatMap((client) =>
    client.context && !('why' in client.context) ? [{ title: clientTitle(plugin, client), cost: client.context }] : [],
  );
  const everyPart = measured.flatMap(({ cost }) => cost.parts);
  const titles = [...groupBy(everyPart, titleOf)]
    .sort(([, a], [, b]) => charactersOf(b) - charactersOf(a))
    .map(([title]) => title);
  const [named, others] = [titles.slice(0, mostParts), titles.slice(mostParts)];

  return chunks(measured, CLIENTS_PER_TABLE).map((clients) => {
    const row = (title: string, sizesIn: (cost: ContextCost) => TextSize[]) => [
      title,
      ...clients.map(({ cost }) => sizeText(sizesIn(cost))),
    ];
    const partsRow = (title: string, wanted: readonly string[]) =>
      row(title, ({ parts }) => parts.filter((part) => wanted.includes(titleOf(part))));
    return {
      header: ['Context', ...clients.map(({ title }) => title)],
      rows: [
        ...named.map((title) => partsRow(title, [title])),
        ...(others.length > 0 ? [partsRow(`${others.length} more`, others)] : []),
        row("the client's own words", ({ unattributed }) => [unattributed]),
        row('total', (cost) => [cost]),
      ],
    };
  });
}

/** Why the context of a client that was run could not be measured. */
export function unmeasured(plugin: MatrixPlugin): string[] {
  return plugin.clients.flatMap((client) =>
    client.context && 'why' in client.context
      ? [`${clientTitle(plugin, client)}: its context was not measured. ${client.context.why}`]
      : [],
  );
}
