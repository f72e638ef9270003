import { asObject, isObject, type JsonObject, unlessEmpty } from '../../../base/text/json.js';
import { parseJsonAsTyped } from '../../../base/text/parse-json.js';
import { quote } from '../../../base/text/words.js';
import { type Files, parentOf, pathAndParents } from '../../../base/tree/file.js';
import { childPath, exists, type FileTree } from '../../../base/tree/tree.js';
import type { ProjectConfig } from '../../../model/contract/project-layout.js';
import { cosmeticLoss, dropped, translated } from '../../../model/ledger.js';
import { LEFT_OUT } from '../../../model/plugin.js';
import { readJsonDocument } from '../../document.js';
import { selectFiles } from '../../shipping/shipping.js';
import { reportUnshipped } from '../../shipping/unshipped.js';
import type { Gathering, ProjectClient } from './gathering.js';
import { gatherDocuments } from './project-documents.js';
import { ProjectFiles } from './project-files.js';
import { gatherHooks } from './project-hooks.js';
import { gatherSkills } from './project-skills.js';
import { gatherServers, serversIn, WRAPPERS } from './server-list.js';

const isWithin = (path: string, top: string) => path === top || path.startsWith(`${top}/`);

/** Takes what a project holds for agents, and of the rest only the scripts that those parts start. */
export function gatherProject(gathering: Gathering): void {
  const { tree, projects, adapters, findings } = gathering.context;
  const homes = projects.flatMap(({ layout }) => [
    ...(layout.skills ?? []),
    ...[...(layout.documents ?? []), ...(layout.configs ?? [])].map(({ path }) => path),
  ]);
  const places = [...homes, ...projects.flatMap(({ layout }) => layout.folders)];
  const isLookedAt = (path: string) => places.some((place) => isWithin(path, place) || isWithin(place, path));
  // A project may be far larger than a plugin may, so the rest of it is never walked.
  const narrowed: FileTree = {
    entry: (path) => tree.entry(path),
    list: (folder) => tree.list(folder).filter((name) => isLookedAt(childPath(folder, name))),
  };
  const selection = selectFiles(narrowed);
  for (const [path, reason] of selection.leftOut) {
    gathering.leftOut.set(path, reason);
    const isPart = homes.some((home) => (isWithin(home, path) && exists(tree, home)) || home === parentOf(path));
    if (reason !== 'ignored' || !isPart) continue;
    const hint = 'If it is meant for others too, take it out of .gitignore.';
    findings.report('file-withheld', { file: path }, `${path} is not read: ${LEFT_OUT[reason]}.`, { hint });
  }

  const source = selection.files;
  const files = new ProjectFiles(gathering);
  const read = new Set([
    ...gatherSkills(gathering, files, source),
    ...gatherDocuments(gathering, files, source),
    ...projects.flatMap((client) => gatherConfigs(gathering, files, source, client)),
  ]);
  reportUnshipped(gathering.context, adapters, selection, gathering.ledger);
  for (const path of source.keys()) {
    if (!gathering.files.has(path) && ![...pathAndParents(path)].some((each) => read.has(each)))
      gathering.ledger.push(cosmeticLoss('file', path, 'It is no part that a plugin can hold, and no part names it.'));
  }
  reportOtherClients(gathering, isLookedAt);
  accountForRest(gathering, isLookedAt);
}

function gatherConfigs(gathering: Gathering, files: ProjectFiles, source: Files, client: ProjectClient): string[] {
  const configs = (client.layout.configs ?? []).flatMap((config) =>
    [...source.keys()]
      .filter((path) => path === config.path || (parentOf(path) === config.path && path.endsWith('.json')))
      .map((path) => ({ path, config })),
  );
  const documents = configs.flatMap(({ path, config }) => {
    const document = readJsonDocument(gathering.context, path, 'Nothing in it is converted.', parseJsonAsTyped);
    if (!isObject(document)) gathering.record('file', path, [dropped('It holds no JSON object that can be read.')]);
    return isObject(document) ? [{ path, config, document, off: config.switchedOff?.(document) }] : [];
  });

  const hooks = new Map<string, JsonObject>();
  const firstServer = gathering.servers.length;
  for (const { path, config, document, off } of documents) {
    const taken = ['$schema', 'version'];
    if (config.holds.includes('hooks') && isObject(document.hooks) && off?.hooks !== true) {
      hooks.set(path, document.hooks);
      taken.push('hooks');
    }
    if (config.holds.includes('servers')) {
      gatherServers(gathering, files, path, document, client);
      taken.push(...serverKeys(gathering, document));
    }
    gathering.record('file', path, [translated(`It is read as ${client.adapter.label}'s settings for the project.`)]);
    accountForSettings(gathering, path, document, taken, config);
  }
  const offServers = documents.flatMap(({ off }) => off?.servers ?? []);
  for (const server of gathering.servers.slice(firstServer)) server.disabled = offServers.includes(server.name);
  gatherHooks(
    gathering,
    files,
    client,
    hooks,
    documents.flatMap(({ off }) => (off?.hooks === true ? [] : (off?.hooks ?? []))),
  );
  return configs.map(({ path }) => path);
}

/** The keys of a document that its servers account for. */
export function serverKeys({ context }: Gathering, document: JsonObject): string[] {
  const { at, entries } = serversIn(document);
  const prompts = context.projects.flatMap(({ layout }) => layout.prompts?.field ?? []);
  return ['$schema', ...prompts, ...(at.length > 0 ? at.slice(0, 1) : Object.keys(entries))];
}

/** Names each other setting, and never its value. */
export function accountForSettings(
  gathering: Gathering,
  file: string,
  document: JsonObject,
  taken: readonly string[],
  config?: ProjectConfig,
): void {
  for (const [key, value] of Object.entries(document)) {
    if (taken.includes(key) || (typeof value === 'object' && !unlessEmpty(value ?? {}))) continue;
    gathering.record('field', `${file}: ${key}`, [dropped('A plugin cannot carry it.')]);
    if (WRAPPERS.includes(key)) {
      const message = `${file} has a second list of servers, under ${quote(key)}, which is not converted.`;
      gathering.context.findings.report('manifests-disagree', { file, at: [key], onKey: true }, message, {
        hint: 'Join the two lists.',
      });
    }
    // What only allows more is safe to lose.
    const onlyAllows = Object.entries(asObject(value)).every(
      ([name, item]) => /^allow(?:ed)?$/.test(name) || JSON.stringify(item) === '[]',
    );
    if (!config?.restrictions?.test(key) || (isObject(value) && onlyAllows)) continue;
    const message = `${quote(key)} in ${file} limits what the agent may do, and a plugin cannot.`;
    gathering.context.findings.report('restriction-not-converted', { file, at: [key], onKey: true }, message);
  }
}

function reportOtherClients(gathering: Gathering, isLookedAt: (path: string) => boolean): void {
  const { tree, clients, findings } = gathering.context;
  for (const { adapter, format } of clients) {
    for (const file of (format.projectParts ?? []).filter((path) => !isLookedAt(path) && exists(tree, path))) {
      const reason = `plugport does not read ${adapter.label}'s project folder.`;
      const hint = `Copy what belongs in the plugin to dev.plugport/${adapter.id}/.`;
      findings.report('project-part', { file }, `${file} is not converted: ${reason}`, { hint });
      gathering.record('file', file, [dropped(reason)]);
    }
  }
}

/** One entry for each other file or folder at the root. */
export function accountForRest(gathering: Gathering, isLookedAt: (path: string) => boolean): void {
  const { tree, projects } = gathering.context;
  const descriptions = projects.flatMap(({ layout }) => layout.descriptions ?? []);
  const shipped = new Set([...gathering.files.keys()].map((path) => path.split('/', 1)[0]));
  for (const name of tree.list('').filter((each) => !isLookedAt(each) && !gathering.files.has(each))) {
    const { leftOut } = tree.entry(name);
    // These depend on the state of the checkout, and a ledger must not.
    if (leftOut && leftOut !== 'personal' && leftOut !== 'env-file') continue;
    const ofProject = descriptions.includes(name)
      ? "It describes this one project. To make a rule of it, move it into a client's folder of rules."
      : `It belongs to the project${shipped.has(name) ? ', but for the scripts that a part starts' : ''}.`;
    gathering.ledger.push(cosmeticLoss('file', name, leftOut ? `It does not ship: ${LEFT_OUT[leftOut]}.` : ofProject));
  }
}
