import type { Check } from '../check/check.js';
import { checkDuplicateKeys, checkHooks } from './check-hooks.js';
import { neutralParts } from './read.js';

export const checkParts: Check = (checking) => {
  for (const check of [checkReadable, checkDuplicateKeys, checkHooks]) check(checking);
};

/** A part that cannot be parsed reaches no client. */
const checkReadable: Check = ({ plugin, adapters, findings }) => {
  const byFile = new Map(neutralParts(plugin, adapters).unreadable.map((part) => [part.source.file, part]));
  for (const [file, { cause, offset }] of byFile)
    findings.report('part-unreadable', { file, offset }, `${file} ${cause}.`);
};
