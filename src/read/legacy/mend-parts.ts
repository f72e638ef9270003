import { describeMend, isCutAtHash, mendFrontmatter } from '../../base/text/mend-frontmatter.js';
import { textFile, textOf } from '../../base/tree/file.js';
import { translated } from '../../model/ledger.js';
import type { Conversion } from './conversion.js';
import type { ClaimedPart } from './parts.js';

/** Quotes the description of each command, agent or rule that YAML would cut short at a `#`. */
export function mendParts(conversion: Conversion, claims: readonly ClaimedPart[]): void {
  // A plugin that is only read keeps its text, so that its author is told.
  if (conversion.context.purpose === 'reading') return;
  for (const path of new Set(claims.flatMap((claim) => claim.path ?? []))) {
    const file = conversion.files.get(path);
    const text = textOf(file) ?? '';
    const mended = isCutAtHash(text) && mendFrontmatter(text, ['description']);
    if (!mended || 'cause' in mended) continue;
    conversion.files.set(path, textFile(mended.text, file?.executable));
    conversion.record(
      'file',
      path,
      mended.mends.map((mend) => translated(describeMend(mend))),
    );
  }
}
