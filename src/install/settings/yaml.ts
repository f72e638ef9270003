import {
  type CST,
  isCollection,
  isMap,
  isPair,
  isScalar,
  isSeq,
  type Pair,
  type ParsedNode,
  parseDocument,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { LIMITS } from '../../base/limits.js';
import { lineBreakOf } from '../../base/text/frontmatter.js';
import { type KeyPath, lineEnd, lineStart, type Span, type Syntax, splice } from './syntax.js';

// Edits are made in the text, since printing the parsed document again would tidy all of it.

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;
type Container = YAMLMap.Parsed | YAMLSeq.Parsed;

const parsed = (text: string) =>
  parseDocument(text, { keepSourceTokens: true, prettyErrors: false, logLevel: 'silent', uniqueKeys: false });
const columnOf = (text: string, offset: number) => offset - lineStart(text, offset);

function pairOf(node: unknown, key: string): ParsedPair | undefined {
  return isMap(node)
    ? (node.items as ParsedPair[]).findLast((pair) => isScalar(pair.key) && pair.key.value === key)
    : undefined;
}

function locate(text: string, at: KeyPath): { node: ParsedNode | null; key?: ParsedNode } {
  let found: ReturnType<typeof locate> = { node: parsed(text).contents };
  for (const step of at) {
    const pair = pairOf(found.node, step);
    found = { node: pair?.value ?? null, key: pair?.key };
  }
  return found;
}

function blankAt(text: string, at: KeyPath): Span | undefined {
  const [start = 0, end = 0] = locate(text, at).node?.range ?? [];
  return /^(?:[[{]\s*[\]}]|null|~)$/.test(text.slice(start, end)) ? { start, end } : undefined;
}

/** Where a container's own dashes or commas stand. */
function offsetsOf({ srcToken }: Container, type: 'seq-item-ind' | 'comma'): number[] {
  const items: readonly CST.CollectionItem[] = srcToken?.items ?? [];
  return items.flatMap(({ start }) => start.filter((token) => token.type === type).map(({ offset }) => offset));
}

function cutLines(text: string, { start, end }: Span): string {
  const [above, below] = [text.slice(0, lineStart(text, start)), text.slice(lineEnd(text, end))];
  return above === '' ? below.replace(/^\r?\n/, '') : above.replace(/\r?\n$/, '') + below;
}

/** Takes a member out with one comma, and with the lines that held nothing else. */
function cutFromFlow(text: string, member: Span, commas: readonly number[], index: number): string {
  const comma = commas[index] ?? commas[index - 1];
  const spans =
    comma === undefined ? [member] : [member, { start: comma, end: comma + (text[comma + 1] === ' ' ? 2 : 1) }];
  return spans
    .sort((a, b) => b.start - a.start)
    .reduce((rest, { start, end }) => {
      const neighbours = rest.slice(lineStart(rest, start), start) + rest.slice(end, lineEnd(rest, end));
      if (neighbours.trim() === '') return cutLines(rest, { start, end });
      // A comment needs the space before it.
      return splice(rest, start, end, rest[end] === '#' && rest[start - 1] !== ' ' ? ' ' : '');
    }, text);
}

export const yamlSyntax: Syntax = {
  blankAt,

  parse(text) {
    const document = parsed(text);
    const [error] = document.errors;
    if (error) return { fault: { cause: error.message.replace(/\s+/g, ' '), offset: error.pos[0] } };
    try {
      return { value: document.toJS({ maxAliasCount: LIMITS.yamlAliases }) ?? undefined };
    } catch (cause) {
      return { fault: { cause: (cause as Error).message, offset: 0 } };
    }
  },

  isEmpty(text, at) {
    const { node, key } = locate(text, at);
    const isBareKey = key !== undefined && /^\s*:\s*$/.test(text.slice(key.range[1], lineEnd(text, key.range[1])));
    return blankAt(text, at) !== undefined || (isBareKey && isScalar(node) && node.value === null);
  },

  insert(text, at, key, value) {
    const { node, key: parentKey } = locate(text, at);
    const alone = key === undefined ? [value] : { [key]: value };
    const inFlow = stringify(alone, {
      collectionStyle: 'flow',
      flowCollectionPadding: false,
      lineWidth: 0,
      version: '1.1',
    }).trimEnd();
    const blank = blankAt(text, at);
    if (blank) return splice(text, blank.start, blank.end, inFlow);
    if (isCollection(node) && node.flow) {
      const inside = node.range[0] + 1;
      return splice(text, inside, inside, inFlow.slice(1, -1) + (node.items.length > 0 ? ', ' : ''));
    }

    const lineBreak = lineBreakOf(text);
    const column = isCollection(node)
      ? columnOf(text, node.range[0])
      : parentKey
        ? columnOf(text, parentKey.range[0]) + 2
        : 0;
    const lines = stringify(alone, { lineWidth: 0, version: '1.1' })
      .trimEnd()
      .split('\n')
      .map((line) => ' '.repeat(column) + line)
      .join(lineBreak);
    if (!parentKey) return /(?:^|\n)$/.test(text) ? text + lines + lineBreak : text + lineBreak + lines;
    const last = isSeq(node) ? (node.items.at(-1) as ParsedNode) : undefined;
    const position = lineEnd(text, last ? text.slice(0, last.range[1]).trimEnd().length : parentKey.range[0]);
    return splice(text, position, position, lineBreak + lines);
  },

  cut(text, at, which) {
    const node = locate(text, at).node as Container;
    const index = typeof which === 'number' ? which : (node.items as unknown[]).indexOf(pairOf(node, which));
    const member = node.items[index] as ParsedNode | ParsedPair;
    const [first, last] = isPair(member) ? [member.key, member.value ?? member.key] : [member, member];
    const [start, end] = [first.range[0], text.slice(0, last.range[1]).trimEnd().length];
    if (node.flow) return cutFromFlow(text, { start, end }, offsetsOf(node, 'comma'), index);
    return cutLines(text, { start: offsetsOf(node, 'seq-item-ind')[index] ?? start, end: Math.max(start, end) });
  },

  cutRoot: (text) => text,
};
