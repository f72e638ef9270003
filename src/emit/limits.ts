import { count, quote } from '../base/text/words.js';
import type { Draft } from '../model/contract/draft.js';
import { MANIFEST_FILE } from '../model/standard.js';

/** A tool's name is not known before its server runs. With less room than this, ordinary ones do not fit. */
const USUAL_TOOL_NAME = 16;

/** Warns of each server whose name leaves its tools too little of the length that the client allows them. */
export function checkToolNames(draft: Draft): void {
  const { toolNames } = draft.traits;
  if (!toolNames) return;
  for (const server of draft.servers) {
    const prefix = toolNames.prefix(draft.name, server.name);
    const room = toolNames.longest - prefix.length;
    if (room >= USUAL_TOOL_NAME) continue;
    const left = room > 0 ? `only ${count(room, 'character')}` : 'nothing';
    const hasPluginName = prefix !== toolNames.prefix('', server.name);
    draft.warnOfLimit({
      message: `${draft.label} puts ${quote(prefix)} before each tool's name, which leaves ${left} of ${toolNames.longest}. ${toolNames.beyond}`,
      hint: `Shorten the server's name${hasPluginName ? `, or set a shorter overrides.${draft.context.owner.id}.name` : ''}.`,
      place: 'source' in server ? { ...server.source.origin, onKey: true } : { file: MANIFEST_FILE },
    });
  }
}
