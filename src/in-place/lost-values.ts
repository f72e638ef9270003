import { visit } from 'jsonc-parser';
import { isObject, isSameJson, type Json, type JsonPath, own } from '../base/text/json.js';

export function valueAt(document: Json | undefined, at: JsonPath): Json | undefined {
  return at.reduce<Json | undefined>(
    (value, key) => (Array.isArray(value) ? value[Number(key)] : isObject(value) ? own(value, String(key)) : undefined),
    document,
  );
}

/** The places at which `before` says something that `after` does not. */
export function lostValues(before: Json | undefined, after: Json | undefined, at: JsonPath = []): JsonPath[] {
  const isAlike = (isObject(before) && isObject(after)) || (Array.isArray(before) && Array.isArray(after));
  if (!isAlike) return before === undefined || (after !== undefined && isSameJson(before, after)) ? [] : [at];
  return Object.keys(before).flatMap((key) => lostValues(valueAt(before, [key]), valueAt(after, [key]), [...at, key]));
}

export function losesComment(before: string, after: string): boolean {
  let isLost = false;
  visit(before, {
    onComment(offset, length) {
      isLost ||= !after.includes(before.slice(offset, offset + length));
    },
  });
  return isLost;
}
