import { missingFrom, unique } from '../../base/lists.js';
import type { Detail } from './model.js';

export const widening = (text: string): Detail => ({ text, widens: true });
export const neutral = (text: string): Detail => ({ text, widens: false });

/** Any change to such a value widens: even taking it away may lift a restriction. */
export function valueChange(label: string, old: string | undefined, next: string | undefined): Detail[] {
  if (old === next) return [];
  if (old === undefined) return [widening(`${label} ${next}`)];
  return [widening(next === undefined ? `no longer ${label} ${old}` : `${label} ${next} (was ${old})`)];
}

export function recordChanges(
  label: string,
  old: Readonly<Record<string, string>> = {},
  next: Readonly<Record<string, string>> = {},
): Detail[] {
  const pair = (record: typeof old, name: string) =>
    Object.hasOwn(record, name) ? `${name}=${record[name]}` : undefined;
  const names = unique([...Object.keys(next), ...Object.keys(old)]);
  return names.flatMap((name) => valueChange(label, pair(old, name), pair(next, name)));
}

/** A new item widens unless an old one includes it. Losing one never does. */
export function listChanges(
  label: string,
  old: readonly string[] = [],
  next: readonly string[] = [],
  includes: (wide: string, narrow: string) => boolean = () => false,
): Detail[] {
  return [
    ...missingFrom(old, next).map((item) => ({
      text: `${label} ${item}`,
      widens: !old.some((wide) => includes(wide, item)),
    })),
    ...missingFrom(next, old).map((item) => neutral(`no longer ${label} ${item}`)),
  ];
}

/** A restriction that is lifted widens; one that is imposed does not. */
export function restrictionChange(state: string, old: boolean | undefined, next: boolean): Detail[] {
  if (next === (old ?? false)) return [];
  return [next ? neutral(`is ${state}`) : widening(`is no longer ${state}`)];
}
