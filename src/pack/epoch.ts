import { quote } from '../base/text/words.js';
import { PlugportError } from '../model/diagnostics/error.js';

/** Zip has no times before 1980, and this one stays after it in every time zone. */
const DEFAULT_EPOCH = Date.UTC(2000, 0) / 1000;
const LATEST_EPOCH = 2 ** 31 - 1;

/** The time of every archive entry, from the value of `SOURCE_DATE_EPOCH`. */
export function parseEpoch(value: string | undefined): number {
  if (!value) return DEFAULT_EPOCH;
  if (/^\d+$/.test(value) && Number(value) <= LATEST_EPOCH) return Number(value);
  throw new PlugportError('usage', `SOURCE_DATE_EPOCH is ${quote(value)}, not a time in seconds from 1970 to 2038.`, {
    hint: 'Unset it, or take it from the commit: SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)',
  });
}
