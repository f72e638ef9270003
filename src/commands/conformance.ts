import { formatJson } from '../base/text/json.js';
import { type Report, report } from '../emit/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import { diagnostic } from '../model/diagnostics/diagnostic.js';
import { choiceName } from '../trial/clients/choice.js';
import { selectRequired } from '../trial/clients/select.js';
import { RULES } from '../trial/matrix/conformance/rules.js';
import { type ConformanceRun, mismatches, runConformance } from '../trial/matrix/conformance/run.js';
import { conformanceMarkdown } from '../trial/matrix/conformance/table.js';
import type { Conditions } from '../trial/matrix/file.js';
import { Laboratory, type TrialOptions } from '../trial/matrix/laboratory.js';
import { assertWritable, writeReports } from '../trial/matrix/reports/write.js';
import { covers, withRequired } from '../trial/matrix/require.js';
import type { GateOptions } from './test.js';

export interface ConformanceOptions extends Pick<TrialOptions, 'timeout' | 'jobs' | 'onProgress'>, GateOptions {
  /** `id` or `id@version`. Defaults to every client that can be run. */
  targets?: readonly string[];
}

export interface ConformanceReport extends Report {
  rules: { id: string; section: string; statement: string; optional: boolean }[];
  conditions: Conditions;
  clients: ConformanceRun[];
  /** The files written, from the working folder. */
  files: string[];
}

const [JSON_REPORT, MARKDOWN_REPORT] = ['conformance.json', 'conformance.md'];

/** Tests the real clients against the standard's rules, and fails where one disagrees with its adapter's traits. */
export async function conformance(
  adapters: readonly Adapter[],
  options: ConformanceOptions,
): Promise<ConformanceReport> {
  const required = selectRequired(adapters, options.require);
  const choices = withRequired(selectRequired(adapters, options.targets ?? ['all']), required);
  assertWritable(options, [JSON_REPORT, MARKDOWN_REPORT]);
  const lab = new Laboratory(adapters, options);
  const clients = await Promise.all(choices.map((choice) => runConformance(lab, choice)));

  const unmet = required
    .filter((choice) => !clients.some(({ target, version }) => version !== null && covers(choice, target, version)))
    .map((choice) =>
      diagnostic('target-untested', `${choiceName(choice)} is required, and was not run.`, {
        target: choice.adapter.id,
      }),
    );
  const rules = RULES.map(({ id, section, statement, optional = false }) => ({ id, section, statement, optional }));
  const table = { rules, conditions: lab.conditions, clients };
  const markdown = conformanceMarkdown(clients);
  const { files, notes } = await writeReports(
    options,
    { [JSON_REPORT]: formatJson({ formatVersion: 1, ...table }), [MARKDOWN_REPORT]: markdown },
    markdown,
  );
  return {
    ...report('test', [], [...lab.diagnostics, ...clients.flatMap(mismatches), ...unmet, ...notes]),
    ...table,
    files,
  };
}
