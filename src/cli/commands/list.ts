import { printable } from '../../base/text/printable.js';
import { shortDigest } from '../../base/tree/digest.js';
import { type ListedPlugin, list } from '../../commands/list.js';
import { originText } from '../../source/open.js';
import type { Run } from '../command.js';
import { renderConfinement } from '../render/confinement.js';
import { renderFindings, statusCell } from '../render/install.js';
import { titleOf } from '../render/names.js';
import { blocks, color, homely, output, showProgress } from '../render/terminal.js';

export const run: Run<'list'> = async (adapters) => {
  const report = await list(adapters, { onProgress: showProgress });
  const empty =
    report.plugins.length === 0 && 'plugport has installed no plugins. Start with: plugport install <source>';
  return { report, render: () => blocks(renderFindings(report), ...report.plugins.map(entry), empty) };
};

function entry(plugin: ListedPlugin): string {
  const { source, digest, previous, project } = plugin;
  const versionOf = (copy: { version?: string; digest: string }) =>
    printable(`${copy.version ?? ''} ${shortDigest(copy.digest)}`.trim());
  const targets = Object.entries(plugin.targets).flatMap(([id, target]) => {
    const remarks = [
      target.enabled === undefined && 'missing; run `plugport doctor`',
      target.digest !== digest && `still at ${versionOf(target)}`,
    ].filter(Boolean);
    const owned = (output.verbose ? target.owns : []).map(({ path, setting: [key] = [] }) => [
      '',
      color.dim(homely(key ? `${path} (${key})` : path)),
    ]);
    return [[id, [statusCell(target), ...remarks.map((remark) => color.yellow(String(remark)))].join(', ')], ...owned];
  });
  const facts = [
    ['project', project && homely(project)],
    ['source', homely(originText(source))],
    ['revision', source.revision],
    ['digest', digest],
    ['previous', previous && versionOf(previous)],
    ...targets,
  ];
  const lines = facts
    .filter(([, text]) => text)
    .map(([label = '', text]) => `  ${color.dim(label.padEnd(12))} ${text}`);
  return [color.bold(titleOf(plugin)), ...lines, renderConfinement(plugin.targets, '  ')].filter(Boolean).join('\n');
}
