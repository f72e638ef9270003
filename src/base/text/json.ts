import { isDeepStrictEqual } from 'node:util';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };
export type JsonPath = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A string as it is, and any other value as JSON. `String` would throw on `{"toString": 1}`. */
export function asText(value: Json | undefined): string {
  return asString(value) ?? JSON.stringify(value) ?? '';
}

/** The strings of a field that takes one string or a list. */
export function asStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** A lookup by a name that a plugin chose, which may be `constructor` or `__proto__`. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function mapValues<T, U>(record: Readonly<Record<string, T>>, change: (value: T, key: string) => U) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

export function filterEntries<T>(record: Readonly<Record<string, T>>, keep: (key: string, value: T) => boolean) {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => keep(key, value)));
}

/** `undefined` for an empty list or object, so that it is left out of generated JSON. */
export function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return value && Object.values(value).some((item) => item !== undefined) ? value : undefined;
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Whether two values would be the same JSON, whatever the order of their keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  const plain = (value: unknown) => JSON.parse(JSON.stringify(value ?? null));
  return isDeepStrictEqual(plain(a), plain(b));
}

export function hasOnlyKeys(record: JsonObject, keys: readonly string[]): boolean {
  return Object.keys(record).every((key) => keys.includes(key));
}
