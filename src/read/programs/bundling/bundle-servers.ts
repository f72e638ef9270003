import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { unique, uniqueBy } from '../../../base/lists.js';
import { asObject, asStrings, type JsonObject, mapValues, own } from '../../../base/text/json.js';
import { compareText, didYouMean, quote, sample } from '../../../base/text/words.js';
import { DiskFile, pathWithin } from '../../../base/tree/disk.js';
import { type Files, jsonFile, type PluginFile, pathAndParents, textFile } from '../../../base/tree/file.js';
import { memoryTree } from '../../../base/tree/tree.js';
import type { Adapter } from '../../../model/contract/adapter.js';
import { type Diagnostic, diagnostic, fails, within } from '../../../model/diagnostics/diagnostic.js';
import { Findings } from '../../../model/diagnostics/findings.js';
import type { Plugin } from '../../../model/plugin.js';
import { NAMESPACE, overlayFolder } from '../../../model/settings.js';
import { MANIFEST_FILE, ROOT_PLACEHOLDER, SERVERS_FILE } from '../../../model/standard.js';
import { peekObject } from '../../formats.js';
import type { Located } from '../../load.js';
import { readPortable } from '../../portable.js';
import { ShippingTree } from '../../shipping/shipping-tree.js';
import { SETTINGS_PLACE } from '../../standard/settings.js';
import { invocationOf } from '../invocation.js';
import { enablesTypeScript, type NodeStart, nodeStart } from '../node-start.js';
import { type CompileFinding, compile } from './compile.js';
import { isFile, Workspace } from './workspace.js';

export interface Bundling {
  /** Missing when a server cannot be bundled. */
  plugin?: Plugin;
  /** The author's own files that it is made from, whether or not they ship. */
  sources: PluginFile[];
  diagnostics: Diagnostic[];
}

/** How a server's entry changes, by the server's name. */
type Restarts = Map<string, (entry: JsonObject) => JsonObject>;

/** The plugin as a package that needs no bundling: it holds each server's one file, and starts that. */
export async function bundleServers(located: Located, adapters: readonly Adapter[], plugin: Plugin): Promise<Bundling> {
  const findings = new Findings(located.tree);
  const workspace = new Workspace(located);
  const [made, sources, restarts]: [Map<string, PluginFile>, string[], Restarts] = [new Map(), [], new Map()];

  for (const [index, name] of (plugin.settings.bundle ?? []).entries()) {
    const place = within(SETTINGS_PLACE, 'bundle', index);
    const tell = ({ code, clause, hint, at }: CompileFinding) => {
      const message = `Server ${quote(name)} ${clause}.`;
      if (at) findings.include([diagnostic(code, message, { hint, ...at })]);
      else findings.report(code, place, message, { hint });
    };
    const found = findEntry(plugin, located.root, name);
    if ('clause' in found) {
      tell(found);
      continue;
    }
    const compiled = await compile(workspace, found.file);
    const remarks = [
      ...compiled.findings,
      ...otherDefinitions(plugin, adapters, name),
      ...heldBack(located, found.path, compiled.sources),
    ];
    for (const remark of uniqueBy(remarks.sort(inOrder), ({ clause }) => clause)) tell(remark);
    if (!compiled.output) continue;

    // Beside the script, so that what that names from its own folder is still there.
    const { code, ending, licences } = compiled.output;
    const stem = `${found.path.replace(/\.[^./]+$/, '')}.plugport`;
    made.set(`${stem}.${ending}`, textFile(code));
    if (licences) made.set(`${stem}.licenses.txt`, textFile(licences));
    sources.push(...compiled.sources);
    restarts.set(name, (entry) => startingFile(entry, found.start, `${stem}.${ending}`));
  }
  for (const path of made.keys())
    if (plugin.files.has(path))
      findings.report('bundle-failed', { file: path }, `${path} has the name of a file that bundling writes.`, {
        hint: 'Rename or delete it.',
      });

  const diagnostics = findings.list();
  const settings = [MANIFEST_FILE, SERVERS_FILE].flatMap((path) => plugin.files.get(path) ?? []);
  return {
    plugin: fails(diagnostics) ? undefined : withBundled(plugin, adapters, made, restarts),
    sources: [...settings, ...unique(sources).map((path) => new DiskFile(path))],
    diagnostics,
  };
}

// esbuild reads files side by side, in no fixed order.
const inOrder = (a: CompileFinding, b: CompileFinding) =>
  compareText(JSON.stringify([a.clause, a.at]), JSON.stringify([b.clause, b.at]));

function findEntry(
  { servers, files }: Plugin,
  root: string,
  name: string,
): { start: NodeStart; path: string; file: string } | CompileFinding {
  const failed = (clause: string, hint?: string) => ({ code: 'bundle-failed', clause, hint }) as const;
  const server = servers.find((each) => each.name === name);
  if (!server) {
    const names = servers.map((each) => each.name);
    return failed('is under "bundle", and the plugin has no such server', didYouMean(name, names));
  }
  const invocation = server.transport === 'stdio' ? invocationOf(server, files) : undefined;
  // A script that does not ship is not read for its #! line.
  const isScript = /\/[^/]*\.[cm]?[jt]s$/.test(invocation?.words[0] ?? '');
  const start =
    invocation &&
    (nodeStart(invocation) ?? (isScript && nodeStart({ ...invocation, words: ['node', ...invocation.words] })));
  if (!start) {
    const hint = `Start it as "command": "node", "args": ["${ROOT_PLACEHOLDER}/src/index.ts"], or take it out of "bundle".`;
    return failed('cannot be bundled: it does not run a script of the plugin in Node', hint);
  }
  const file = join(root, start.entry);
  if (!isFile(file))
    return failed(`cannot be bundled: ${start.entry} is no file`, 'Build it, or name its TypeScript source instead.');
  const real = realpathSync.native(file);
  return { start, path: pathWithin(root, real) ?? start.entry, file: real };
}

/** Files that the author keeps from shipping, other than those around the script. */
function heldBack({ root, tree }: Located, script: string, sources: readonly string[]): CompileFinding[] {
  const top = script.includes('/') ? `${script.split('/', 1)[0]}/` : script;
  const paths = sources
    .flatMap((file) => pathWithin(root, file) ?? [])
    .filter((path) => !path.startsWith(top) && /^(?:excluded|ignored)$/.test(tree.entry(path).leftOut ?? ''));
  const clause = `takes in ${sample(paths.sort())}, which would not ship otherwise`;
  return paths.length > 0 ? [{ code: 'bundle-takes-unshipped', clause }] : [];
}

/** A definition for one target is that client's own text, which is not rewritten. */
function otherDefinitions({ files, settings }: Plugin, adapters: readonly Adapter[], name: string): CompileFinding[] {
  const tree = memoryTree(files);
  const isRedefined = (id: string) =>
    own(settings.overrides?.[id]?.servers, name)?.entry ??
    own(asObject(peekObject(tree, `${overlayFolder(id)}/${SERVERS_FILE}`).mcpServers), name);
  return adapters
    .filter(({ id }) => isRedefined(id))
    .map(({ label }) => ({
      code: 'bundle-incomplete',
      clause: `has a definition of its own for ${label}, which does not start the bundled file`,
      hint: 'Remove that definition, and put what differs under "fields" in its override.',
    }));
}

function startingFile(entry: JsonObject, { flags, argumentCount }: NodeStart, path: string): JsonObject {
  const args = asStrings(entry.args);
  const kept = flags.filter((flag) => !enablesTypeScript(flag)).flatMap(({ words }) => words);
  const script = `${ROOT_PLACEHOLDER}/${path}`;
  return { ...entry, command: 'node', args: [...kept, script, ...args.slice(args.length - argumentCount)] };
}

function withBundled(plugin: Plugin, adapters: readonly Adapter[], made: Files, restarts: Restarts): Plugin {
  const files = new Map([...plugin.files, ...made]);
  const restarted = (servers: unknown) =>
    mapValues(asObject(servers), (entry, name) => restarts.get(name)?.(asObject(entry)) ?? entry);
  const list = peekObject(memoryTree(files), SERVERS_FILE);
  if (plugin.servers.some(({ name, origin }) => restarts.has(name) && origin.file === SERVERS_FILE))
    files.set(SERVERS_FILE, jsonFile({ ...list, mcpServers: restarted(list.mcpServers) }));

  const writeSettings = (more: JsonObject) => {
    const manifest = peekObject(memoryTree(files), MANIFEST_FILE);
    const extensions = asObject(manifest.extensions);
    const settings = { ...asObject(extensions[NAMESPACE]), ...more };
    files.set(MANIFEST_FILE, jsonFile({ ...manifest, extensions: { ...extensions, [NAMESPACE]: settings } }));
  };
  const { servers: ownServers } = plugin.settings;
  writeSettings({ bundle: undefined, servers: ownServers && restarted(ownServers) });
  // A release is read by the same rules as its source, and those may hold back the script's folder.
  const reread = new ShippingTree(memoryTree(files), adapters);
  if ([...made.keys()].some((path) => reread.entry(path).leftOut)) writeSettings({ files: ['*'], exclude: undefined });

  const tree = memoryTree(files);
  const { manifest, servers, settings } = readPortable({ tree, findings: new Findings(tree) }, adapters) as Plugin;
  const shipping = new Set([...made.keys()].flatMap((path) => [...pathAndParents(path)]));
  return {
    ...plugin,
    manifest,
    servers,
    files,
    settings: {
      ...plugin.settings,
      bundle: undefined,
      servers: settings.servers,
      files: settings.files,
      exclude: settings.exclude,
    },
    leftOut: new Map([...plugin.leftOut].filter(([path]) => !shipping.has(path))),
  };
}
