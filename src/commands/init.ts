import { lstatSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { own } from '../base/text/json.js';
import { quote, slug } from '../base/text/words.js';
import { pathWithin } from '../base/tree/disk.js';
import { type Files, textFile } from '../base/tree/file.js';
import { makeFolder, writeFiles } from '../emit/output/files.js';
import { realPathOf } from '../emit/output/output-folder.js';
import { pluginReport, type Report, report, type TargetReport } from '../emit/report.js';
import { isThere, writeAtomically } from '../install/safe-write.js';
import type { Adapter } from '../model/contract/adapter.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { manifestPaths } from '../model/registry.js';
import { selectTargets } from '../model/select-targets.js';
import { DEFAULT_BUILD_FOLDER, DEFAULT_RELEASE_FOLDER } from '../model/settings.js';
import { regularFile } from '../pack/find-release.js';
import { type LoadedPlugin, withPlugins } from '../read/load.js';
import { isLegalPluginName } from '../read/standard/manifest.js';
import { repositoryTop } from '../source/repository-top.js';
import { check } from './check.js';
import { catalogToPin } from './init/catalog-name.js';
import { WORKFLOW_FILE, withPinnedLineEnds, workflowText } from './init/ci.js';
import { COPY_FILE, COPY_FOLDER, ownCopy } from './init/own-copy.js';
import { starterFiles } from './init/starter.js';
import { type StarterTemplate, TEMPLATES, type TemplateName } from './init/templates.js';

export interface InitOptions {
  /** Defaults to the working folder. */
  folder?: string;
  /** Defaults to the folder's name, made legal. */
  name?: string;
  /** The kind of server to start with. By default, one with no dependencies. */
  template?: TemplateName;
  /** Also write a GitHub workflow, the plugport that it runs, and a `.gitattributes`. Where there are plugins already, write only those. */
  ci?: boolean;
}

export interface InitReport extends Report {
  /** The files written, from the working folder. */
  files: string[];
  /** The commands that get a template's server running. */
  next?: readonly string[];
}

/** Writes a working plugin. It adds to a folder, and never replaces what a file says. */
export async function init(adapters: readonly Adapter[], options: InitOptions): Promise<InitReport> {
  const { folder = '.', name, ci, template: kind = 'plain' } = options;
  const template = own(TEMPLATES, kind);
  if (!template) throw new PlugportError('usage', `There is no template named ${quote(kind)}.`);
  const existing = ci && isThere(folder) ? await findPlugins(adapters, folder) : [];
  const starter = existing.length > 0 && !options.template ? new Map() : pluginFiles(adapters, folder, template, name);
  const forCi = ci ? await ciFiles(adapters, folder, existing) : new Map<string, Buffer>();
  writeFiles(folder, starter);
  for (const [path, content] of forCi) {
    makeFolder(dirname(path));
    writeAtomically(path, content);
  }
  const written = [...[...starter.keys()].map((path) => join(folder, path)), ...forCi.keys()].map(displayPath);
  if (starter.size === 0 || !template.settings?.bundle)
    return { ...(await check(adapters, { source: folder })), command: 'init', files: written, next: template.next };

  // Its packages are the next step, so it is read as it is written, and their absence is no finding.
  return withPlugins(adapters, { source: folder, bundling: 'optional' }, ({ plugins, diagnostics }) => {
    const reports = plugins.map((loaded) => {
      const found = pluginReport<TargetReport>(loaded, {});
      return { ...found, diagnostics: found.diagnostics.filter(({ code }) => code !== 'dependencies-missing') };
    });
    return { ...report('init', reports, diagnostics), files: written, next: template.next };
  });
}

function findPlugins(adapters: readonly Adapter[], source: string): Promise<LoadedPlugin[]> {
  return withPlugins(adapters, { source, portableOnly: true }, ({ plugins }) =>
    plugins.filter(({ findings }) => !findings.list().some(({ code }) => code === 'manifest-missing')),
  );
}

function pluginFiles(
  adapters: readonly Adapter[],
  folder: string,
  template: StarterTemplate,
  name = basename(resolve(folder)),
): Files {
  const legal = isLegalPluginName(name) ? name : slug(name, 'my-plugin');
  const files = new Map(starterFiles(template, legal, catalogToPin(adapters, realPathOf(folder), legal)));
  const taken = [...files.keys(), ...manifestPaths(adapters)].map((path) => join(folder, path)).find(isThere);
  if (taken) {
    throw existsAlready(
      taken,
      'Choose another folder. For a plugin that is already there, run `plugport check` or `plugport convert`.',
    );
  }
  if (!isThere(join(folder, '.gitignore'))) {
    files.set(
      '.gitignore',
      textFile(
        [`/${DEFAULT_BUILD_FOLDER}/`, `/${DEFAULT_RELEASE_FOLDER}/`, ...(template.ignored ?? []), ''].join('\n'),
      ),
    );
  }
  return files;
}

/** By their paths on disk, since GitHub finds a workflow only at the top of the repository. */
async function ciFiles(
  adapters: readonly Adapter[],
  folder: string,
  plugins: readonly LoadedPlugin[],
): Promise<Map<string, Buffer>> {
  const root = realPathOf(folder);
  const top = repositoryTop(root) ?? root;
  const wanted = plugins.length > 0 ? plugins.flatMap(({ plugin }) => plugin?.settings.targets ?? 'all') : ['all'];
  const runnable = selectTargets(adapters, wanted).flatMap(({ id, probe }) => (probe ? [id] : []));
  const workflow = Buffer.from(
    workflowText(pathWithin(top, root) ?? '', runnable.length > 0 ? runnable : ['portable']),
  );
  const [workflowPath, attributesPath] = [join(top, WORKFLOW_FILE), join(root, '.gitattributes')];

  const files = new Map<string, Buffer>();
  if (!isThere(workflowPath)) files.set(workflowPath, workflow);
  else if (!readFileSync(workflowPath).equals(workflow)) {
    // To renew the copy, its folder is deleted. An edited workflow that runs it then stays as it is.
    const isRenewal = readFileSync(workflowPath).includes(COPY_FOLDER) && !isThere(join(top, COPY_FOLDER));
    if (!isRenewal) throw existsAlready(workflowPath, 'Delete it to have a new one written.');
  }
  for (const [path, content] of await copyFiles(join(top, COPY_FOLDER))) files.set(path, content);
  const link = lstatSync(attributesPath, { throwIfNoEntry: false })?.isSymbolicLink();
  if (link) throw existsAlready(attributesPath, 'It is a link, which git does not follow. Replace it with a file.');
  const attributes = withPinnedLineEnds(regularFile(attributesPath)?.read());
  return attributes ? files.set(attributesPath, attributes) : files;
}

async function copyFiles(folder: string): Promise<[path: string, content: Buffer][]> {
  const [copy, archive] = [await ownCopy(), join(folder, COPY_FILE)];
  if (!isThere(folder)) return [...copy].map(([name, file]) => [join(folder, name), file.read()]);
  if (isThere(archive) && copy.get(COPY_FILE)?.read().equals(readFileSync(archive))) return [];
  throw existsAlready(folder, 'It does not hold this plugport. Delete it to have the workflow run this one.');
}

function existsAlready(file: string, hint: string): PlugportError {
  const path = displayPath(file);
  return new PlugportError('output-refused', `${path} exists already.`, { path, hint });
}
