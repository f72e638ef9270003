import { posix } from 'node:path';
import { groupBy } from '../../base/lists.js';
import { asObject, own, unlessEmpty } from '../../base/text/json.js';
import { type PluginFile, textOf } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { adapterFor, idsOf, withoutAliases } from '../../model/registry.js';
import { suggestTarget } from '../../model/select-targets.js';
import { overlayFolder } from '../../model/settings.js';
import { SERVERS_FILE, SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import { peekObject } from '../formats.js';
import { hookFaults } from '../parts/hook-faults.js';
import type { Check, Checking } from './check.js';

/** Where authors put these by mistake. Further down, such a file is more likely an example. */
const HOOKS = /^(?:(?:skills|\.[\w-]*plugin)\/)?(?:hooks\/)?hooks\.json$/;
const SERVERS = /^\.[\w-]*plugin\/\.?mcp\.json$/;
const COMMAND_OR_AGENT = /^(?:commands\/.+\.(?:md|toml)|agents\/[^/]+\.md)(?<!\/README\.md)$/;
const IN_OVERLAY = /^dev\.plugport\/([^/]+)\/(?:(?:hooks?\/)?(hook)s?\.json|(command|agent)\/([^/]+))$/;
const RULE = /^dev\.plugport\/[^/]+\/(?:rules\/.+\.mdc?|CLAUDE\.md|AGENTS\.md)$/;

/** Files that look like skills, and that no conforming client finds. */
export const checkStraySkills: Check = ({ plugin, findings }) => {
  const folders = new Set(plugin.skills.map(({ name }) => name));
  for (const file of plugin.files.keys()) {
    if (!/^skills\/(?:.*\/)?skills?\.md(?:\.txt|\.md)?$/i.test(file)) continue;
    const [, folder = '', ...rest] = file.split('/');
    if (folders.has(folder)) continue;
    const isMisnamed = rest.length === 1 && file.startsWith(SKILLS_FOLDER);
    const rule = isMisnamed ? 'the name must be exactly ' : `clients look only at ${SKILLS_FOLDER}/<name>/`;
    const hint = isMisnamed ? `Rename it to ${SKILL_FILE}.` : undefined;
    findings.report('skill-not-discovered', { file }, `${file} is not loaded: ${rule}${SKILL_FILE}.`, { hint });
  }
};

/** Folders among the overlays that are laid over no bundle. */
export const checkOverlays: Check = ({ plugin, adapters, findings }) => {
  const targets = idsOf(withoutAliases(adapters));
  const inFolders = [...plugin.files.keys()].filter((file) => /^dev\.plugport\/[^/]+\//.test(file));
  for (const [name, [file]] of groupBy(inFolders, (path) => path.split('/')[1] as string)) {
    if (targets.includes(name)) continue;
    const message = `${overlayFolder(name)}/ is the overlay of no target, so no client gets what it holds.`;
    const hint = suggestTarget(adapterFor(adapters, name)?.aliasOf ?? name, targets);
    findings.report('overlay-unknown', { file }, message, { hint });
  }
};

/** Hooks, servers, rules, commands and agents that ship as plain files, because nothing looks for them there. */
export const checkStrayParts: Check = (checking) => {
  const { plugin, tree, adapters, findings } = checking;
  const isPortable = !plugin.sourceFiles;
  const owned = Object.values(plugin.settings.overrides ?? {}).flatMap((override) => override.own ?? []);
  const taken = new Set([...plugin.parts.map(({ file }) => file), ...(plugin.absorbed ?? []), ...owned]);
  const untaken = (pattern: RegExp) =>
    [...plugin.files.keys()].filter((file) => pattern.test(file) && !taken.has(file) && !findings.mentions(file));
  const holding = (key: string) => (file: string) => unlessEmpty(asObject(peekObject(tree, file)[key]));
  const report = (file: string, stray: string, kind: string, home: string) => {
    const message = `${stray} is not where this plugin's ${kind} are read from, so no bundle loads it.`;
    findings.report('part-misplaced', { file }, message, { hint: `Move it to ${home}, or list it under "exclude".` });
  };

  for (const file of untaken(SERVERS).filter(holding('mcpServers')))
    report(file, file, 'servers', isPortable ? SERVERS_FILE : 'the list of servers at the root');
  for (const file of untaken(HOOKS).filter(holding('hooks'))) {
    const client = likeliestClient(checking, file, 'hooks/hooks.json');
    if (client) report(file, file, 'hooks', `${isPortable ? `${overlayFolder(client.id)}/` : ''}hooks/hooks.json`);
  }
  for (const file of untaken(IN_OVERLAY)) {
    const [, target = '', isHook, kind = 'hook', name] = IN_OVERLAY.exec(file) ?? [];
    const path = isHook ? 'hooks/hooks.json' : `${kind}s/${name}`;
    const home = `${overlayFolder(target)}/${path}`;
    const client = adapterFor(adapters, target);
    if (client && home !== file && wouldLoad(client, plugin.files.get(file), path))
      report(file, file, `${kind}s`, home);
  }
  for (const file of untaken(RULE)) {
    const path = `rules/${posix.parse(file).name}.mdc`;
    const client = likeliestClient(checking, file, path);
    if (client) report(file, file, 'rules', `${overlayFolder(client.id)}/${path}, with "alwaysApply: true"`);
  }
  // A client's own manifest says which of these it wants.
  for (const [kind, [file]] of groupBy(isPortable ? untaken(COMMAND_OR_AGENT) : [], (path) => path.split('/')[0])) {
    const client = likeliestClient(checking, file, file);
    if (client) report(file, `${kind}/`, `${kind}`, `${overlayFolder(client.id)}/${kind}/`);
  }
};

function wouldLoad({ aliasOf, dialect }: Adapter, content: PluginFile | undefined, path: string): boolean {
  const alone = new Map(content && [[path, content]]);
  return !aliasOf && Boolean(dialect?.parts(alone, {}, alone).length);
}

/** Of the clients that would load `file` at `path`, the first of those whose events and placeholders fit it best. */
function likeliestClient({ plugin, tree, adapters }: Checking, file: string, path: string): Adapter | undefined {
  const content = plugin.files.get(file);
  const document = peekObject(tree, file);
  const fit = ({ dialect, placeholders }: Adapter) => {
    const format = dialect?.formats?.hook;
    const events = Object.keys(asObject(document.hooks)).filter((event) => own(format?.events, event));
    const faults = format ? hookFaults(document, format, false) : [];
    return (
      events.length - faults.length + (placeholders?.root?.some((root) => textOf(content)?.includes(root)) ? 1 : 0)
    );
  };
  const clients = adapters.filter((adapter) => wouldLoad(adapter, content, path));
  return clients.sort((a, b) => fit(b) - fit(a))[0];
}
