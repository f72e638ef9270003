import { printable } from '../../../base/text/printable.js';
import type { Diagnostic } from '../../../model/diagnostics/diagnostic.js';
import type { Matrix, MatrixPlugin, PartResult } from '../file.js';
import { aloneResults, clientTitle, isInDoubt, resultsOf } from '../grid.js';

export const JUNIT_SIGNATURE = /^<testsuites name="plugport" /m;

interface TestCase {
  name: string;
  /** The element that says how it did not pass. */
  fate?: 'failure' | 'error' | 'skipped';
  text: string;
}

interface TestSuite {
  name: string;
  cases: TestCase[];
}

/** XML has no way to write most control characters, or half a surrogate pair, so these are spelt out. */
function escaped(text: string): string {
  return text
    .toWellFormed()
    .replace(/[^\n]+/g, printable)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** The `plugport` route and what ran on its own, as CI systems read it. It has a failure or error exactly when the run fails. */
export function renderJunit({ plugins }: Matrix, errors: readonly Diagnostic[]): string {
  const errorCase = ({ code, message, hint, file, line }: Diagnostic): TestCase => ({
    name: [code, file && [file, line].filter(Boolean).join(':')].filter(Boolean).join(' '),
    fate: 'error',
    text: `${message}\n${hint}`,
  });
  // A stored matrix has only their number.
  const stored = plugins
    .filter((plugin) => plugin.errors && errors.every(({ file }) => file === undefined))
    .map(({ name }): TestCase => ({ name, fate: 'error', text: 'The source has errors. Run `plugport check`.' }));
  const suites = [
    { name: 'plugport', cases: [...errors.map(errorCase), ...stored] },
    ...plugins.flatMap(suitesOf),
  ].filter(({ cases }) => cases.length > 0);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="plugport" ${totals(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(suiteLines),
    '</testsuites>\n',
  ].join('\n');
}

function suitesOf(plugin: MatrixPlugin): TestSuite[] {
  const suite = (where: string, results: readonly PartResult[]) => ({
    name: `${plugin.name}: ${where}`,
    cases: results.map(caseOf),
  });
  return [
    suite('on its own', aloneResults(plugin)),
    ...plugin.clients.map((client) => suite(clientTitle(plugin, client), resultsOf(client, 'plugport'))),
  ];
}

function caseOf(entry: PartResult): TestCase {
  const { kind, name, result, detail, limit } = entry;
  const fate = result === 'failed' ? 'failure' : result === 'unsupported' || isInDoubt(entry) ? 'skipped' : undefined;
  const text = [fate === 'skipped' ? `${result}: ${detail}` : detail, limit && `Limit: ${limit}`];
  return { name: `${kind} ${name}`, fate, text: text.filter(Boolean).join('\n') };
}

function totals(cases: readonly TestCase[]): string {
  const amountOf = (wanted: TestCase['fate']) => cases.filter(({ fate }) => fate === wanted).length;
  return `tests="${cases.length}" failures="${amountOf('failure')}" errors="${amountOf('error')}" skipped="${amountOf('skipped')}"`;
}

function suiteLines({ name: suite, cases }: TestSuite): string[] {
  const caseLine = ({ name, fate, text }: TestCase) => {
    const opening = fate ? `${fate} message="${escaped(text.split('\n', 1).join())}"` : 'system-out';
    const content = `<${opening}>${escaped(text)}</${fate ?? 'system-out'}>`;
    return `    <testcase classname="${escaped(suite)}" name="${escaped(name)}">${content}</testcase>`;
  };
  return [`  <testsuite name="${escaped(suite)}" ${totals(cases)}>`, ...cases.map(caseLine), '  </testsuite>'];
}
