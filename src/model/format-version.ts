import { asObject } from '../base/text/json.js';

/** The version of every stored format but the receipt of a confined plugin. */
export const FORMAT_VERSION = 1;

export const UPGRADE_HINT = 'Upgrade plugport.';

/** A stored document's format version, if a later plugport wrote it. */
export function laterVersion(document: unknown): number | undefined {
  const { formatVersion } = asObject(document);
  return typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION ? formatVersion : undefined;
}
