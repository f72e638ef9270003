import { yieldToSignals } from '../base/process/signals.js';
import { quote } from '../base/text/words.js';
import { chunksOf } from '../base/tree/chunks.js';
import type { PluginFile } from '../base/tree/file.js';
import { insidePath } from '../base/tree/tree.js';
import { diagnostic, within } from '../model/diagnostics/diagnostic.js';
import type { LoadedPlugin } from '../read/load.js';
import { SETTINGS_PLACE } from '../read/standard/settings.js';
import { secretFinder } from './secret-rules.js';
import { SMALL_FILE_BYTES, totalSize } from './snapshot.js';
import type { PackProgress } from './write-archives.js';

/** Longer than the longest secret that a rule matches, so that none hides on the edge between two windows. */
const OVERLAP = 16 * 1024;
const PRINTABLE_RUNS = /[\t\n\r -~]{16,}/g;

/** Reports each private key and token in the files that ship. No report repeats one. */
export async function scanForSecrets(
  plugins: readonly LoadedPlugin[],
  onProgress?: (progress: PackProgress) => void,
): Promise<void> {
  const find = secretFinder();
  const total = totalSize(plugins.flatMap(({ plugin }) => [...(plugin?.files.values() ?? [])]));
  let done = 0;

  /** Where each rule first matches. A binary file has no lines. */
  const firstOfEachRule = async (path: string, file: PluginFile) => {
    const found = new Map<string, { line?: number; column?: number }>();
    for (const { text, firstLine, newBytes } of windowsOf(file)) {
      for (const { rule, offset } of await find(text, file.diskPath ?? path)) {
        if (found.has(rule)) continue;
        const before = text.slice(0, offset);
        const column = offset - before.lastIndexOf('\n');
        found.set(rule, firstLine ? { line: firstLine + lineBreaksIn(before), column } : {});
      }
      done += newBytes;
      onProgress?.({ step: 'scanning', done, total });
      if (file.size > SMALL_FILE_BYTES) await yieldToSignals();
    }
    return found;
  };

  for (const { plugin, findings } of plugins) {
    const exceptions = plugin?.settings.allowSecrets ?? [];
    const unused = new Set(exceptions.entries());
    for (const [file, content] of plugin?.files ?? []) {
      for (const [rule, position] of await firstOfEachRule(file, content)) {
        const allowed = [...unused].find(([, each]) => insidePath(each.file) === file && each.rule === rule);
        if (allowed) unused.delete(allowed);
        const holds = `${file} holds what the rule ${quote(rule)} takes for a secret`;
        const exception = JSON.stringify({ file, rule, reason: '…' });
        const hint = `Revoke it and remove it. If it is harmless, add ${exception} to "allowSecrets" in extensions["dev.plugport"] of plugin.json.`;
        const place = { file, ...position };
        findings.include([
          allowed
            ? diagnostic('secret-allowed', `${holds}, which is allowed: ${quote(allowed[1].reason)}.`, place)
            : diagnostic('secret-in-file', `${holds}.`, { ...place, hint }),
        ]);
      }
    }
    for (const [index, { file, rule }] of unused) {
      const message = `The exception for the rule ${quote(rule)} in ${file} matches nothing.`;
      findings.report('secret-exception-unused', within(SETTINGS_PLACE, 'allowSecrets', index), message);
    }
  }
}

/** A file as overlapping pieces of text. Of a binary file, they are the strings in it. */
function* windowsOf(file: PluginFile): Generator<{ text: string; firstLine?: number; newBytes: number }> {
  let encoding: 'utf8' | 'utf16le' | 'latin1' | undefined;
  let window = '';
  let firstLine = 1;
  for (const chunk of chunksOf(file)) {
    // UTF-16 is what Windows PowerShell's `>` writes.
    encoding ??= chunk[0] === 0xff && chunk[1] === 0xfe ? 'utf16le' : chunk.includes(0) ? 'latin1' : 'utf8';
    if (encoding !== 'latin1') firstLine += lineBreaksIn(window.slice(0, -OVERLAP));
    window = window.slice(-OVERLAP) + chunk.toString(encoding).replace(/^\ufeff/, '');
    const newBytes = chunk.length;
    if (encoding === 'latin1') yield { text: window.match(PRINTABLE_RUNS)?.join('\0') ?? '', newBytes };
    else yield { text: window, firstLine, newBytes };
  }
}

function lineBreaksIn(text: string): number {
  let breaks = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) breaks++;
  return breaks;
}
