import type { ClientChoice } from '../clients/choice.js';
import { choiceName, packageVersion } from '../clients/choice.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { diagnostic } from '../diagnostics/diagnostic.js';
import { quote } from '../text/words.js';
import type { Matrix } from './file.js';
import { resultsOf, wasRun } from './grid.js';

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
  return plugins.flatMap(({ name, clients }) =>
    required.flatMap((choice) => {
      const runs = clients.filter(({ target, version }) => covers(choice, target, version));
      const gap = runs.flatMap((run) => resultsOf(run, 'plugport')).find(({ result }) => result === 'untested');
      if (runs.some(wasRun) && !gap) return [];
      const subject = gap && runs.some(wasRun) ? `${gap.kind} ${quote(gap.name)} of ${name}` : name;
      const message =
        `${choiceName(choice)} is required, and ${subject} is untested in it. ${gap?.detail ?? ''}`.trim();
      return [diagnostic('target-untested', message, { target: choice.adapter.id })];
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
