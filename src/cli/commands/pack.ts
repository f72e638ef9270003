import { posix } from 'node:path';
import { printable } from '../../base/text/printable.js';
import type { Artifact, PackedPlugin, PackReport } from '../../commands/pack.js';
import { pack } from '../../commands/pack.js';
import type { LedgerEntry } from '../../model/ledger.js';
import { losesBehaviour } from '../../model/ledger.js';
import type { Run } from '../command.js';
import { formatBytes, withByteProgress } from '../render/byte-progress.js';
import { allDiagnostics, renderDiagnostics, tally } from '../render/diagnostics.js';
import { renderAnnotations } from '../render/github.js';
import { lossDetails } from '../render/ledger.js';
import { releaseName } from '../render/release.js';
import { blocks, color, mark, shownPath, table } from '../render/terminal.js';

export const run: Run<'pack'> = async (adapters, options) => {
  const report = await withByteProgress((onProgress) => pack(adapters, { ...options, onProgress }));
  const render = () =>
    blocks(
      ...(options.dryRun ? report.plugins.map(contents) : []),
      options.format === 'github' ? renderAnnotations(allDiagnostics(report)) : renderDiagnostics(report),
      report.ok && archives(report),
      losses(report),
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
  const byPath = new Map<string, Artifact[]>();
  for (const artifact of artifacts) byPath.set(artifact.path, [...(byPath.get(artifact.path) ?? []), artifact]);
  const row = (path: string, size?: number, use = '') => [
    posix.basename(path),
    size === undefined ? '' : formatBytes(size),
    use,
  ];
  const rows = [
    ...[...byPath].map(([path, uses]) => row(path, uses[0]?.size, uses.map(({ target }) => target).join(', '))),
    ...(marketplace ? [row(marketplace.path, marketplace.size, 'every bundle, with the catalogs')] : []),
    ...records.map((path) => row(path)),
  ];
  const hints = (plugins[0]?.artifacts ?? []).flatMap(({ target, install }) =>
    install ? [[target, printable(install)]] : [],
  );
  const notes = new Set(artifacts.flatMap(({ note }) => note ?? []));
  return blocks(
    table(['File', 'Size', 'For'], rows),
    hints.length > 0 && table(['Target', plugins.length > 1 ? 'Install, for the first plugin' : 'Install'], hints),
    [...notes].map((note) => color.dim(printable(note))).join('\n'),
  );
}

function losses({ plugins }: PackReport): string {
  const ledgers = new Map<string, LedgerEntry[]>();
  for (const { name, targets } of plugins) {
    const qualified = (entry: LedgerEntry) =>
      plugins.length > 1 ? { ...entry, name: `${name}/${entry.name}` } : entry;
    for (const [id, { ledger }] of Object.entries(targets)) {
      ledgers.set(id, [...(ledgers.get(id) ?? []), ...ledger.filter(losesBehaviour).map(qualified)]);
    }
  }
  return lossDetails(ledgers);
}

function verdict(report: PackReport): string {
  const { plugins, ok, written, out } = report;
  const problems = tally(report) || (ok ? '' : '--strict allows no lost behaviour');
  const result = ok
    ? `${written ? 'Packed' : 'Would pack'} ${releaseName(plugins)} in ${shownPath(out)}`
    : 'Nothing was packed';
  return `${mark(ok)} ${result}${problems && `; ${problems}`}`;
}
