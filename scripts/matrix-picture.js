// Draws the README's picture from the matrix.json of a real run. See docs/contributing/testing.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { importSource } from '../test/clients/import-source.js';

const { conditionsText, resultsOf, summarize, wasRun } = await importSource('src/trial/matrix/grid.ts');

const [plugin] = JSON.parse(readFileSync(process.argv[2], 'utf8')).plugins;

const GROUPS = [
  { title: 'The package as it is', route: 'native', columns: { skill: 250, server: 360 } },
  { title: 'Through plugport', route: 'plugport', columns: { skill: 480, server: 590, scenario: 740 } },
];
const HEADINGS = { skill: 'Skills', server: 'Server', scenario: 'Scenarios' };
const COLOURS = { ran: '#56d364', loaded: '#56d364', failed: '#ff7b72', unsupported: '#e3b341', untested: '#e3b341' };
const [PLAIN, FAINT] = ['#e6edf3', '#9198a1'];
const [WIDTH, MARGIN, VERSION_AT, LINE] = [960, 24, 150, 21];

function cellsOf(client) {
  const results = GROUPS.flatMap(({ route, columns }) =>
    Object.entries(columns).map(([kind, x]) => {
      const { text, worst } = summarize(resultsOf(client, route).filter((result) => result.kind === kind));
      return [x, text, COLOURS[worst]];
    }),
  );
  return [[MARGIN, client.label], [VERSION_AT, client.version, FAINT], ...results];
}

const absent = plugin.clients.filter((client) => !wasRun(client)).map(({ label }) => label);
const lines = [
  [[MARGIN, `$ plugport test examples/${plugin.name}`]],
  GROUPS.map(({ title, columns }) => [columns.skill, title]),
  GROUPS.flatMap(({ columns }) => Object.entries(columns).map(([kind, x]) => [x, HEADINGS[kind], FAINT])),
  ...plugin.clients.filter(wasRun).map(cellsOf),
  [],
  [[MARGIN, `Not run: ${absent.join(', ')}. "Limited" marks a difference that the full report names.`, FAINT]],
  [[MARGIN, conditionsText(plugin)[0], FAINT]],
];

const escaped = (text) => text.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const texts = lines.flatMap((cells, row) =>
  cells.map(
    ([x, text, fill = PLAIN]) =>
      `  <text x="${x}" y="${MARGIN + 10 + row * LINE}" fill="${fill}">${escaped(text)}</text>`,
  ),
);
writeFileSync(
  new URL('../docs/matrix.svg', import.meta.url),
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${(lines.length + 2) * LINE}" font-family="ui-monospace,Menlo,Consolas,monospace" font-size="13">
  <title>plugport test, on the example plugin</title>
  <rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${texts.join('\n')}
</svg>
`,
);
