import { neutralParts } from '../parts/read.js';
import type { Check } from './check.js';
import { checkDuplicateKeys, checkHooks } from './hooks.js';

export const checkParts: Check = (checking) => {
  for (const check of [checkReadable, checkDuplicateKeys, checkHooks]) check(checking);
};

/** A part that cannot be parsed reaches no client. */
const checkReadable: Check = ({ plugin, adapters, findings }) => {
  // An agent has a check of its own.
  const unreadable = neutralParts(plugin, adapters).unreadable.filter(({ source }) => source.kind !== 'agent');
  const byFile = new Map(unreadable.map((part) => [part.source.file, part]));
  for (const [file, { cause, offset }] of byFile)
    findings.report('part-unreadable', { file, offset }, `${file} ${cause}.`);
};
