import { printable } from '../text/printable.js';
import type { ClientRun, ComponentResult, Matrix, MatrixPlugin, Result, Route, ServerRun } from './file.js';
import { ROUTES } from './file.js';
import {
  conditionsText,
  kindsOf,
  kindTitle,
  MEANINGS,
  resultsOf,
  resultText,
  serverTitle,
  summarize,
  versionText,
  wasRun,
} from './grid.js';
import style from './page.css?raw';
import { headline } from './score.js';

const ROUTE_TITLES: Record<Route, string> = { native: 'Native', plugport: 'Through plugport' };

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
    ([result, meaning]) => html`<dt>${pill(result as Result)}</dt><dd>${meaning}</dd>`,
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
  const { name, version, digest, servers, clients } = plugin;
  const standalone = servers.map(
    (run) =>
      html`<details><summary>${pill(run.result)} ${serverTitle(plugin, run)}</summary>${serverEvidence(run)}</details>`,
  );
  const columns = html`<th scope="col">Native <small>The untouched portable package</small></th><th scope="col">${ROUTE_TITLES.plugport} <small>The bundle built for the client</small></th>`;
  const grid = html`<h2>In the clients</h2>
<table><thead><tr><th scope="col">Client</th>${columns}</tr></thead>
<tbody>${[...clients.filter(wasRun), ...clients.filter((client) => !wasRun(client))].map((client) => clientRow(plugin, client))}</tbody></table>`;
  return html`<section>
<h1>${name} <small>${version}</small></h1>
<p class="headline">${headline([plugin])}</p>
<p class="conditions">${conditionsText(plugin).join(' ')} Open a result to see its evidence.</p>
${clients.length > 0 ? grid : ''}
${servers.length > 0 ? html`<h2>Servers on their own</h2><div class="standalone">${standalone}</div>` : ''}
<p class="conditions">Digest <code>${digest}</code></p>
</section>`;
}

function clientRow(plugin: MatrixPlugin, client: ClientRun): Markup {
  const cells = ROUTES.map((route) => {
    const groups = kindsOf(plugin).map((kind) => resultsOf(client, route).filter((result) => result.kind === kind));
    return html`<td data-route="${ROUTE_TITLES[route]}">${groups.map(kindCell)}</td>`;
  });
  return html`
<tr><th scope="row">${client.label} <small>${versionText(plugin, client)}</small></th>${cells}</tr>`;
}

function kindCell(results: readonly ComponentResult[]): Content {
  const { worst, text } = summarize(results);
  if (!worst) return '';
  const items = results.map((entry) => evidenceItem(entry, results.length > 1));
  return html`<details><summary><span class="kind">${kindTitle(results[0]?.kind ?? '')}</span> ${pill(worst, text)}</summary><ul>${items}</ul></details>`;
}

function evidenceItem(entry: ComponentResult, isOneOfMany: boolean): Markup {
  const ownResult = isOneOfMany ? pill(entry.result, summarize([entry]).text) : '';
  const limit = entry.limit && html`<p class="limit">Limit: ${entry.limit}</p>`;
  return html`<li><b>${entry.name}</b> ${ownResult}<p>${entry.detail}</p>${limit}</li>`;
}

function serverEvidence({ detail, tools = [] }: ServerRun): Markup {
  return html`<ul><li><p>${detail}</p></li>${tools.map(({ name, description }) => html`<li><code>${name}</code><p>${description}</p></li>`)}</ul>`;
}

function pill(result: Result, text = resultText(result)): Markup {
  return html`<span class="pill ${result}">${text}</span>`;
}
