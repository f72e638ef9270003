import type { Place } from '../../model/diagnostics/diagnostic.js';

/** An import that the plugin's files do not satisfy. */
export interface UnmetImport {
  /** The package, or else the specifier as written. */
  name: string;
  place: Place;
  /** For a file of the plugin: its path from the root. */
  path?: string;
}

export interface FollowedImports {
  unmet: UnmetImport[];
  /** The scripts whose imports are not followed, since they are past the limit. */
  tooLarge: string[];
}
