import { posix } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { type Files, textOf } from '../../base/tree/file.js';
import { childPath, insidePath } from '../../base/tree/tree.js';

const CODE = /(^```.*?^```|`[^`\n]*`)/ms;

/** Changes the text of a Markdown document, but not its code. */
export function outsideCode(text: string, change: (prose: string) => string): string {
  return text
    .split(CODE)
    .map((stretch, index) => (index % 2 === 0 ? change(stretch) : stretch))
    .join('');
}

/**
 * Puts each imported file of the package in its import's place, once. Nothing outside the package is read.
 * `tooLarge` has the imports that would take the text past its limit, and are left as they are.
 */
export function inlineImports(
  source: string,
  imports: RegExp | undefined,
  folders: readonly string[],
  files: Files,
  alreadyRead: readonly string[],
): { text: string; missing: string[]; tooLarge: string[] } {
  const read = new Set(alreadyRead);
  const missing: string[] = [];
  const tooLarge: string[] = [];
  if (!imports) return { text: source, missing, tooLarge };
  const everywhere = new RegExp(imports, 'g');
  let bytesLeft = LIMITS.definitionBytes - Buffer.byteLength(source);

  const inline = (text: string, from: readonly string[]): string =>
    outsideCode(text, (prose) =>
      prose.replace(everywhere, (written, target: string) => {
        const candidates = target.startsWith('/') ? [] : from.map((folder) => insidePath(childPath(folder, target)));
        const path = candidates.find((candidate) => candidate && files.has(candidate));
        if (path && read.has(path)) return '';
        const size = files.get(path ?? '')?.size ?? 0;
        if (size > Math.max(0, bytesLeft)) {
          tooLarge.push(target);
          return written;
        }
        const imported = path && textOf(files.get(path));
        if (path === undefined || imported === undefined) {
          // A bare word is more likely a mention than an import.
          if (/^[./]|\.md$/.test(target)) missing.push(target);
          return written;
        }
        bytesLeft -= size;
        read.add(path);
        return inline(imported.replaceAll('\r\n', '\n').trim(), [posix.dirname(path)]);
      }),
    );
  return { text: inline(source, folders), missing, tooLarge };
}
