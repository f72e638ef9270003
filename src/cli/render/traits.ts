import type { TargetInfo } from '../../commands/targets.js';

export const TRAITS_HEADER = [
  'Target',
  'Measured on',
  'Layout',
  'Transports',
  'Root',
  'Data',
  'cwd',
  'Literal $',
  'Links',
  'Inputs',
];

const yesNo = (value: boolean) => (value ? 'yes' : 'no');

/** One row for each layout; an alias takes one row. */
export function traitRows(targets: readonly TargetInfo[]): string[][] {
  return targets.flatMap(({ id, aliasOf, measuredOn, layouts }) => {
    const version = measuredOn ?? 'not run';
    if (aliasOf) return [[id, version, `as ${aliasOf}`]];
    return layouts.map((layout, index) => [
      index === 0 ? id : '',
      index === 0 ? version : '',
      layout.id,
      layout.transports.join(' ').replace('streamable-', ''),
      layout.rootPlaceholder ?? 'no',
      yesNo(layout.dataFolder),
      layout.cwd,
      yesNo(layout.literalText),
      yesNo(layout.keepsSymlinks),
      layout.inputs,
    ]);
  });
}
