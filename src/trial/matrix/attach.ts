import { digestOf, shortDigest } from '../../base/tree/digest.js';
import { jsonFile, type PluginFile } from '../../base/tree/file.js';
import { pluginDigest } from '../../emit/emit.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { PreparedPlugin } from '../../pack/prepare.js';
import { type MatrixPlugin, readMatrix } from './file.js';
import { headline, standingOf, unprovenScenarios, unprovenServers } from './score.js';

/** The part of a test result that is about the packed plugins. One that was not tested as it is gets an error. */
export function matrixFor(path: string, plugins: readonly PreparedPlugin[]): PluginFile {
  const matrix = readMatrix(path);
  const kept = plugins.flatMap(({ name, plugin, findings, loadedFiles }) => {
    if (!plugin || !loadedFiles) return [];
    const tested = matrix.plugins.find((candidate) => candidate.name === name);
    const digest = pluginDigest(plugin);
    // Where run bits come from git, a test on this checkout saw the same files without them.
    if (tested && (tested.digest === digest || tested.digest === digestOf(loadedFiles))) {
      findings.include(objectionsTo(tested, path));
      return [tested];
    }
    const message = tested
      ? `The files of ${name} have changed since the test in ${path}, from ${shortDigest(tested.digest)} to ${shortDigest(digest)}.`
      : `${path} has no test of ${name}.`;
    const hint =
      'Run `plugport test --out DIR` again, after any build step. DIR must be new, or lie outside the plugin.';
    findings.include([diagnostic('matrix-mismatch', message, { hint })]);
    return [];
  });
  return jsonFile({ ...matrix, plugins: kept });
}

function objectionsTo(tested: MatrixPlugin, path: string): Diagnostic[] {
  const message = `${path} is no pass for ${tested.name}. ${headline([tested])}`;
  if (standingOf([tested]) === 'failed') return [diagnostic('matrix-failed', message)];
  const doubts = [...unprovenServers(tested), ...unprovenScenarios(tested)];
  return doubts.length > 0 ? [diagnostic('matrix-unproven', message)] : [];
}
