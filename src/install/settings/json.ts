import { getNodeValue, type Node, type ParseError, parseTree, stripComments } from 'jsonc-parser';
import { lineBreakOf } from '../../base/text/frontmatter.js';
import type { Json } from '../../base/text/json.js';
import { parseLooseJson } from '../../base/text/parse-json.js';
import { type KeyPath, lineEnd, lineStart, type Syntax, splice } from './syntax.js';

// The library's own `modify` reformats an entry's neighbours, and drops their comments.

const endOf = (node: Node) => node.offset + node.length;
const memberOf = (node: Node | undefined, key: string) =>
  node?.children?.findLast(({ children }) => children?.[0]?.value === key);
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';

function nodeAt(text: string, at: KeyPath): Node | undefined {
  return at.reduce(
    (node, key) => memberOf(node, key)?.children?.[1],
    parseTree(text, [], { allowTrailingComma: true }),
  );
}

/** The offset of the comma after a member, if it has one. */
function commaAfter(text: string, member: Node): number | undefined {
  const rest = text.slice(endOf(member), endOf(member.parent as Node));
  const gap = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/.exec(rest)?.[0].length ?? 0;
  return rest[gap] === ',' ? endOf(member) + gap : undefined;
}

/** Where the white space before an offset begins. The spaces that end a comment's line are the comment's. */
function spaceBefore(text: string, offset: number): number {
  const start = text.slice(0, offset).trimEnd().length;
  const lineBreak = text.slice(start, offset).search(/\r?\n/);
  return start + Math.max(0, lineBreak);
}

function formatted(text: string, value: Json, indent: string): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return JSON.stringify(value, null, unit).replaceAll('\n', lineBreakOf(text) + indent);
}

function isEmpty(text: string, at: KeyPath): boolean {
  const node = nodeAt(text, at);
  return node !== undefined && /^(?:[[{]\s*[\]}]|null)$/.test(text.slice(node.offset, endOf(node)));
}

export const jsonSyntax: Syntax = {
  isEmpty,

  parse(text) {
    if (stripComments(text).trim() === '') return { value: undefined };
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true });
    const described = errors[0] && parseLooseJson(text);
    if (described && 'fault' in described) return described;
    return root && !errors[0] ? { value: getNodeValue(root) } : { fault: { cause: 'it is malformed', offset: 0 } };
  },

  blankAt(text, at) {
    const node = nodeAt(text, at);
    return node && isEmpty(text, at) ? { start: node.offset, end: endOf(node) } : undefined;
  },

  insert(text, at, key, value) {
    const node = nodeAt(text, at);
    const alone = key === undefined ? [value] : { [key]: value };
    if (!node) return formatted(text, alone, '') + lineBreakOf(text) + text;
    if (isEmpty(text, at))
      return splice(text, node.offset, endOf(node), formatted(text, alone, indentAt(text, node.offset)));

    const last = node.children?.at(-1);
    const position = spaceBefore(text, endOf(node) - 1);
    const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
    const isOnOwnLine = text.slice(position, endOf(node)).includes('\n');
    const indent = last ? indentAt(text, last.offset) : `${indentAt(text, node.offset)}  `;
    const member = isOnOwnLine
      ? lineBreakOf(text) + indent + label + formatted(text, value, indent)
      : ` ${label}${JSON.stringify(value)}`;
    if (last && commaAfter(text, last) !== undefined) return splice(text, position, position, `${member},`);
    const added = splice(text, position, position, member);
    return last ? splice(added, endOf(last), endOf(last), ',') : added;
  },

  cut(text, at, which) {
    const node = nodeAt(text, at) as Node;
    const siblings = node.children ?? [];
    const member = (typeof which === 'number' ? siblings[which] : memberOf(node, which)) as Node;
    const previous = siblings[siblings.indexOf(member) - 1];
    const following = commaAfter(text, member);
    const end = following === endOf(member) ? following + 1 : endOf(member);
    // The line break stays when a comment follows, or when the line above would swallow what does.
    const start = spaceBefore(text, member.offset);
    const keepsBreak = /\n/.test(text.slice(start, member.offset)) && text.slice(end, lineEnd(text, end)).trim() !== '';
    const withoutFarComma = following !== undefined && following >= end ? splice(text, following, following + 1) : text;
    const without = splice(withoutFarComma, keepsBreak ? member.offset : start, end);
    const comma = following === undefined && previous ? commaAfter(text, previous) : undefined;
    return comma === undefined ? without : splice(without, comma, comma + 1);
  },

  cutRoot: (text) => text.replace(/^\{\s*\}\r?\n/, ''),
};
