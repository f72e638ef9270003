import type { Check } from '../check/check.js';
import { neutralParts } from './read.js';

/** A part that cannot be parsed reaches no client. */
export const checkParts: Check = ({ plugin, adapters, findings }) => {
  const byFile = new Map(neutralParts(plugin, adapters).unreadable.map((part) => [part.source.file, part]));
  for (const [file, { cause, offset }] of byFile)
    findings.report('part-unreadable', { file, offset }, `${file} ${cause}.`);
};
