import { sentenceList } from '../base/text/words.js';
import { childPath } from '../base/tree/tree.js';
import { adopt } from '../in-place/adopt.js';
import { judgeValues } from '../in-place/authorship.js';
import { RootCatalogs } from '../in-place/catalogs.js';
import {
  atRealPath,
  describeChanges,
  type PendingFileChange,
  pendingChanges,
  type Wanted,
} from '../in-place/changes.js';
import { catalogFaults, hasErrors, type InPlaceRun, inPlace } from '../in-place/source.js';
import type { Adapter } from '../model/contract/adapter.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { MANIFEST_FILE } from '../model/standard.js';
import type { LoadedPlugin } from '../read/load.js';
import { type ConvertCommandOptions, type ConvertReport, convertReport, convertSource } from './convert.js';

/** Adds the portable files beside a source's legacy ones. Nothing is moved or deleted. */
export function convertInPlace(adapters: readonly Adapter[], options: ConvertCommandOptions): Promise<ConvertReport> {
  return inPlace(adapters, { ...options, isReadOnly: options.dryRun }, (run) => convertOpened(run, options));
}

async function convertOpened(run: InPlaceRun, options: ConvertCommandOptions): Promise<ConvertReport> {
  const { adapters, opened, apply } = run;
  const source = await convertSource(adapters, opened, options, 'in-place');
  const catalogs = new RootCatalogs(source, run);

  const wanted: Wanted = new Map();
  const proposals = new Map<LoadedPlugin, string[] | undefined>();
  for (const loaded of source.plugins) {
    const { located, converted, plugin, findings } = loaded;
    if (!plugin || !converted) continue;
    const { files, proposedFiles } = await adopt({ ...run, located, converted, catalogs });
    for (const [path, file] of files) wanted.set(childPath(located.folder, path), file);
    proposals.set(loaded, proposedFiles);
    const message = `Most of this folder is not the plugin. This list would ship what it uses: "files": ${JSON.stringify(proposedFiles)}`;
    if (proposedFiles) findings.report('files-proposed', { file: MANIFEST_FILE }, message);
  }

  const pending = pendingChanges(catalogs.tree, wanted);
  const describe = (loaded: LoadedPlugin) => ({ path: loaded.path, proposedFiles: proposals.get(loaded) });
  const changes = await describeChanges(source.root, pending, options.dryRun);
  const result = {
    ...convertReport({ ...source, diagnostics: [...source.diagnostics, ...catalogFaults(source)] }, describe, options),
    written: false,
    changes,
  };
  if (hasErrors(source, result.diagnostics)) return { ...result, changes: apply ? undefined : changes };
  if (!apply || pending.length === 0) return result;

  const worse = result.plugins.flatMap(({ diagnostics }) =>
    diagnostics.filter(({ code }) => code === 'client-gets-worse'),
  );
  if (worse.length > 0 && !options.yes && !(await options.confirm?.(result))) {
    const labels = adapters.filter(({ id }) => worse.some(({ target }) => target === id)).map(({ label }) => label);
    throw new PlugportError(
      'consent-missing',
      `${sentenceList(labels)} would get worse, so nothing was changed. ${worse[0]?.message}`,
    );
  }
  const notes = await apply(
    pending.map((change) => ({ ...atRealPath(change), isDispensable: losesNothing(change, pending) })),
  );
  return { ...result, diagnostics: [...result.diagnostics, ...notes], written: true };
}

/** Whether all that the file says now is still there afterwards, in it or under another name. */
function losesNothing(change: PendingFileChange, all: readonly PendingFileChange[]): boolean | undefined {
  const isRenamed = all.some(
    ({ after }) => after?.diskPath !== undefined && after.diskPath === change.before?.diskPath,
  );
  return isRenamed || judgeValues(change, []).isDispensable;
}
