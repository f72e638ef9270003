import { groupBy } from '../../../base/lists.js';
import { printable } from '../../../base/text/printable.js';
import { CONTEXT_EXPLAINED, contextTables, unmeasured } from '../context.js';
import {
  type ClientRun,
  type Matrix,
  type MatrixPlugin,
  type PartResult,
  type Result,
  ROUTES,
  type Route,
  type ServerRun,
} from '../file.js';
import {
  aloneResults,
  conditionsText,
  kindsOf,
  kindTitle,
  MEANINGS,
  resultsOf,
  routesOf,
  SYMBOLS,
  summarize,
  versionText,
  wasRun,
} from '../grid.js';
import { headline, type Standing, scoreOf, standingsOf } from '../score.js';
import style from './page.css?raw';

const ROUTE_TITLES: Record<Route, string> = { native: 'Native', plugport: 'Through plugport' };
const ROUTE_MEANINGS: Record<Route, string> = {
  native: 'The untouched portable package',
  plugport: 'The bundle built for the client',
};

const ONLY_EXPECTED = 'What is known of these clients gives an expectation, which is no result.';

const SHOWN_AS: Record<Standing, Result> = { passed: 'ran', unproven: 'untested', failed: 'failed' };

/** Markup that is known to be ours. Everything else is escaped on its way into `html`. */
class Markup {
  constructor(readonly text: string) {}
}

type Content = Markup | string | undefined | readonly Content[];

function html(literals: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...values.map(markupOf)));
}

function markupOf(content: Content = ''): string {
  if (content instanceof Markup) return content.text;
  if (typeof content !== 'string') return content.map((each) => markupOf(each)).join('');
  return content
    .split('\n')
    .map(printable)
    .join('\n')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One page with no script, which loads nothing. */
export function renderHtml({ plugins }: Matrix): string {
  const meanings = Object.entries(MEANINGS).map(
    ([result, meaning]) => html`<div><dt>${pill(result as Result)}</dt><dd>${meaning}</dd></div>`,
  );
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${plugins.map(({ name }) => name).join(', ')}: tested targets</title>
<style>${new Markup(style)}</style>
<main>${plugins.map(pluginSection)}</main>
<footer><dl>${meanings}</dl></footer>
</html>
`.text;
}

function pluginSection(plugin: MatrixPlugin): Markup {
  const { name, version, digest, clients } = plugin;
  const [tested, absent] = [clients.filter(wasRun), clients.filter((client) => !wasRun(client))];
  return html`<section>
<h1>${name} <small>${version}</small></h1>
<p class="headline">${headline([plugin])}</p>
<p class="aside">${conditionsText(plugin).join(' ')}<br>Digest <code>${digest}</code></p>
<div class="scores">${ROUTES.map((route) => scoreCard(plugin, route))}</div>
${clientTable('In the clients', 'Open a result to see its evidence.', plugin, tested)}${aloneList(plugin)}${contextPart(plugin)}${clientTable('Not run', ONLY_EXPECTED, plugin, absent)}
</section>`;
}

function part(title: string, aside: string, content: Markup): Markup {
  return html`<h2>${title}</h2><p class="aside">${aside}</p>${content}\n`;
}

function aloneList(plugin: MatrixPlugin): Content {
  const items = aloneResults(plugin).map(
    (run) =>
      html`<details><summary>${pill(run.result)} ${run.kind} ${run.name}</summary>${aloneEvidence(run)}</details>`,
  );
  const list = html`<div class="standalone">${items}</div>`;
  return items.length > 0 ? part('Servers on their own', 'Started as the standard says, with no client.', list) : '';
}

function contextPart(plugin: MatrixPlugin): Content {
  const tables = contextTables(plugin, Number.POSITIVE_INFINITY).map(({ header, rows }) => {
    const columns = header.map((title) => html`<th scope="col">${title}</th>`);
    const cellsOf = (cells: readonly string[]) =>
      cells.map((cell, index) => html`<td data-route="${header[index + 1]}">${cell}</td>`);
    const lines = rows.map(([title, ...cells]) => html`<tr><th scope="row">${title}</th>${cellsOf(cells)}</tr>`);
    return html`<table class="context"><thead><tr>${columns}</tr></thead><tbody>${lines}</tbody></table>`;
  });
  const gaps = unmeasured(plugin).map((why) => html`<p class="aside">${why}</p>`);
  return tables.length + gaps.length > 0 ? part('Context cost', CONTEXT_EXPLAINED, html`${tables}${gaps}`) : '';
}

function scoreCard(plugin: MatrixPlugin, route: Route): Content {
  const { passed, tested } = scoreOf([plugin], route);
  if (tested === 0) return '';
  const clients = standingsOf([plugin], route).map(({ label, standing }) => {
    const result = SHOWN_AS[standing];
    return pill(result, `${SYMBOLS[result]} ${label}`);
  });
  return html`<div class="score"><p class="tally"><b>${ROUTE_TITLES[route]}</b> <strong>${`${passed} of ${tested}`}</strong></p><small>${ROUTE_MEANINGS[route]}</small><div class="verdicts">${clients}</div></div>`;
}

function clientTable(title: string, aside: string, plugin: MatrixPlugin, clients: readonly ClientRun[]): Content {
  if (clients.length === 0) return '';
  const columns = ['Client', ...routesOf(plugin).map((route) => ROUTE_TITLES[route])].map(
    (name) => html`<th scope="col">${name}</th>`,
  );
  const rows = clients.map((client) => clientRow(plugin, client));
  return part(title, aside, html`<table><thead><tr>${columns}</tr></thead><tbody>${rows}</tbody></table>`);
}

function clientRow(plugin: MatrixPlugin, client: ClientRun): Markup {
  const cells = routesOf(plugin).map((route) => {
    const groups = kindsOf(plugin).map((kind) => resultsOf(client, route).filter((result) => result.kind === kind));
    return html`<td data-route="${ROUTE_TITLES[route]}">${groups.map(kindCell)}</td>`;
  });
  return html`
<tr><th scope="row">${client.label} <small>${wasRun(client) ? versionText(plugin, client) : ''}</small></th>${cells}</tr>`;
}

function kindCell(results: readonly PartResult[]): Content {
  const { worst, text } = summarize(results);
  if (!worst) return '';
  const alike = groupBy(results, ({ result, detail, expected, limit }) => [result, detail, expected, limit].join('\0'));
  const items = [...alike.values()].map((entries) => evidenceItem(entries, alike.size > 1));
  return html`<details><summary><span class="kind">${kindTitle(results[0]?.kind ?? '')}</span> ${pill(worst, text)}</summary><ul>${items}</ul></details>`;
}

/** Parts that fared alike share their evidence. */
function evidenceItem(entries: readonly [PartResult, ...PartResult[]], isOneOfMany: boolean): Markup {
  const [{ result, detail, limit }] = entries;
  const names = entries.map(({ name }) => name).join(', ');
  const { worst = result, text } = summarize(entries);
  const ownResult = isOneOfMany ? pill(worst, text) : '';
  return html`<li><b>${names}</b> ${ownResult}<p>${detail}</p>${limit && html`<p class="limit">Limit: ${limit}</p>`}</li>`;
}

function aloneEvidence({ detail, tools = [] }: Pick<ServerRun, 'detail' | 'tools'>): Markup {
  return html`<ul><li><p>${detail}</p></li>${tools.map(({ name, description }) => html`<li><code>${name}</code><p>${description}</p></li>`)}</ul>`;
}

function pill(result: Result, text = `${SYMBOLS[result]} ${result}`): Markup {
  return html`<span class="pill ${result}">${text}</span>`;
}
