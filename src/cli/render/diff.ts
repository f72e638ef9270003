import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import { shortDigest } from '../../base/tree/digest.js';
import type { ComparedVersion, PluginChange, PluginDiff } from '../../review/diff/model.js';
import { SIGNS } from './changes.js';
import { findingEntry } from './plan.js';
import { blocks, color } from './terminal.js';

const MOST_PATCH_LINES = 200;

/** One plugin's changes for the terminal, those that widen first. */
export function renderDiff(diff: PluginDiff, { patches }: { patches: boolean }): string {
  const entries = wideningFirst(diff.changes).map((change) => changeEntry(change, patches));
  const findings = diff.findings.map(findingEntry);
  return blocks(
    color.bold(printable(diffTitle(diff))),
    entries.join('\n'),
    findings.length > 0 && [color.bold('Newly worth a look'), ...findings].join('\n'),
    (diff.widens ? color.yellow : color.green)(printable(diffVerdict(diff))),
  );
}

export function wideningFirst(changes: readonly PluginChange[]): PluginChange[] {
  return changes.toSorted((a, b) => Number(b.widens) - Number(a.widens));
}

export function diffTitle({ name, old, new: next }: PluginDiff): string {
  const label = ({ version, digest }: ComparedVersion) => version ?? shortDigest(digest);
  if (old && next) return `${name} ${label(old)} → ${label(next)}`;
  return `${name} ${label((next ?? old) as ComparedVersion)}, ${next ? 'added' : 'removed'}`;
}

export function diffVerdict({ old, new: next, changes, bump, recommendedVersion }: PluginDiff): string {
  if (changes.length === 0) return 'No changes.';
  const amount = changes.filter(({ widens }) => widens).length;
  const widens = `${amount || 'none'} ${amount > 1 ? 'widen' : 'widens'} what the plugin can do`;
  const advice =
    old && next && bump !== 'none'
      ? ` Recommended bump: ${bump}${recommendedVersion ? `, to ${recommendedVersion}` : ''}.`
      : '';
  return `${count(changes.length, 'change')}; ${widens}.${advice}`;
}

/** The lines of a patch that are shown, with tabs as spaces and nothing that a terminal would act on. */
export function patchLines(patch: string): string[] {
  const lines = patch.split('\n');
  const shown = lines.slice(0, MOST_PATCH_LINES).map((line) => printable(line.replaceAll('\t', '    ')));
  const more = lines.length - shown.length;
  return more > 0 ? [...shown, `@@ ${count(more, 'more line')}; --json has them all @@`] : shown;
}

function changeEntry({ kind, name, change, widens, target, details, patch }: PluginChange, patches: boolean): string {
  const notes = [widens && color.yellow(color.bold('widens')), target && color.dim(printable(`written for ${target}`))];
  const paint = (line: string) => ({ '+': color.green, '-': color.red })[line.charAt(0)] ?? color.dim;
  return [
    [`${SIGNS[change]} ${kind} ${color.cyan(printable(name))}`, ...notes].filter(Boolean).join('  '),
    ...details.map((detail) => `    ${(detail.widens ? color.yellow : String)(printable(detail.text))}`),
    ...(patch && patches ? patchLines(patch).map((line) => `    ${color.dim('│')} ${paint(line)(line)}`) : []),
  ].join('\n');
}
