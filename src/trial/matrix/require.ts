import { quote } from '../../base/text/words.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import { type ClientChoice, choiceName, packageVersion } from '../clients/choice.js';
import type { Matrix } from './file.js';
import { wasRun } from './grid.js';
import { doubtsOf, unprovenAlone } from './score.js';

/** Whether a run of `target` at `version` is the one that `--require` names. */
export function covers(
  { adapter, version: wanted }: ClientChoice,
  target: string,
  version: string | undefined,
): boolean {
  if (adapter.id !== target || wanted === undefined) return adapter.id === target;
  const spelt = (text: string) => (adapter.program ? packageVersion(adapter.program, text) : text);
  return version !== undefined && spelt(version) === spelt(wanted);
}

export function unmetRequirements({ plugins }: Matrix, required: readonly ClientChoice[]): Diagnostic[] {
  return plugins.flatMap((plugin) =>
    required.flatMap((choice) => {
      const runs = plugin.clients.filter(({ target, version }) => covers(choice, target, version));
      const [gap] = runs.flatMap((run) => doubtsOf(plugin, run, 'plugport'));
      if (runs.some(wasRun) && !gap) return [];
      const subject = gap && runs.some(wasRun) ? `${gap.kind} ${quote(gap.name)} of ${plugin.name}` : plugin.name;
      const state = gap?.result === 'loaded' ? 'never ran' : 'is untested';
      const message = `${choiceName(choice)} is required, and ${subject} ${state} in it. ${gap?.detail ?? ''}`.trim();
      return [diagnostic('target-untested', message, { target: choice.adapter.id })];
    }),
  );
}

/** The target that is the package itself has no client, so to require it is to require what runs on its own. */
export function unmetOnTheirOwn({ plugins }: Matrix, target: string): Diagnostic[] {
  return plugins.flatMap((plugin) =>
    [
      ...unprovenAlone(plugin).map((run) => ({ ...run, kind: 'server' })),
      ...(plugin.scenarios ?? []).flatMap((run) => (run.result === 'untested' ? [{ ...run, kind: 'scenario' }] : [])),
    ].map(({ kind, name, detail }) => {
      const message = `${target} is required, and ${kind} ${quote(name)} of ${plugin.name} never ran. ${detail}`;
      return diagnostic('target-untested', message, { target });
    }),
  );
}

/** What is required is run, whether or not it was chosen. */
export function withRequired(chosen: readonly ClientChoice[], required: readonly ClientChoice[]): ClientChoice[] {
  return [
    ...chosen,
    ...required.filter((wanted) => !chosen.some(({ adapter, version }) => covers(wanted, adapter.id, version))),
  ];
}
