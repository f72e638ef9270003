import { type Document, isMap, isScalar, type Pair, type ParsedNode } from 'yaml';
import { LIMITS } from '../limits.js';
import { isObject, type JsonObject } from './json.js';
import { isTooDeep, type SyntaxFault, TOO_DEEP } from './parse-json.js';
import { parseYamlDocument } from './parse-yaml.js';
import { quickFields } from './quick-yaml.js';
import { yamlFault } from './yaml-fault.js';

/** Where the YAML block and the body of a Markdown file lie. */
export interface FrontmatterBlock {
  start: number;
  end: number;
  bodyStart: number;
}

export interface Frontmatter extends FrontmatterBlock {
  fields: JsonObject;
}

export function findFrontmatter(text: string): FrontmatterBlock | undefined {
  const opening = /^---[ \t]*\r?\n/.exec(text);
  if (!opening) return undefined;
  const start = opening[0].length;
  const fence = /(?<=\n)---[ \t]*(?:\r?\n|$)/g;
  fence.lastIndex = start;
  const closing = fence.exec(text);
  return closing ? { start, end: closing.index, bodyStart: fence.lastIndex } : undefined;
}

/** Why a block is not parsed at all, however leniently. */
export function lengthFault(yaml: string): string | undefined {
  const { frontmatterCharacters: characters, frontmatterLines: lines } = LIMITS;
  if (yaml.length > characters) return `it is longer than ${characters.toLocaleString('en')} characters`;
  const hasTooManyLines = yaml.length > lines && yaml.split('\n').length - 1 > lines;
  return hasTooManyLines ? `it is longer than ${lines.toLocaleString('en')} lines` : undefined;
}

type YamlVersion = '1.1' | '1.2';

/** Each target, and each finding's place, asks for the same block again. A short one is not worth its memory. */
const longBlocks = new Map<string, Document.Parsed>();
const KEPT = { leastCharacters: 2000, blocks: 8 };

function parseBlock(text: string, block: FrontmatterBlock, version: YamlVersion = '1.2'): Document.Parsed {
  const yaml = text.slice(block.start, block.end);
  if (yaml.length < KEPT.leastCharacters) return parseYamlDocument(yaml, version);
  const document = longBlocks.get(version + yaml) ?? parseYamlDocument(yaml, version);
  if (longBlocks.size > KEPT.blocks) longBlocks.clear();
  longBlocks.set(version + yaml, document);
  return document;
}

function whyNoFrontmatter(text: string): string {
  if (/^---[ \t]*\r(?!\n)/.test(text)) return 'its lines end in CR alone; save it with LF or CRLF';
  return /^---\s/.test(text) ? 'no "---" line closes it' : 'the first line must be "---"';
}

export function parseFrontmatter(text: string, version?: YamlVersion): Frontmatter | { fault: SyntaxFault } {
  const block = findFrontmatter(text);
  if (!block) return { fault: { cause: whyNoFrontmatter(text), offset: 0 } };
  const yaml = text.slice(block.start, block.end);
  const tooLong = lengthFault(yaml);
  if (tooLong) return { fault: { cause: tooLong, offset: 0 } };
  const quick = version === undefined ? quickFields(yaml) : undefined;
  if (quick) return { ...block, fields: quick };
  const document = parseBlock(text, block, version);
  const [error] = document.errors;
  if (error) {
    const { cause, offset } = yamlFault(text.slice(block.start, block.end), error);
    return { fault: { cause, offset: block.start + offset } };
  }
  try {
    const fields: unknown = document.toJS({ maxAliasCount: LIMITS.yamlAliases }) ?? {};
    if (isTooDeep(fields)) return { fault: { cause: TOO_DEEP, offset: block.start } };
    if (isObject(fields)) return { ...block, fields };
    return { fault: { cause: 'it must be "key: value" lines', offset: block.start } };
  } catch (error) {
    return { fault: { cause: (error as Error).message, offset: block.start } };
  }
}

/** A top-level field as written, with its place in the whole file. */
export interface WrittenField {
  start: number;
  /** Just past the line break that ends the value. */
  end: number;
  value: ParsedNode | null;
  /** The value as the author typed it, so that `1.0` is not `1`. */
  source(node: ParsedNode): string;
}

export function writtenField(text: string, key: string): WrittenField | undefined {
  const block = findFrontmatter(text);
  const contents = block && parseBlock(text, block).contents;
  if (!block || !isMap(contents)) return undefined;
  const pair = (contents.items as Pair<ParsedNode, ParsedNode | null>[]).find(
    (item) => isScalar(item.key) && item.key.value === key,
  );
  if (!pair) return undefined;
  const valueEnd = block.start + (pair.value ?? pair.key).range[1];
  return {
    start: block.start + pair.key.range[0],
    end: contents.flow ? valueEnd : text.indexOf('\n', valueEnd - 1) + 1,
    value: pair.value,
    source: (node) => text.slice(block.start + node.range[0], block.start + node.range[1]).trim(),
  };
}

export function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

type FieldValue = string | boolean | Record<string, string> | undefined;

/** Sets or removes one field and leaves every other line as it is. The text must have frontmatter. */
export function setField(text: string, key: string, value: FieldValue): string {
  const block = findFrontmatter(text);
  if (!block) return text;
  const lineBreak = lineBreakOf(text);
  if (text.slice(block.start).trimStart().startsWith('{')) {
    // The whole block is one flow mapping, so there are no lines to keep.
    const fields = { ...parseBlock(text, block).toJS(), [key]: value };
    return `${text.slice(0, block.start)}${JSON.stringify(fields)}${lineBreak}${text.slice(block.end)}`;
  }
  const { start, end } = writtenField(text, key) ?? { start: block.end, end: block.end };
  const lines = fieldLines(key, value).map((line) => line + lineBreak);
  return text.slice(0, start) + lines.join('') + text.slice(end);
}

function fieldLines(key: string, value: FieldValue): string[] {
  if (value === undefined) return [];
  if (typeof value === 'boolean') return [`${key}: ${value}`];
  if (typeof value === 'string') return [`${key}: ${yamlString(value)}`];
  const entries = Object.entries(value).map(([name, item]) => `  ${yamlString(name)}: ${yamlString(item)}`);
  return entries.length > 0 ? [`${key}:`, ...entries] : [];
}

/** Bare when no YAML version could read it as anything else; otherwise quoted. */
export function yamlString(text: string): string {
  const isPlainWord = /^[a-z][a-z0-9-]*$/.test(text) && !/^(?:true|false|null|yes|no|on|off|y|n)$/.test(text);
  return isPlainWord ? text : JSON.stringify(text);
}
