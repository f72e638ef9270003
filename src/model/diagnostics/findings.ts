import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { writtenField } from '../../base/text/frontmatter.js';
import { compareText } from '../../base/text/words.js';
import { textOf } from '../../base/tree/file.js';
import { type FileTree, fileAt } from '../../base/tree/tree.js';
import type { Code } from './codes.js';
import { type Details, type Diagnostic, diagnostic, type Place } from './diagnostic.js';

const EXCERPT_LENGTH = 160;

/** Collects one plugin's diagnostics, and turns their places into lines and columns. */
export class Findings {
  readonly #found: Diagnostic[] = [];
  readonly #texts = new Map<string, SourceText>();
  readonly #files = new Set<string | undefined>();
  #movedFrom: ReadonlyMap<string, string> = new Map();
  #hidesExcerpts = false;

  constructor(private readonly tree: FileTree) {}

  /** From now on, a finding in a file that a conversion moved names the path that the author can open. */
  followMoves(movedFrom: ReadonlyMap<string, string>): void {
    this.#movedFrom = movedFrom;
  }

  /** For a source whose lines may hold keys. */
  hideExcerpts(): void {
    this.#hidesExcerpts = true;
  }

  report(
    code: Code,
    place: Place,
    message: string,
    details: Pick<Details, 'hint' | 'target' | 'part' | 'severity'> = {},
  ): void {
    const position = this.#locate({ ...place, file: this.#movedFrom.get(place.file) ?? place.file });
    this.include([{ ...diagnostic(code, message, { file: place.file, ...details }), ...position }]);
  }

  include(diagnostics: readonly Diagnostic[]): void {
    for (const found of diagnostics) {
      const { file = '', message } = found;
      const written = this.#movedFrom.get(file);
      this.#found.push(written ? { ...found, file: written, message: message.replace(file, () => written) } : found);
      this.#files.add(written ?? found.file);
    }
  }

  mentions(file: string): boolean {
    return this.#files.has(this.#movedFrom.get(file) ?? file);
  }

  list(): Diagnostic[] {
    const lineOf = ({ file, line }: Diagnostic) => `${file}:${line}`;
    const secretLines = new Set(this.#found.filter(({ code }) => code === 'literal-credential').map(lineOf));
    return this.#found
      .map((found) =>
        this.#hidesExcerpts || secretLines.has(lineOf(found)) ? { ...found, excerpt: undefined } : found,
      )
      .sort((a, b) => compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0));
  }

  #locate(place: Place): Pick<Diagnostic, 'line' | 'column' | 'excerpt'> {
    if (place.at === undefined && place.offset === undefined) return { line: 1, column: 1 };
    let text = this.#texts.get(place.file);
    if (!text) {
      text = new SourceText(textOf(fileAt(this.tree, place.file)) ?? '');
      this.#texts.set(place.file, text);
    }
    return text.position(place.offset ?? text.offsetOf(place));
  }
}

class SourceText {
  readonly #lineStarts = [0];
  readonly #members = new Map<Node, Map<string, Node>>();
  #json: Node | undefined;

  constructor(private readonly text: string) {
    for (const match of text.matchAll(/\n/g)) this.#lineStarts.push(match.index + 1);
  }

  /** The offset of the deepest part of the path that the file has. */
  offsetOf({ file, at = [], onKey }: Place): number {
    if (!file.endsWith('.json')) return writtenField(this.text, String(at[0]))?.start ?? 0;
    this.#json ??= parseTree(this.text);
    let node = this.#json;
    for (const step of at) {
      const child = node && this.#child(node, step);
      if (!child) return (node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0;
      node = child;
    }
    return (onKey ? node?.parent : node)?.offset ?? 0;
  }

  position(offset: number): Pick<Diagnostic, 'line' | 'column' | 'excerpt'> {
    let [low, high] = [0, this.#lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const start = this.#lineStarts[low] ?? 0;
    const column = offset - start + 1;
    const excerpt = this.text.slice(start, start + EXCERPT_LENGTH).split(/\r?\n/, 1)[0];
    return { line: low + 1, column, excerpt: column <= EXCERPT_LENGTH && excerpt ? excerpt : undefined };
  }

  // Indexed, so that a finding in each of many servers does not scan them all.
  #child(node: Node, step: string | number): Node | undefined {
    if (node.type !== 'object') return findNodeAtLocation(node, [Number(step)]);
    let members = this.#members.get(node);
    if (!members) {
      const pairs = (node.children ?? []).map(({ children = [] }) => [children[0]?.value, children[1]]);
      members = new Map(pairs as [string, Node][]);
      this.#members.set(node, members);
    }
    return members.get(String(step));
  }
}
