import { quote } from '../../base/text/words.js';
import type { ClientRemote } from '../../model/contract/client-server.js';
import { within } from '../../model/diagnostics/diagnostic.js';
import { degraded, dropped, translated } from '../../model/ledger.js';
import type { RemoteServer } from '../../model/server.js';
import { inputsOf, literalsOf, renderTemplate, type Template } from '../../model/template.js';
import type { Planning } from './servers.js';

export function planRemote(planning: Planning, server: RemoteServer): ClientRemote | undefined {
  const url = planUrl(planning, server);
  if (url === undefined) return undefined;
  const { name, transport } = server;
  const planned: ClientRemote = { name, transport, source: server, fields: {}, url, headers: {}, headerVariables: {} };
  const headers = Object.entries(server.headers).flatMap(([header, template]) => {
    const value = planHeader(planning, server, header, template, planned);
    return value === undefined ? [] : [[header, value]];
  });
  return { ...planned, headers: Object.fromEntries(headers) };
}

function planUrl(planning: Planning, server: RemoteServer): string | undefined {
  const { draft, delivery, changes } = planning;
  const inputs = inputsOf(server.url);
  // A portable loader validates the URL before it expands anything.
  if (inputs.length === 0 || (!draft.layout.portable && delivery.canSpell(server.url, 'url'))) {
    delivery.delivered(inputs);
    return spell(planning, server, 'url', server.url);
  }
  const { reason } = delivery.withheld(inputs, 'a URL');
  const fallback = delivery.withDefaults(server.url);
  const isUsable = fallback && URL.canParse(renderTemplate(fallback));
  changes.push(isUsable ? degraded(`${reason} The default applies.`, server.origin) : dropped(reason, server.origin));
  return isUsable ? spell(planning, server, 'url', fallback) : undefined;
}

function planHeader(
  planning: Planning,
  server: RemoteServer,
  header: string,
  template: Template,
  planned: ClientRemote,
) {
  const { draft, delivery, changes } = planning;
  const { traits, label } = draft;
  const inputs = inputsOf(template);
  const place = within(server.origin, 'headers', header);
  const isDropped = traits.droppedHeaders?.test(header);

  if (inputs.length === 0) {
    if (isDropped)
      changes.push(degraded(`${label} does not send its ${header} header from a portable package.`, place));
    return spell(planning, server, 'headers', template, header);
  }
  if (!isDropped && delivery.canSpell(template)) {
    delivery.delivered(inputs);
    draft.patched = true;
    return spell(planning, server, 'headers', template, header);
  }
  const [variable = ''] = inputs;
  const written = renderTemplate(template);
  if (traits.inputs.headerVariables && !delivery.input(variable).default) {
    const isBearer = header.toLowerCase() === 'authorization' && written === `Bearer \${${variable}}`;
    const isWhole = written === `\${${variable}}` && traits.inputs.headerVariables !== 'bearer';
    if (isBearer) planned.bearerVariable = variable;
    else if (isWhole) planned.headerVariables = { ...planned.headerVariables, [header]: variable };
    if (isBearer || isWhole) return void delivery.delivered(inputs);
  }
  changes.push({ ...delivery.withheld(inputs, `the ${header} header`), place });
  const fallback = inputs.every((name) => delivery.input(name).default) ? delivery.withDefaults(template) : undefined;
  return fallback && !draft.layout.whole ? spell(planning, server, 'headers', fallback, header) : undefined;
}

function spell(
  { draft, delivery, changes }: Planning,
  server: RemoteServer,
  field: 'url' | 'headers',
  template: Template,
  header?: string,
): string {
  const { traits, label } = draft;
  const escapeText = traits.escape?.[field];
  const what = header === undefined ? 'its URL' : `its ${quote(header)} header`;
  const place = header === undefined ? within(server.origin, field) : within(server.origin, field, header);
  if (literalsOf(template).some((text) => traits.rewrites?.[field]?.test(text))) {
    changes.push(
      escapeText
        ? translated(`The $ in ${what} is escaped, in a way that ${label} honours but does not document.`)
        : degraded(`${label} expands variables in ${what}, which the standard sends as written.`, place),
    );
  }
  return renderTemplate(template, { input: (name) => delivery.placeholder(name) ?? '', text: escapeText });
}
