import { printable } from '../../base/text/printable.js';
import type { FileChange } from '../../in-place/changes.js';
import { color, shownPath } from './terminal.js';

const MOST_LISTED = 20;
export const SIGNS = { added: color.green('+'), changed: color.yellow('~'), removed: color.red('-') };

/** A line for each file, followed by its diff where the report has one. */
export function renderFileChanges(changes: readonly FileChange[] = []): string {
  const isDiff = changes.some(({ patch }) => patch);
  const shown = isDiff ? changes : changes.slice(0, MOST_LISTED);
  const lines = shown.flatMap(({ path, change, patch }) => [
    `${SIGNS[change]} ${isDiff ? color.bold(shownPath(path)) : shownPath(path)}`,
    ...(patch?.trimEnd().split(/\r?\n/) ?? []).map(patchLine),
  ]);
  if (shown.length < changes.length) lines.push(color.dim(`and ${changes.length - shown.length} more`));
  return lines.join('\n');
}

function patchLine(line: string): string {
  const paint = { '+': color.green, '-': color.red, '@': color.dim }[line.charAt(0)] ?? String;
  return `    ${paint(printable(line.replaceAll('\t', '  ')))}`;
}
