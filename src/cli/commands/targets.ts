import { targets } from '../../commands/targets.js';
import type { Run } from '../command.js';
import { blocks, color, output, table } from '../render/terminal.js';
import { TRAITS_HEADER, traitRows } from '../render/traits.js';

export const run: Run<'targets'> = async (adapters) => {
  const report = await targets(adapters);
  const unmeasured = report.targets.flatMap(({ id, basis }) =>
    basis && output.verbose ? [color.dim(`${id}: from ${basis}`)] : [],
  );
  return { report, render: () => blocks(table(TRAITS_HEADER, traitRows(report.targets)), unmeasured.join('\n')) };
};
