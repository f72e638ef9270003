import { basename, join } from 'node:path';
import { runChecks } from '../check/index.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { PlugportError } from '../diagnostics/error.js';
import { Findings } from '../diagnostics/findings.js';
import type { Adapter } from '../model/adapter.js';
import type { Plugin } from '../model/plugin.js';
import { MANIFEST_FILE } from '../model/standard.js';
import { hasPortableManifest, legacyManifests, peekJson } from '../read/formats.js';
import { readPortable } from '../read/portable.js';
import { displayPath } from '../text/display-path.js';
import { asObject, asString } from '../text/json.js';
import { didYouMean, quote } from '../text/words.js';
import { DiskTree, pathWithin } from '../tree/disk.js';
import type { SourceCatalog } from './catalog.js';
import { discover, type PluginRoot } from './discover.js';
import { openSource, type SourceOptions } from './open.js';
import { outerIgnoreFiles } from './outer-ignores.js';

export interface LoadedPlugin {
  name: string;
  /** Its folder, from the working folder. */
  path: string;
  /** Its real, absolute folder. */
  root: string;
  /** Set when the source is in clients' own formats alone, and `plugin` is its conversion: those clients' ids. */
  legacy?: readonly string[];
  /** Missing when the plugin is rejected. */
  plugin?: Plugin;
  findings: Findings;
}

export interface LoadedSource {
  /** The source's real, absolute folder. */
  root: string;
  plugins: LoadedPlugin[];
  catalog: SourceCatalog;
  /** What concerns the source rather than one plugin. */
  diagnostics: Diagnostic[];
}

export interface LoadOptions extends SourceOptions {
  /** The real, absolute folder that this run writes to, which never ships. */
  outputFolder?: string;
  /** Reject a plugin in a client's own format rather than convert it. */
  portableOnly?: boolean;
}

/** Opens a source, reads and checks its plugins, and keeps their files readable while `use` runs. */
export async function withPlugins<T>(
  adapters: readonly Adapter[],
  options: LoadOptions,
  use: (source: LoadedSource) => T | Promise<T>,
): Promise<T> {
  const source = await openSource(options);
  try {
    const tree = new DiskTree(source.folder);
    const { roots, catalog } = discover(tree, adapters, options.all);
    const loaded = roots.map((root) => loadPlugin(adapters, tree, root, join(source.folder, root.folder), options));
    const plugins = options.plugin === undefined ? loaded : pick(loaded, options.plugin);
    assertDistinct(plugins, ({ name }) => name);
    const diagnostics = catalog.diagnostics.map(({ file = '', ...rest }) => ({
      ...rest,
      path: displayPath(join(source.folder, file)),
    }));
    return await use({ root: tree.root, plugins, catalog, diagnostics });
  } finally {
    source.close();
  }
}

function loadPlugin(
  adapters: readonly Adapter[],
  source: DiskTree,
  { folder }: PluginRoot,
  path: string,
  { outputFolder }: LoadOptions,
): LoadedPlugin {
  const tree = folder === '' ? source : new DiskTree(join(source.root, folder));
  const findings = new Findings(tree);
  const located = { path: displayPath(path), root: tree.root, findings };
  const nameIn = (file: string) => asString(asObject(peekJson(tree, file)).name) ?? basename(tree.root);

  const [legacy] = hasPortableManifest(tree) ? [] : legacyManifests(tree, adapters);
  if (legacy) {
    const message = `This is a ${legacy.adapter.label} plugin, not an Agent Plugins package; run \`plugport convert\`.`;
    findings.report('legacy-format', { file: legacy.file }, message);
    return { ...located, name: nameIn(legacy.file) };
  }
  const plugin = readPortable({ tree, findings }, adapters, {
    outerIgnores: outerIgnoreFiles(tree.root, source.root),
    outputFolder: outputFolder && pathWithin(tree.root, outputFolder),
  });
  if (plugin) runChecks({ plugin, tree, findings, adapters });
  return { ...located, name: plugin?.manifest.name ?? nameIn(MANIFEST_FILE), plugin };
}

function pick(plugins: readonly LoadedPlugin[], name: string): LoadedPlugin[] {
  const picked = plugins.filter((plugin) => plugin.name === name);
  if (picked.length > 0) return picked;
  const names = plugins.map((plugin) => plugin.name);
  throw new PlugportError('plugin-not-found', `The source holds no plugin named ${quote(name)}.`, {
    hint: didYouMean(name, names) ?? `It holds: ${names.join(', ')}.`,
  });
}

/** Refuses two plugins that would end up under one name. */
export function assertDistinct<T extends Pick<LoadedPlugin, 'path' | 'plugin'>>(
  plugins: readonly T[],
  nameOf: (plugin: T) => string,
  where = '',
): void {
  const paths = new Map<string, string>();
  for (const loaded of plugins.filter(({ plugin }) => plugin)) {
    const name = nameOf(loaded);
    const other = paths.get(name);
    if (other !== undefined) {
      throw new PlugportError('duplicate-plugin', `${other} and ${loaded.path} are both named ${quote(name)}${where}.`);
    }
    paths.set(name, loaded.path);
  }
}
