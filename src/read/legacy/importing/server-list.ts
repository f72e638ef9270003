import { posix } from 'node:path';
import {
  asObject,
  asString,
  asText,
  isObject,
  type Json,
  type JsonObject,
  mapValues,
  own,
} from '../../../base/text/json.js';
import { escapeRegExp, quote } from '../../../base/text/words.js';
import { insidePath } from '../../../base/tree/tree.js';
import { type Change, cosmeticLoss, degraded, translated } from '../../../model/ledger.js';
import { projectPlaceholders } from '../../../model/placeholders.js';
import { ROOT_PLACEHOLDER } from '../../../model/standard.js';
import { serverTable } from '../client-entries.js';
import type { GatheredServer, Gathering, ProjectClient } from './gathering.js';
import { Lifter } from './lift.js';
import type { ProjectFiles } from './project-files.js';

export const WRAPPERS = ['mcpServers', 'mcp_servers', 'servers'];

const RUNNER =
  /^(?:\/|[A-Z]:[\\/])(?!.*[\\/]\.?venv[\\/]).*[\\/](npx|uvx|uv|node|docker|python3?|bunx?|deno)(?:\.exe|\.cmd)?$/i;
const ON_ONE_MACHINE = /^(?:\/(?:Users|home)\/|[A-Z]:[\\/])/i;

export function isServerEntry(value: unknown): boolean {
  return ['command', 'url', 'httpUrl', 'serverUrl'].some((key) => typeof asObject(value)[key] === 'string');
}

/** A document's servers. Those with no wrapper count only where every field is one. */
export function serversIn(document: JsonObject): { at: string[]; entries: JsonObject } {
  if (isObject(asObject(document.mcp).servers))
    return { at: ['mcp', 'servers'], entries: asObject(asObject(document.mcp).servers) };
  const table = serverTable(
    document,
    WRAPPERS.filter((key) => !isServerEntry(document[key])),
  );
  return table.at.length > 0 || Object.values(table.entries).every(isServerEntry) ? table : { at: [], entries: {} };
}

/** Each server of a list, with inputs in place of its prompts, keys and placeholders. */
export function liftedServers(gathering: Gathering, file: string, document: JsonObject): GatheredServer[] {
  const { values, context } = gathering;
  const { at, entries } = serversIn(document);
  values.reserve(JSON.stringify(entries));
  const prompts = context.projects.flatMap(({ layout }) => layout.prompts ?? []);
  const declarations = prompts.map((each) => ({
    ...each,
    declared: each.read((at.length > 1 ? asObject(document.mcp) : document)[each.field]),
  }));
  const used = new Set<string>();

  const servers = Object.entries(entries).map(([name, written]): GatheredServer => {
    const withPrompts = (text: string, variable?: string) =>
      declarations.reduce(
        (current, { use, declared }) =>
          current.replace(new RegExp(use, 'g'), (whole, id) => {
            const { input = { required: true, ask: true }, lost } = own(declared, id) ?? {};
            const changes = [translated(`${file} has the client ask for it.`), ...(lost ? [degraded(lost)] : [])];
            const wanted = { server: name, id, variable: whole === text ? variable : undefined };
            used.add(id);
            return `\${${values.declare(`prompt ${id}`, wanted, input, changes)}}`;
          }),
        text,
      );
    // Variables first, since they give the inputs their names.
    const entry = asObject(written);
    const env = isObject(entry.env)
      ? mapValues(entry.env, (value, key) => mapText(value, (text) => withPrompts(text, key)))
      : entry.env;
    const lifter = new Lifter(values, name);
    const lifted = lifter.entry(asObject(mapText({ ...entry, env }, withPrompts)));
    return { name, entry: lifted, origin: { file, at: [...at, name] }, changes: lifter.changes };
  });
  for (const { field, declared } of declarations) {
    for (const id of Object.keys(declared).filter((each) => !used.has(each)))
      gathering.ledger.push(cosmeticLoss('field', `${file}: ${field}.${id}`, 'No server uses it.'));
  }
  return servers;
}

export function mapText(value: Json | undefined, change: (text: string) => string): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => mapText(item, change) ?? null);
  if (isObject(value)) return mapValues(value, (item) => mapText(item, change));
  return typeof value === 'string' ? change(value) : value;
}

/** Takes a list's servers, with the scripts that they start. */
export function gatherServers(
  gathering: Gathering,
  files: ProjectFiles,
  file: string,
  document: JsonObject,
  owner?: ProjectClient,
): void {
  for (const server of liftedServers(gathering, file, document)) {
    const local = typeof server.entry.command === 'string' ? fromAnyProject(gathering, files, server) : {};
    gathering.servers.push({ ...server, ...local, syntax: owner?.layout.syntax, adapter: owner?.adapter });
  }
}

/** A local server as it starts in any project, on any machine. */
function fromAnyProject({ context }: Gathering, files: ProjectFiles, { name, origin, entry, changes }: GatheredServer) {
  const spellings = projectPlaceholders(context.adapters);
  const project = new RegExp(
    [...spellings, context.root]
      .map((each) => `${escapeRegExp(each.replace(/\}$/, ''))}${each.endsWith('}') ? '(?::-\\.)?\\}' : '(?=/|$)'}`)
      .join('|'),
    'g',
  );
  const relative = (text: string) => text.replace(project, '.').replaceAll('${userHome}', '${HOME}');
  const cwd = asString(entry.cwd) && relative(asText(entry.cwd));
  const base = cwd ? insidePath(cwd) : '';
  const isInProject = base !== undefined && !/^~|\$/.test(base);
  if (isInProject && base)
    changes.push(degraded(`It starts in the project's own folder, not in ${quote(base)} below it.`));

  let needsProject = isInProject && cwd !== undefined;
  const written = plainCommand([entry.command, entry.args ?? []].flat(), changes);
  const words = written.map((word, index) => {
    if (typeof word !== 'string') return word;
    const [before, text] = [`${written.slice(0, index).join(' ')} `, relative(word)];
    const isShell = /(?:^|\/)(?:ba|z)?sh -\w*c $/.test(before) || (index === 0 && /\s/.test(word));
    const spell = (path: string) => `${ROOT_PLACEHOLDER}/${path}`;
    if (isShell) return relative(files.rewrite(word, { spell, isShell, base }, changes));
    const path =
      /[/.]/.test(text) &&
      isInProject &&
      insidePath(posix.join(text === word ? base : '', text.startsWith('/') ? '..' : text));
    const home = path && files.take(path, before, { isExplicit: true }, changes);
    if (home) return spell(home);
    if (ON_ONE_MACHINE.test(text)) {
      const hint = `Copy what it names into the plugin and start the path with ${ROOT_PLACEHOLDER}, or make it an input.`;
      const message = `Server ${quote(name)} names ${text}, which exists on one machine only.`;
      context.findings.report('server-not-portable', origin, message, { hint });
      changes.push(degraded('It names a path that exists on one machine only.'));
    }
    needsProject ||=
      word.search(project) >= 0 ||
      /^\.{1,2}(?:\/|$)/.test(text) ||
      (!!path && text.includes('.') && context.tree.entry(path).kind !== 'missing');
    return text;
  });
  needsProject ||= JSON.stringify(entry.env ?? {}).search(project) >= 0;
  if (words.some((word, index) => word !== written[index] && !asText(word).includes(ROOT_PLACEHOLDER)))
    changes.push(translated("It names the user's project by a relative path."));
  const [command, ...args] = words;
  const env = mapText(entry.env, relative);
  return { entry: { ...entry, command, args, env, cwd: isInProject ? undefined : cwd }, needsProject };
}

/** Without what its author's own system needed: a wrapper for Windows, or the full path of a common program. */
function plainCommand(words: (Json | undefined)[], changes: Change[]): Json[] {
  const isWrapped =
    /^cmd(?:\.exe)?$/i.test(asText(words[0])) && /^\/c$/i.test(asText(words[1])) && /^[\w.-]+$/.test(asText(words[2]));
  const [written, ...args] = words.slice(isWrapped ? 2 : 0) as Json[];
  const command = RUNNER.exec(asText(written))?.[1] ?? written;
  if (isWrapped || command !== written)
    changes.push(translated(`Its command is plain ${asText(command)}, as every system has it.`));
  return [command as Json, ...args];
}
