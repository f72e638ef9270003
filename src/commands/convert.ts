import { basename, dirname, join } from 'node:path';
import { groupBy, unique } from '../base/lists.js';
import { displayPath } from '../base/text/display-path.js';
import type { Json } from '../base/text/json.js';
import { didYouMean, quote, sentenceList } from '../base/text/words.js';
import type { PluginFile } from '../base/tree/file.js';
import { childPath } from '../base/tree/tree.js';
import { conversionLedger } from '../emit/inventory.js';
import { assertApart, fillNewFolder, realPathOf } from '../emit/output/output-folder.js';
import { type PluginReport, pluginReport, type Report, report, type TargetReport } from '../emit/report.js';
import type { FileChange } from '../in-place/changes.js';
import { skipsEntryOnly } from '../in-place/source.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { MANIFEST_FILE } from '../model/standard.js';
import { hasManifest, hasPortableManifest } from '../read/formats.js';
import { type Converted, type ConvertOptions, convertPlugin } from '../read/legacy/convert.js';
import {
  chooseImport,
  type ImportChoice,
  type ImportFormats,
  importFormats,
  importNames,
  loneFile,
} from '../read/legacy/importing/choose.js';
import { convertWithoutKeys, importSource } from '../read/legacy/importing/import.js';
import { readConverted } from '../read/legacy/load.js';
import { reportUntaken } from '../read/legacy/untaken.js';
import { formatNames, legacyClients } from '../read/legacy/views.js';
import {
  type LoadedPlugin,
  type LoadedSource,
  type LoadOptions,
  type Located,
  readSource,
  withSource,
} from '../read/load.js';
import { asItShips, writtenName } from '../read/load-plugin.js';
import { unconverted } from '../read/remote-entries.js';
import { scenarioFiles } from '../read/scenarios/files.js';
import type { OpenSource, SourceOptions } from '../source/open.js';

export interface ConvertCommandOptions extends SourceOptions {
  /** A new or empty folder for the portable package, or for one folder each of many. */
  out?: string;
  /** Add the portable files beside the legacy ones, rather than write `out`. */
  inPlace?: boolean;
  /** Go on in place although a client gets worse. */
  yes?: boolean;
  /** Asked in that case, unless `yes` is set. */
  confirm?(planned: ConvertReport): Promise<boolean>;
  /** Read only this format, whatever else the source holds. */
  from?: string;
  /** Write nothing. */
  dryRun?: boolean;
  /** Also fail on a warning, or on behaviour that is degraded or dropped. */
  strict?: boolean;
}

export interface ConvertedTarget extends TargetReport {
  /** The formats that were read. */
  from: string[];
  path?: string;
  /** In place: a `files` setting, when most of the folder is not the plugin. */
  proposedFiles?: string[];
}

export interface ConvertReport extends Report<PluginReport<ConvertedTarget>> {
  written: boolean;
  /** What a conversion in place wrote, or would. */
  changes?: FileChange[];
  /** The catalog entries that point elsewhere, and were not fetched. */
  remote: { name: string; source: Json | undefined }[];
}

export interface ConvertedPlugin extends LoadedPlugin {
  located: Located;
  converted?: Converted;
  /** It is no fault that the plugin is not converted. */
  skipped?: boolean;
  /** The format of a source that is no plugin. */
  importedFrom?: string;
}

export async function convert(adapters: readonly Adapter[], options: ConvertCommandOptions): Promise<ConvertReport> {
  const { out, dryRun } = options;
  if (options.inPlace) return (await import('./convert-in-place.js')).convertInPlace(adapters, options);
  if (out === undefined && !dryRun) {
    throw new PlugportError('usage', 'Say where the portable package goes.', {
      hint: 'Pass --out with a new folder, --in-place, or --dry-run to see the ledger.',
    });
  }
  const file = loneFile(options.source);
  return withSource(file ? { ...options, source: dirname(file) } : options, async (opened) => {
    const loading = { ...options, outputFolder: out && realPathOf(out) };
    const formats = await importFormats(adapters);
    const choice = chooseImport(adapters, formats, opened, { ...options, file: file && basename(file) });
    const source = choice
      ? await importedSource(adapters, formats, choice, opened, { ...loading, isOneFile: file !== undefined })
      : await convertSource(adapters, opened, loading, 'package', formats);
    const isAlone =
      source.plugins.length === 1 && (source.plugins[0]?.root === source.root || options.plugin !== undefined);
    const folderOf = ({ name }: LoadedPlugin) => (isAlone ? '' : name);
    const files = new Map<string, PluginFile>();
    for (const loaded of source.plugins.filter(({ plugin }) => plugin)) {
      // Scenarios do not ship, but the result is its author's new source.
      for (const [path, file] of [...(loaded.converted?.files ?? []), ...scenarioFiles(loaded)])
        files.set(childPath(folderOf(loaded), path), file);
    }

    const written = out !== undefined && !dryRun && files.size > 0;
    if (written) {
      assertApart(out, source);
      await fillNewFolder(out, files);
    }
    if (options.plugin === undefined) source.diagnostics.push(...unconverted(source.catalog));
    const describe = (loaded: LoadedPlugin) => ({ path: out && displayPath(join(out, folderOf(loaded))) });
    return { ...convertReport(source, describe, options), written };
  });
}

export async function convertSource(
  adapters: readonly Adapter[],
  opened: OpenSource,
  options: LoadOptions & Pick<ConvertCommandOptions, 'from'>,
  purpose: ConvertOptions['purpose'],
  imports?: ImportFormats,
): Promise<LoadedSource<ConvertedPlugin>> {
  const { from } = options;
  const clients = await legacyClients(adapters);
  const formats = formatNames(clients);
  if (from !== undefined && !formats.includes(from)) {
    const all = [...formats, ...(imports ? importNames(imports) : [])];
    const hint = `${didYouMean(from, all) ?? ''} The formats are: ${all.join(', ')}.`.trim();
    throw new PlugportError('usage', `There is no format named ${quote(from)}.`, { hint });
  }

  return readSource(adapters, opened, options, (found): ConvertedPlugin => {
    const located = asItShips(found, adapters);
    const { path, root, findings, entries } = located;
    const name = writtenName(located, adapters);
    if (purpose === 'in-place' && skipsEntryOnly(located, adapters))
      return { name, path, root, findings, located, skipped: true };
    const how = { purpose, folderName: name, entries, from };
    // Its lists of servers were written for one user, and may hold that user's keys.
    const converted =
      imports && entries.length === 0 && !hasManifest(located.tree, adapters)
        ? convertWithoutKeys({ ...located, adapters, clients, projects: imports.projects }, how)
        : convertPlugin(located, adapters, clients, how);
    const isEmpty =
      converted?.views.length === 0 &&
      !hasPortableManifest(located.tree, adapters) &&
      !converted.ledger.some(({ kind }) => kind === 'skill' || kind === 'server');
    if (isEmpty) {
      const hint =
        "Name the folder that holds a client's manifest, a catalog or skills. For a project, pass --from project.";
      findings.report('manifest-missing', { file: MANIFEST_FILE }, 'This folder holds no plugin to convert.', { hint });
    }
    const plugin = converted && !isEmpty ? readConverted(located, adapters, converted) : undefined;
    if (converted && plugin) converted.ledger = conversionLedger(converted, plugin, adapters);
    if (converted && plugin) reportUntaken(located, clients, converted, plugin);
    return { name: plugin?.manifest.name ?? name, path, root, findings, plugin, located, converted };
  });
}

/** A source that is no plugin, as one. */
async function importedSource(
  adapters: readonly Adapter[],
  { projects }: ImportFormats,
  choice: ImportChoice,
  opened: OpenSource,
  options: LoadOptions & { isOneFile: boolean },
): Promise<LoadedSource<ConvertedPlugin>> {
  const clients = await legacyClients(adapters);
  const isPacked = opened.origin.kind === 'archive' || opened.origin.kind === 'url';
  return readSource(adapters, opened, { ...options, rootOnly: true }, (found): ConvertedPlugin => {
    // A file that the user names is read although git ignores it, as it does many a list of servers.
    const located = options.isOneFile ? withFileShipping(found, adapters, choice.files) : asItShips(found, adapters);
    const { path, root, findings } = located;
    const how = { ...located, folderName: basename(root), isPacked, isOneFile: options.isOneFile };
    const { converted, plugin } = importSource({ ...located, adapters, clients, projects }, choice, how) ?? {};
    if (converted && plugin) converted.ledger = conversionLedger(converted, plugin, adapters);
    const name = plugin?.manifest.name ?? basename(root);
    return { name, path, root, findings, plugin, located, converted, importedFrom: choice.name };
  });
}

function withFileShipping(found: Located, adapters: readonly Adapter[], named: readonly string[]): Located {
  const { tree } = asItShips(found, adapters);
  const entry = (path: string) => (named.includes(path) ? found.tree : tree).entry(path);
  return { ...found, tree: { entry, list: (folder) => tree.list(folder) } };
}

export function convertReport(
  source: LoadedSource<ConvertedPlugin>,
  describe: (loaded: LoadedPlugin) => Partial<ConvertedTarget>,
  options: Pick<ConvertCommandOptions, 'strict' | 'plugin'>,
): Omit<ConvertReport, 'written'> {
  const plugins = source.plugins.map((loaded) => {
    const { plugin, converted } = loaded;
    if (!plugin || !converted) return { ...pluginReport<ConvertedTarget>(loaded, {}), rejected: !loaded.skipped };
    const views = converted.views.filter(({ borrowedFrom }) => !borrowedFrom);
    const from = loaded.importedFrom ? [loaded.importedFrom] : unique(views.map(({ adapter }) => adapter.id));
    const mode =
      from.length === 0 && converted.ledger.every(({ outcome }) => outcome === 'kept') ? 'native' : 'translated';
    return pluginReport<ConvertedTarget>(loaded, {
      portable: { mode, layout: 'portable', from, ...describe(loaded), ledger: converted.ledger },
    });
  });
  const isWholeCatalog = source.catalog.followed && !options.plugin;
  const elsewhere = source.catalog.entries.filter(({ folder }) => isWholeCatalog && folder === undefined);
  const remote = [...new Map(elsewhere.map(({ name, fields }) => [name, { name, source: fields.source }])).values()];
  const notes = [...source.diagnostics, ...perClientCopies(source)];
  return { ...report('convert', plugins, notes, options.strict), remote };
}

/** Catalog entries that give a converted plugin's name to other folders. */
function perClientCopies({ plugins, catalog }: LoadedSource<ConvertedPlugin>): Diagnostic[] {
  const byName = groupBy(catalog.entries, ({ name }) => name);
  return plugins.flatMap(({ name, located }) => {
    const others = (byName.get(name) ?? []).filter(({ folder }) => folder !== undefined && folder !== located.folder);
    if (others.length === 0) return [];
    const places = sentenceList(others.map(({ folder, adapter }) => `${folder || 'the root'} for ${adapter.label}`));
    return [
      diagnostic(
        'plugin-per-client',
        `The source holds ${quote(name)} once more in ${places}; only ${located.folder || 'the root'} is converted.`,
      ),
    ];
  });
}
