import { posix } from 'node:path';
import { type Files, textOf } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';

const CODE = /(^```.*?^```|`[^`\n]*`)/ms;

/** Changes the text of a Markdown document, but not its code. */
export function outsideCode(text: string, change: (prose: string) => string): string {
  return text
    .split(CODE)
    .map((stretch, index) => (index % 2 === 0 ? change(stretch) : stretch))
    .join('');
}

/** Puts each imported file of the package in its import's place, once. Nothing outside the package is read. */
export function inlineImports(
  source: string,
  imports: RegExp | undefined,
  folders: readonly string[],
  files: Files,
  alreadyRead: readonly string[],
): { text: string; missing: string[] } {
  const read = new Set(alreadyRead);
  const missing: string[] = [];
  if (!imports) return { text: source, missing };

  const inline = (text: string, from: readonly string[]): string =>
    outsideCode(text, (prose) =>
      prose.replace(new RegExp(imports, 'g'), (written, target: string) => {
        const candidates = target.startsWith('/') ? [] : from.map((folder) => insidePath(posix.join(folder, target)));
        const path = candidates.find((candidate) => candidate && files.has(candidate));
        const imported = path && textOf(files.get(path));
        if (path === undefined || imported === undefined) {
          // A bare word is more likely a mention than an import.
          if (/^[./]|\.md$/.test(target)) missing.push(target);
          return written;
        }
        if (read.has(path)) return '';
        read.add(path);
        return inline(imported.replaceAll('\r\n', '\n').trim(), [posix.dirname(path)]);
      }),
    );
  return { text: inline(source, folders), missing };
}
