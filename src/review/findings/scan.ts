import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { LIMITS } from '../../limits.js';
import { hasTokenShape } from '../../text/credentials.js';
import { compareText } from '../../text/words.js';
import type { Files, PluginFile } from '../../tree/file.js';
import { sortedFiles } from '../../tree/file.js';
import { isProse } from '../plan/executables.js';
import type { FindingRule } from './rules.js';
import { FINDING_RULES } from './rules.js';

/** More findings of one kind in one file tell a reviewer nothing new. */
const MOST_PER_FILE = 5;

/** Words before a match, in its sentence, which show that the line warns of the thing or gives it as an example. */
const WARNING =
  /(?:\b(?:never|not|don't|avoid|no|block(?:s|ed)?|den(?:y|ies|ied)|dangerous|malicious|reject|refuse|prevent|detect|flag|such as|like|e\.g\.)|❌)(?:[^.!?\n]|\.\S){0,80}$/i;

/** The lines of a plugin's text files that are worth a reviewer's look. */
export function findingsIn(files: Files): Diagnostic[] {
  const located: Diagnostic[] = [];
  for (const [file, content] of sortedFiles(files)) {
    const text = scannableText(content);
    if (text === undefined) continue;
    for (const rule of FINDING_RULES) {
      for (const { offset, match } of matchesOf(rule, text, isProse(file))) {
        const message = `${rule.says(hasTokenShape(match) ? '(a line with a credential)' : match)}.`;
        located.push(diagnostic(rule.code, message, { file, ...positionOf(text, offset) }));
      }
    }
  }
  return located.sort((a, b) => compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0));
}

/** Bytes that are not UTF-8 must not hide a script, so only a NUL near the start marks a file as binary. */
function scannableText(file: PluginFile): string | undefined {
  if (file.size === 0 || file.size > LIMITS.parsedFileBytes) return undefined;
  const bytes = file.read();
  return bytes.subarray(0, 8000).includes(0) ? undefined : new TextDecoder().decode(bytes);
}

function* matchesOf({ pattern, quietWhenWarning }: FindingRule, text: string, isProseFile: boolean) {
  let found = 0;
  let lineEnd = -1;
  for (const { 0: match, index: offset } of text.matchAll(pattern)) {
    if (offset < lineEnd) continue;
    if (isProseFile && quietWhenWarning && WARNING.test(text.slice(Math.max(0, offset - 100), offset))) continue;
    yield { match, offset };
    lineEnd = text.indexOf('\n', offset);
    if (++found === MOST_PER_FILE || lineEnd < 0) return;
  }
}

function positionOf(text: string, offset: number): { line: number; column: number } {
  const before = text.slice(0, offset);
  return { line: before.split('\n').length, column: offset - before.lastIndexOf('\n') };
}
