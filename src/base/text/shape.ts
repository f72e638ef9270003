import { isObject, type Json, type JsonObject, type JsonPath, own } from './json.js';
import { COMMA, quote, sentenceList } from './words.js';

/** What a client takes in one place. Gives the value in that form, or `undefined` once it has been refused. */
export type Shape = (value: Json, fit: Fit) => Json | undefined;
export type Shapes = Readonly<Record<string, Shape>>;

/** For a path as a manifest has it: its plain form, and the parts below it if it is a folder. */
export type Resolve = (written: string) => { path: string; below?: string[] } | undefined;

/** The place of a value in its document, and what has been refused there so far. */
export class Fit {
  constructor(
    readonly resolve: Resolve = () => undefined,
    readonly faults: string[] = [],
    private readonly at: JsonPath = [],
  ) {}

  into(step: string | number): Fit {
    return new Fit(this.resolve, this.faults, [...this.at, step]);
  }

  refuse(clause: string): undefined {
    this.faults.push(`${this.at.length > 0 ? quote(this.at.join('.')) : 'it'} ${clause}`);
  }
}

export const anything: Shape = (value) => value;

export const text: Shape = (value, fit) => (typeof value === 'object' ? fit.refuse('must be text') : String(value));

export const flag: Shape = (value, fit) =>
  /^(?:true|false)$/.test(JSON.stringify(value).replaceAll('"', ''))
    ? String(value) === 'true'
    : fit.refuse('must be true or false');

export const number: Shape = (value, fit) =>
  typeof value === 'number' || (typeof value === 'string' && /^-?\d+(?:\.\d+)?$/.test(value))
    ? Number(value)
    : fit.refuse('must be a number');

/** `shape`, for only the values that pass a test. `what` completes "must be". */
export function where<T extends Json>(shape: Shape, holds: (value: T) => boolean, what: string): Shape {
  return (value, fit) => {
    const fitted = shape(value, fit);
    return fitted === undefined || holds(fitted as T) ? fitted : fit.refuse(`must be ${what}`);
  };
}

export const matching = (pattern: RegExp, what: string) => where(text, (value: string) => pattern.test(value), what);
export const someText = matching(/./s, 'some text');
export const url = where(text, (value: string) => URL.canParse(value), 'a URL');
export const wholeNumber = (least: number) =>
  where(number, (value: number) => Number.isInteger(value) && value >= least, `a whole number from ${least}`);
export const oneOf = (...choices: string[]) =>
  where(text, (value: string) => choices.includes(value), sentenceList(choices.map(quote), 'or'));

/** One item stands for a list of it. */
export function listOf(item: Shape): Shape {
  return (value, fit) =>
    [value].flat().flatMap((each, index) => {
      const fitted = item(each, Array.isArray(value) ? fit.into(index) : fit);
      return fitted === undefined ? [] : [fitted];
    });
}

/** A list of words, or one text with commas. */
export const words: Shape = (value, fit) => listOf(text)(typeof value === 'string' ? value.split(COMMA) : value, fit);

/** An object whose shape depends on each key. A key that is `null` is not set. */
export function entries(shapeOf: (key: string) => Shape): Shape {
  return (value, fit) => {
    if (!isObject(value)) return fit.refuse('must be an object');
    const fitted = Object.entries(value).map(([key, item = null]) => {
      const shape = shapeOf(key);
      return [key, item === null && shape !== anything ? undefined : shape(item, fit.into(key))];
    });
    return Object.fromEntries(fitted.filter(([, item]) => item !== undefined));
  };
}

export const refused =
  (clause: string): Shape =>
  (_, fit) =>
    fit.refuse(clause);

export const mapOf = (item: Shape) => entries(() => item);

export function object(
  fields: Shapes,
  { required = [], closed }: { required?: string[]; closed?: boolean } = {},
): Shape {
  const each = entries((key) => own(fields, key) ?? (closed ? refused('is not a known field') : anything));
  return (value, fit) => {
    const fitted = each(value, fit) as JsonObject | undefined;
    const missing = fitted && required.find((key) => fitted[key] === undefined);
    if (!missing) return fitted;
    return (value as JsonObject)[missing] ? undefined : fit.into(missing).refuse('is missing');
  };
}

interface PathRules {
  /** Each starts with `./`. */
  dotted?: boolean;
  /** A folder is refused, so the parts in it are listed. */
  filesOnly?: boolean;
  /** What may stand in place of a path. */
  inline?: Shape;
}

/** A path in the plugin, or a list of them. */
export function paths({ dotted, filesOnly, inline }: PathRules = {}): Shape {
  const item: Shape = (value, fit) => {
    if (typeof value !== 'string') return inline && isObject(value) ? inline(value, fit) : fit.refuse('must be a path');
    const found = fit.resolve(value);
    if (!found) return fit.refuse(`names ${quote(value)}, which is not in the plugin`);
    if (filesOnly && found.below) return found.below.map((path) => `./${path}`);
    return value.includes('..') || (dotted && !value.startsWith('./')) ? `./${found.path}` : value;
  };
  return (value, fit) => (Array.isArray(value) ? (listOf(item)(value, fit) as Json[]).flat() : item(value, fit));
}
