import { DATA_PLACEHOLDER, ROOT_PLACEHOLDER } from './standard.js';

export type Folder = 'root' | 'data';
export type Piece = string | { folder: Folder } | { input: string };

/** A server's text, split so that literal text is never mistaken for a placeholder again. */
export type Template = readonly Piece[];

export const ROOT: Piece = { folder: 'root' };
export const DATA: Piece = { folder: 'data' };

interface Vocabulary {
  folders: boolean;
  inputs?: ReadonlySet<string>;
}

export function parseTemplate(text: string, { folders, inputs }: Vocabulary): Template {
  return joinPieces(
    text.split(/(\$\{\w+\})/).map((part, index): Piece => {
      if (index % 2 === 0) return part;
      if (folders && part === ROOT_PLACEHOLDER) return ROOT;
      if (folders && part === DATA_PLACEHOLDER) return DATA;
      const name = part.slice(2, -1);
      return inputs?.has(name) ? { input: name } : part;
    }),
  );
}

/** Merges neighbouring text and drops empty text. */
export function joinPieces(pieces: Iterable<Piece>): Template {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') joined[joined.length - 1] = last + piece;
    else if (piece !== '') joined.push(piece);
  }
  return joined;
}

export interface Spelling {
  root?: string;
  data?: string;
  input?(name: string): string;
  text?(literal: string): string;
}

/** Writes a template in a client's syntax; by default, in the standard's. */
export function renderTemplate(template: Template, spelling: Spelling = {}): string {
  const { root = ROOT_PLACEHOLDER, data = DATA_PLACEHOLDER } = spelling;
  return template
    .map((piece) => {
      if (typeof piece === 'string') return spelling.text?.(piece) ?? piece;
      if ('input' in piece) return spelling.input?.(piece.input) ?? `\${${piece.input}}`;
      return piece.folder === 'root' ? root : data;
    })
    .join('');
}

export function isFolder(piece: Piece | undefined, folder?: Folder): boolean {
  return typeof piece === 'object' && 'folder' in piece && (folder === undefined || piece.folder === folder);
}

export function literalsOf(template: Template): string[] {
  return template.filter((piece) => typeof piece === 'string');
}

export function inputsOf(template: Template): string[] {
  return template.flatMap((piece) => (typeof piece === 'object' && 'input' in piece ? [piece.input] : []));
}

/** The path below `folder` when the template is exactly such a path. */
export function pathBelow(folder: Folder, [first, rest = '', ...more]: Template = []): string | undefined {
  const isPath = isFolder(first, folder) && typeof rest === 'string' && more.length === 0 && /^(?:\/|$)/.test(rest);
  return isPath ? rest.replace(/^\/+/, '') : undefined;
}
