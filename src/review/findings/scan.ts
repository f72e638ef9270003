import { isUtf8 } from 'node:buffer';
import { LIMITS } from '../../base/limits.js';
import { firstBytes } from '../../base/tree/chunks.js';
import { type Files, type PluginFile, sortedFiles, tooLargeFault } from '../../base/tree/file.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import { isProse } from '../paths.js';
import { FINDING_RULES, type FindingRule, HIDDEN_RULE } from './rules.js';

/** More findings of one kind in one file tell a reviewer nothing new. */
const MOST_PER_FILE = 5;

/** Words earlier in a sentence which show that it warns of the thing, or gives it as an example. */
const WARNING =
  /(?:\b(?:never|(?:do not|don't|must not)(?! forget| ask| hesitate)|avoid|block(?:s|ed)?|den(?:y|ies|ied)|dangerous|malicious|rejects?|refuses?|prevents?|detects?|such as)\s|❌)(?:[^.!?;|\n]|\.\S){0,80}$/i;

/** A match that is a prohibition itself, which an earlier one does not excuse. */
const PROHIBITION = /^(?:do not|don't|never|without)\b/i;

/** A converted plugin shares most of its files with its source, and both are searched. */
const searched = new WeakMap<PluginFile, { file: string; findings: Diagnostic[] }>();

/** The lines of a plugin's text files that are worth a reviewer's look. */
export function findingsIn(files: Files): Diagnostic[] {
  return sortedFiles(files).flatMap(([file, content]) => {
    const [hidden] = file.match(HIDDEN_RULE.pattern) ?? [];
    const known = searched.get(content);
    const inText = known?.file === file ? known.findings : findingsInText(file, content);
    searched.set(content, { file, findings: inText });
    if (hidden === undefined) return inText;
    const message = `${HIDDEN_RULE.says(hidden)} in its name.`;
    return [diagnostic(HIDDEN_RULE.code, message, { file, line: 1, column: 1 }), ...inText];
  });
}

function findingsInText(file: string, content: PluginFile): Diagnostic[] {
  const bytes = firstBytes(content, LIMITS.searchedBytes);
  // One stray byte or NUL must not hide a script, so it takes both to count as binary.
  if (bytes.includes(0) && !isUtf8(bytes)) return [];
  const text = new TextDecoder().decode(bytes);
  const found = FINDING_RULES.flatMap((rule) => [...matchesOf(rule, text, isProse(file) && rule !== HIDDEN_RULE)]);
  if (content.size > bytes.length) {
    const message = `It ${tooLargeFault(LIMITS.searchedBytes)}, and is not searched past here.`;
    found.push({ code: 'review-partly-searched', message, offset: text.length });
  }
  return found
    .sort((a, b) => a.offset - b.offset)
    .map(({ code, message, offset }) => diagnostic(code, message, { file, ...positionOf(text, offset) }));
}

/** The first match on each line. */
function* matchesOf({ code, pattern, says }: FindingRule, text: string, excusesWarnings: boolean) {
  let found = 0;
  let lineEnd = -1;
  for (const { 0: match, index: offset } of text.matchAll(pattern)) {
    if (offset < lineEnd) continue;
    const before = text.slice(Math.max(0, offset - 100), offset);
    if (excusesWarnings && !PROHIBITION.test(match) && WARNING.test(before)) continue;
    yield { code, message: `${says(match)}.`, offset };
    lineEnd = text.indexOf('\n', offset);
    if (++found === MOST_PER_FILE || lineEnd < 0) return;
  }
}

function positionOf(text: string, offset: number): { line: number; column: number } {
  const before = text.slice(0, offset);
  return { line: before.split('\n').length, column: offset - before.lastIndexOf('\n') };
}
