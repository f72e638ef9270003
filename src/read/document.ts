import { LIMITS } from '../base/limits.js';
import type { Json } from '../base/text/json.js';
import { longValueIn } from '../base/text/long-values.js';
import { type ParsedJson, parseJson } from '../base/text/parse-json.js';
import { quote } from '../base/text/words.js';
import { readText } from '../base/tree/file.js';
import { type Entry, type FileTree, REFUSALS, type Refusal } from '../base/tree/tree.js';
import type { Code } from '../model/diagnostics/codes.js';
import type { Findings } from '../model/diagnostics/findings.js';

/** What every reader works with. */
export interface Reading {
  tree: FileTree;
  findings: Findings;
}

export const REFUSAL_CODES: Partial<Record<Refusal, Code>> = {
  outside: 'path-outside-root',
  unfetched: 'submodule-missing',
};

/** Reports a fixed location that is there, but is not what the standard expects. */
export function reportWrongKind({ findings }: Reading, file: string, entry: Entry, consequence: string): void {
  const code = (entry.kind === 'refused' && REFUSAL_CODES[entry.refusal]) || 'location-invalid';
  const expected = entry.kind === 'folder' ? 'is a folder, not a file' : 'is a file, not a folder';
  const cause = entry.kind === 'refused' ? REFUSALS[entry.refusal] : expected;
  findings.report(code, { file }, `${file} ${cause}. ${consequence}`);
}

/** The text of a file, or `undefined` when it is missing or its fault has been reported. */
export function readDocument(
  reading: Reading,
  file: string,
  consequence: string,
  mostBytes = LIMITS.definitionBytes,
): string | undefined {
  const entry = reading.tree.entry(file);
  if (entry.kind === 'missing') return undefined;
  if (entry.kind !== 'file') return void reportWrongKind(reading, file, entry, consequence);
  const result = readText(entry.file, mostBytes);
  if ('text' in result) return result.text;
  const code = entry.file.withheld ? 'file-left-out' : 'file-unreadable';
  return void reading.findings.report(code, { file }, `${file} ${result.fault}. ${consequence}`);
}

/** The JSON value in a file, or `undefined` when it is missing or its fault has been reported. */
export function readJsonDocument(
  reading: Reading,
  file: string,
  consequence: string,
  parse = parseJson,
  mostBytes?: number,
): Json | undefined {
  const text = readDocument(reading, file, consequence, mostBytes);
  if (text === undefined) return undefined;
  const parsed = parse(text);
  if ('fault' in parsed) {
    const { cause, offset } = parsed.fault;
    reading.findings.report('json-syntax', { file, offset }, `${file} is not valid JSON: ${cause}. ${consequence}`);
    return undefined;
  }
  const long = longValueIn(parsed.value);
  if (long)
    return void reading.findings.report(
      'file-unreadable',
      { file, at: long.at },
      `${file} ${long.cause}. ${consequence}`,
    );
  reportDuplicateKeys(reading, file, parsed);
  return parsed.value;
}

export function reportDuplicateKeys({ findings }: Reading, file: string, parsed: ParsedJson): void {
  for (const { key, offset } of 'duplicates' in parsed ? parsed.duplicates : []) {
    const message = `${file} has a duplicate key ${quote(key)}; only the last value counts.`;
    findings.report('json-duplicate-key', { file, offset }, message);
  }
}

/** Warns that a client's manifest or list of servers is passed over because it does not ship, unless `exclude` asks so. */
export function reportWithheld({ tree, findings }: Reading, file: string, consequence: string): void {
  const entry = tree.entry(file);
  if (entry.kind !== 'file' || !entry.file.withheld || entry.leftOut === 'excluded' || findings.mentions(file)) return;
  findings.report('file-withheld', { file }, `${file} does not ship: ${entry.file.withheld}. ${consequence}`);
}
