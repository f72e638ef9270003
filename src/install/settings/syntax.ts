import type { Json } from '../../base/text/json.js';
import type { SyntaxFault } from '../../base/text/parse-json.js';

export type KeyPath = readonly string[];

export interface Span {
  start: number;
  end: number;
}

/** Text edits in one settings language. `cut` is the exact inverse of `insert`, whatever came between the two. */
export interface Syntax {
  /** `undefined` for a file with no value in it. */
  parse(text: string): { value: Json | undefined } | { fault: SyntaxFault };
  /** Where the value at a path is written, if it is blank and so is replaced whole when it is filled. */
  blankAt(text: string, at: KeyPath): Span | undefined;
  /** Adds a member to the map at a path, or with no key an item to the list there. */
  insert(text: string, at: KeyPath, key: string | undefined, value: Json): string;
  cut(text: string, at: KeyPath, member: string | number): string;
  /** Whether the container at a path has nothing in it, not even a comment. */
  isEmpty(text: string, at: KeyPath): boolean;
  /** Takes out the empty top-level value that `insert` made in a file with none. */
  cutRoot(text: string): string;
}

export function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Before the line break. */
export function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}
