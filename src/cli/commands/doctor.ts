import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import { type DoctorReport, doctor } from '../../commands/doctor.js';
import { fails } from '../../model/diagnostics/diagnostic.js';
import type { Run } from '../command.js';
import { renderConfinement } from '../render/confinement.js';
import { tally } from '../render/diagnostics.js';
import { renderFindings, statusCell } from '../render/install.js';
import { titleOf } from '../render/names.js';
import { blocks, color, homely, mark, output, showProgress, table } from '../render/terminal.js';

export const run: Run<'doctor'> = async (adapters, options) => {
  const report = await doctor(adapters, { ...options, onProgress: showProgress });
  return {
    report,
    render: () =>
      blocks(
        clientTable(report),
        pluginTable(report),
        ...report.plugins.map(grantOf),
        renderFindings(report),
        verdict(report),
      ),
  };
};

function clientTable({ clients }: DoctorReport): string {
  const rows = clients
    .filter(({ found }) => found || output.verbose)
    .map(({ id, found, version, testedWith }) => [
      id,
      printable(version ?? ''),
      testedWith ?? color.dim('not run'),
      found ? homely(found) : color.dim('not found'),
    ]);
  return rows.length === 0 ? '' : table(['Client', 'Version', 'Tested with', 'Found at'], rows);
}

function pluginTable({ plugins }: DoctorReport): string {
  const rows = plugins.flatMap((plugin) =>
    Object.entries(plugin.targets).map(([id, target], index) => {
      const hasFault = fails(plugin.diagnostics.filter((found) => found.target === id));
      const state = target.repaired
        ? color.green('repaired')
        : hasFault
          ? color.red(target.drift.length > 0 ? 'drifted' : 'not checked')
          : statusCell(target);
      return [
        index > 0 ? '' : titleOf(plugin) + (plugin.project ? color.dim(` in ${homely(plugin.project)}`) : ''),
        id,
        state,
      ];
    }),
  );
  return rows.length > 0 ? table(['Plugin', 'Target', 'State'], rows) : '';
}

function grantOf(plugin: DoctorReport['plugins'][number]): string {
  const grant = renderConfinement(plugin.targets, '  ');
  return grant && `${titleOf(plugin)}\n${grant}`;
}

function verdict(report: DoctorReport): string {
  const found = count(report.clients.filter((client) => client.found).length, 'client');
  return `${mark(report.ok)} ${found}, ${count(report.plugins.length, 'plugin')} in ${homely(report.home)}; ${tally(report) || 'no problems'}`;
}
