import { posix } from 'node:path';
import { groupBy } from '../../base/lists.js';
import { printable } from '../../base/text/printable.js';
import { type PackedPlugin, type PackReport, pack } from '../../commands/pack.js';
import type { Run } from '../command.js';
import { formatBytes, withByteProgress } from '../render/byte-progress.js';
import { allDiagnostics, renderDiagnostics, verdictLine } from '../render/diagnostics.js';
import { renderAnnotations } from '../render/github.js';
import { ledgersByTarget, lossDetails } from '../render/ledger.js';
import { subjectOf } from '../render/names.js';
import { blocks, color, output, shownPath, table } from '../render/terminal.js';

export const run: Run<'pack'> = async (adapters, options) => {
  const report = await withByteProgress((onProgress) => pack(adapters, { ...options, onProgress }));
  const render = () =>
    blocks(
      ...(options.dryRun ? report.plugins.map(contents) : []),
      options.format === 'github' ? renderAnnotations(allDiagnostics(report)) : renderDiagnostics(report),
      report.ok && archives(report),
      lossDetails(ledgersByTarget(report.plugins)),
      verdict(report),
    );
  return { report, render };
};

function contents({ name, files, leftOut, rejected }: PackedPlugin): string {
  if (rejected) return '';
  const shipped = files.map(({ path, size, executable }) => [
    printable(path),
    formatBytes(size),
    executable ? 'executable' : '',
  ]);
  const omitted = leftOut.map(({ path, reason }) => [printable(path), reason]);
  return blocks(
    table([`Ships in ${printable(name)}`, 'Size', ''], shipped),
    omitted.length > 0 && table(['Left out', 'Why'], omitted),
  );
}

function archives({ plugins, marketplace, records }: PackReport): string {
  const artifacts = plugins.flatMap((plugin) => plugin.artifacts);
  const byPath = groupBy(artifacts, ({ path }) => path);
  const row = (path: string, size?: number, use = '') => [
    posix.basename(path),
    size === undefined ? '' : formatBytes(size),
    use,
  ];
  const rows = [
    ...[...byPath].map(([path, uses]) => row(path, uses[0].size, uses.map(({ target }) => target).join(', '))),
    ...(marketplace ? [row(marketplace.path, marketplace.size, 'every bundle, with the catalogs')] : []),
    ...records.map((path) => row(path)),
  ];
  const hints = (plugins[0]?.artifacts ?? []).flatMap(({ target, install }) =>
    install ? [[target, printable(install)]] : [],
  );
  const notes = new Set(output.verbose ? artifacts.flatMap(({ note }) => note ?? []) : []);
  return blocks(
    table(['File', 'Size', 'For'], rows),
    hints.length > 0 && table(['Target', plugins.length > 1 ? 'Install, for the first plugin' : 'Install'], hints),
    !artifacts.some(({ target }) => target === 'portable') &&
      '`plugport install` cannot take this release, which lacks the target portable.',
    [...notes].map((note) => color.dim(printable(note))).join('\n'),
  );
}

function verdict(report: PackReport): string {
  const result = `${report.written ? 'Packed' : 'Would pack'} ${subjectOf(report.plugins)} in ${shownPath(report.out)}`;
  return verdictLine(report, report.ok ? result : 'Nothing was packed');
}
