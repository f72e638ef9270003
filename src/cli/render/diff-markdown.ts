import { count } from '../../base/text/words.js';
import type { Diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { PluginChange, PluginDiff } from '../../review/diff/model.js';
import { plain } from '../../trial/matrix/markdown-text.js';
import { diffTitle, diffVerdict, patchLines, wideningFirst } from './diff.js';
import { blocks } from './terminal.js';

/** GitHub refuses a comment of over 65,536 characters, so text diffs stop before that. */
const PATCH_BUDGET = 60_000;

/** For a pull request. Nothing of a plugin's text becomes markup, a link or a mention. */
export function renderDiffsAsMarkdown(
  diffs: readonly PluginDiff[],
  problems: readonly Diagnostic[],
  { patches }: { patches: boolean },
): string {
  const summary = blocks(...diffs.map(summaryOf), problems.map(problemLine).join('\n'));
  const texts = patches
    ? diffs.flatMap(({ name, changes }) =>
        wideningFirst(changes).flatMap((change) => patchBlock(change, diffs.length > 1 ? `${name}: ` : '')),
      )
    : [];
  let room = PATCH_BUDGET - summary.length;
  const fitting = texts.filter((text) => {
    const hasRoom = text.length < room;
    if (hasRoom) room -= text.length + 2;
    return hasRoom;
  });
  const leftOut = texts.length - fitting.length;
  return blocks(
    summary,
    ...fitting,
    leftOut > 0 && `${count(leftOut, 'text diff')} did not fit; \`plugport diff\` shows all.`,
  );
}

/** A forge makes no mention or issue link of what stands in code. */
const code = (text: string) => `<code>${plain(text)}</code>`;

function summaryOf(diff: PluginDiff): string {
  const rows = wideningFirst(diff.changes).map(({ kind, name, change, widens, target, details }) => {
    const what = `${kind} ${code(name)}${target ? ` for ${code(target)}` : ''}`;
    return `| ${widens ? '**yes**' : 'no'} | ${change} | ${what} | ${details.map(({ text }) => code(text)).join('<br>')} |`;
  });
  const findings = diff.findings.map(({ file, line, message }) => `- ${code(`${file}:${line}: ${message}`)}`);
  return blocks(
    `### ${code(diffTitle(diff))}`,
    plain(diffVerdict(diff)),
    rows.length > 0 && ['| Widens | Change | What | Details |', '|---|---|---|---|', ...rows].join('\n'),
    findings.length > 0 && blocks('**Newly worth a look**', findings.join('\n')),
  );
}

function problemLine({ severity, message, hint }: Diagnostic): string {
  return `- **${severity}:** ${code(`${message} ${hint}`)}`;
}

function patchBlock({ file, name, patch }: PluginChange, prefix: string): string[] {
  if (!patch) return [];
  const body = patchLines(patch).join('\n');
  const longestRun = (body.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return [
    `<details><summary>${code(prefix + (file ?? name))}</summary>\n\n${fence}diff\n${body}\n${fence}\n\n</details>`,
  ];
}
