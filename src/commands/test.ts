import { missingFrom } from '../base/lists.js';
import { thisMachine } from '../base/machine.js';
import { didYouMean, quote, sample, unusedName } from '../base/text/words.js';
import { DiskTree, pathWithin } from '../base/tree/disk.js';
import { type Files, filesUnder } from '../base/tree/file.js';
import { findEngine } from '../confine/engine.js';
import { type BundleOptions, emitBundles } from '../emit/bundles.js';
import { assembleMarketplace, bundlePath } from '../emit/marketplace/marketplace.js';
import { realPathOf } from '../emit/output/output-folder.js';
import {
  type PluginReport,
  pluginReport,
  type Report,
  report,
  type TargetReport,
  targetReport,
} from '../emit/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import { type Diagnostic, diagnostic, fails } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { Plugin } from '../model/plugin.js';
import { idsOf } from '../model/registry.js';
import { SCENARIO_FOLDER } from '../model/scenario.js';
import { type LoadedPlugin, type LoadedSource, withPlugins } from '../read/load.js';
import { readScenarios } from '../read/scenarios/read.js';
import { outerIgnoreFiles } from '../read/shipping/outer-ignores.js';
import { ShippingTree } from '../read/shipping/shipping-tree.js';
import { loadPolicy } from '../review/policy/load.js';
import type { SourceOptions } from '../source/open.js';
import { repositoryTop } from '../source/repository-top.js';
import type { ClientChoice } from '../trial/clients/choice.js';
import { selectClients, selectRequired } from '../trial/clients/select.js';
import { type ClientRun, type Matrix, readMatrix } from '../trial/matrix/file.js';
import { resultsOf } from '../trial/matrix/grid.js';
import { Laboratory, type TrialOptions } from '../trial/matrix/laboratory.js';
import { mergeMatrices } from '../trial/matrix/merge.js';
import { assertWritable, type ReportOptions, writeJunit, writeMatrix } from '../trial/matrix/reports/write.js';
import { unmetOnTheirOwn, unmetRequirements, withRequired } from '../trial/matrix/require.js';
import { runMatrix, type Subject } from '../trial/matrix/run/run.js';
import { refusalsOf, underGrant } from '../trial/matrix/run/under-grant.js';
import { namesOf, standingOf } from '../trial/matrix/score.js';

export interface GateOptions extends ReportOptions {
  /** Targets for which `untested` fails too. */
  require?: readonly string[];
}

export interface TestOptions extends SourceOptions, BundleOptions, TrialOptions, GateOptions {
  /** The names of the scenarios to play. The others are `untested`. */
  scenarios?: readonly string[];
  /** `plugport` leaves out the native route. */
  route?: 'both' | 'plugport';
  /** Also measure what the plugin adds to every conversation, which takes two more starts of each client. */
  context?: boolean;
  /** Start no client: only the servers, and the scenarios that are made of tool calls. */
  noClients?: boolean;
  /** For `confine`: the policy with the grant. Defaults to `PLUGPORT_POLICY`. */
  policy?: string;
}

export interface MergeOptions extends GateOptions {
  /** The `matrix.json` files. */
  files: readonly string[];
}

export type TestedTarget = Pick<ClientRun, 'mode' | 'harness' | 'routes' | 'context'> &
  Partial<TargetReport> & {
    /** `null` when the client was not run. */
    version: string | null;
  };

export interface TestReport extends Report<PluginReport<TestedTarget>> {
  /** What `matrix.json` holds. */
  matrix: Matrix;
  /** The files written, from the working folder. */
  files: string[];
  /** With `keep`: the scratch folder of each task. */
  kept?: { task: string; path: string }[];
}

/** Runs each plugin's servers on their own, then the plugin in each real client by both routes. */
export async function test(adapters: readonly Adapter[], options: TestOptions): Promise<TestReport> {
  const required = selectRequired(adapters, options.require);
  selectClients(adapters, options.targets ?? []);
  if (options.noClients && (required.length > 0 || options.targets || options.context))
    throw new PlugportError('usage', '--no-clients does not go with --target, --context, or a client in --require.');
  if (options.policy !== undefined && !options.confine)
    throw new PlugportError('usage', 'test takes only a grant from --policy, so it needs --confine.');
  assertWritable(options);
  const confining = options.confine
    ? { policy: loadPolicy(adapters, options.policy), engine: findEngine(thisMachine()) }
    : undefined;
  const lab = new Laboratory(adapters, options);

  return withPlugins(adapters, options, async (source) => {
    const subjects = source.plugins.map((loaded) => {
      const targets = options.noClients ? [] : (options.targets ?? loaded.plugin?.settings.targets ?? ['all']);
      const chosen = selectClients(adapters, targets);
      const subject = subjectOf(adapters, source, loaded, withRequired(chosen, required), options);
      return subject && confining ? underGrant(subject, confining, lab, options.launcher) : subject;
    });
    assertScenariosExist(options.scenarios ?? [], subjects, source);
    const tested = await Promise.all(subjects.map((subject) => subject && runMatrix(lab, subject)));
    const plugins = source.plugins.map((loaded, index) => {
      const offers = subjects[index]?.offers ?? [];
      const bundleOf = ({ target }: ClientRun) => offers.find(({ adapter }) => adapter.id === target)?.bundle;
      return pluginReport(loaded, testedTargets(tested[index]?.clients ?? [], bundleOf));
    });
    // A plugin that was rejected has no entry, so its errors count against the source, and with it every other plugin.
    const ofSource = [
      ...source.diagnostics,
      ...plugins.flatMap(({ rejected, diagnostics }) => (rejected ? diagnostics : [])),
    ];
    const errorsIn = (diagnostics: readonly Diagnostic[] = []) =>
      [...ofSource, ...diagnostics].filter(({ severity }) => severity === 'error').length || undefined;
    const entries = tested.flatMap((entry, index) =>
      entry ? [{ ...entry, errors: errorsIn(plugins[index]?.diagnostics) }] : [],
    );
    const diagnostics = [...source.diagnostics, ...lab.diagnostics, ...subjects.flatMap(refusalsOf)];
    const matrix: Matrix = { formatVersion: 1, plugins: entries };
    const result = await conclude(adapters, matrix, plugins, diagnostics, options, lab.transcripts.files);
    result.diagnostics.push(...shippedReport(adapters, source, options.junit));
    return options.keep ? { ...result, kept: lab.kept } : result;
  });
}

/** Joins the matrices of parallel jobs, and judges the whole as one run. */
export async function mergeTests(adapters: readonly Adapter[], options: MergeOptions): Promise<TestReport> {
  if (options.files.length === 0) throw new PlugportError('usage', '--merge needs the matrix.json files to join.');
  assertWritable(options);
  const matrix = mergeMatrices(
    options.files.map((path) => ({ path, matrix: readMatrix(path) })),
    idsOf(adapters),
  );
  const plugins = matrix.plugins.map(({ name, version, servers, clients }) => {
    const skills = clients.flatMap((client) => resultsOf(client, 'plugport')).filter(({ kind }) => kind === 'skill');
    return {
      name,
      version,
      path: '.',
      rejected: false,
      skills: namesOf(skills),
      servers: namesOf(servers),
      diagnostics: [],
      targets: testedTargets(clients),
    };
  });
  return conclude(adapters, matrix, plugins, [], options);
}

function subjectOf(
  adapters: readonly Adapter[],
  source: LoadedSource,
  loaded: LoadedPlugin,
  choices: readonly ClientChoice[],
  options: TestOptions,
): Subject | undefined {
  const { plugin, name, root, legacy } = loaded;
  if (!plugin) return undefined;
  assertNotShipped(options.out, root, plugin);
  const bundles = emitBundles(adapters, loaded, { ...options, targets: choices.map(({ adapter }) => adapter.id) });
  const offers = bundles.flatMap((built) => {
    const marketplace = () => {
      // Without the source's own entry, since a probe installs by the bundle's name.
      const bare = { adapter: built.adapter, bundle: built.bundle };
      const { files, catalogName } = assembleMarketplace(source, [{ ...loaded, bundles: [bare] }]);
      return { files, name: catalogName(built.adapter), path: bundlePath(built.adapter.id, name) };
    };
    return choices
      .filter(({ adapter }) => adapter === built.adapter)
      .map((choice) => ({ ...choice, bundle: built.bundle, marketplace }));
  });
  const hidden = [root, source.root, repositoryTop(root) ?? root];
  return {
    plugin,
    hidden,
    offers,
    scenarios: readScenarios(loaded, adapters),
    picked: options.scenarios,
    measuresContext: options.context,
    skipsNative: options.route === 'plugport',
    isLegacy: legacy !== undefined,
    prefix: source.plugins.length > 1 ? `${name}: ` : '',
  };
}

function assertScenariosExist(
  picked: readonly string[],
  subjects: readonly (Subject | undefined)[],
  { plugins }: LoadedSource,
): void {
  const names = subjects.flatMap((subject) => namesOf(subject?.scenarios ?? []));
  const [unknown] = missingFrom(names, picked);
  // It may be in a file that has an error, which then fails the run and says more.
  const isFaulty = ({ plugin, findings }: LoadedPlugin) =>
    !plugin || fails(findings.list().filter(({ file }) => file?.startsWith(SCENARIO_FOLDER)));
  if (unknown === undefined || plugins.some(isFaulty)) return;
  const begun = names.find((name) => name.includes(unknown));
  const listed = names.length > 0 ? `There are ${sample(names.map(quote), 8)}.` : `Write some in ${SCENARIO_FOLDER}/.`;
  throw new PlugportError('usage', `There is no scenario named ${quote(unknown)}.`, {
    hint: didYouMean(unknown, names) ?? (begun ? `Did you mean ${quote(begun)}?` : listed),
  });
}

/** A report that ships changes the digest that it is about. */
function shippedReport(adapters: readonly Adapter[], source: LoadedSource, file: string | undefined): Diagnostic[] {
  return source.plugins.flatMap(({ root }) => {
    const inside = file && pathWithin(root, realPathOf(file));
    if (!inside) return [];
    const tree = new ShippingTree(new DiskTree(root), adapters, { outerIgnores: outerIgnoreFiles(root, source.root) });
    const message = `${file} would ship with the plugin, and change its digest.`;
    return tree.entry(inside).leftOut ? [] : [diagnostic('report-ships', message, { path: file })];
  });
}

function assertNotShipped(out: string | undefined, root: string, { files }: Plugin): void {
  const inside = out === undefined ? undefined : pathWithin(root, realPathOf(out));
  if (inside === undefined || (inside !== '' && filesUnder(files, inside).size === 0)) return;
  const message = `The output folder ${out} ships with the plugin, so a report in it would change the digest that it is about.`;
  throw new PlugportError('output-refused', message, { path: out });
}

/** By target. Further runs of one target, in another version or system, get longer keys. */
function testedTargets(
  clients: readonly ClientRun[],
  bundleOf?: (client: ClientRun) => Bundle | undefined,
): Record<string, TestedTarget> {
  const targets = new Map<string, TestedTarget>();
  for (const client of clients) {
    const { target, version = null, harness, mode, routes, context } = client;
    const key = targets.has(target) ? unusedName(`${target}@${version}`, (taken) => targets.has(taken)) : target;
    const bundle = bundleOf?.(client);
    targets.set(key, { mode, ...(bundle && targetReport(bundle)), version, harness, routes, context });
  }
  return Object.fromEntries(targets);
}

async function conclude(
  adapters: readonly Adapter[],
  matrix: Matrix,
  plugins: TestReport['plugins'],
  diagnostics: Diagnostic[],
  options: GateOptions,
  transcripts?: Files,
): Promise<TestReport> {
  const whole = adapters.find(({ id, layouts }) => layouts[0].whole && options.require?.includes(id));
  const unmet = [
    ...unmetRequirements(matrix, selectRequired(adapters, options.require)),
    ...(whole ? unmetOnTheirOwn(matrix, whole.id) : []),
  ];
  const { files, notes } = await writeMatrix(options, matrix, transcripts);
  const result = report('test', plugins, [...diagnostics, ...unmet, ...notes]);
  const errors = [result, ...plugins]
    .flatMap((each) => each.diagnostics)
    .filter(({ severity }) => severity === 'error');
  if (options.junit !== undefined) files.push(writeJunit(options.junit, matrix, errors));
  return { ...result, ok: result.ok && standingOf(matrix.plugins) !== 'failed', matrix, files };
}
