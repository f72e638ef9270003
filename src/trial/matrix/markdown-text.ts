import { printable } from '../../base/text/printable.js';

/** Any text as one line that Markdown shows as it is. Entities also keep a URL from becoming a link. */
export function plain(text: string): string {
  return printable(text.replace(/\s*\n\s*/g, ' ')).replace(
    /[\\`*[\]<>&|~$@#]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi,
    (character) => `&#${character.charCodeAt(0)};`,
  );
}

export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map(plain).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}
