import { asObject, asStrings, type JsonObject } from '../../src/adapter/data.js';
import type { Plugin, Remark } from '../../src/adapter/index.js';
import { MANIFEST_FILE } from '../../src/adapter/layouts.js';

const MOST_PROMPTS = 3;
const LONGEST_PROMPT = 128;
const LISTED_LENGTHS = { displayName: 30, shortDescription: 30, longDescription: 4000, developerName: 80 };
const MOST_CAPABILITIES = 20;

const remark = (field: string, message: string, hint: string): Remark => ({
  message,
  hint,
  place: { file: MANIFEST_FILE, at: [field] },
});

const lengthOf = (text: string) => [...text].length;

/** What Codex itself leaves out of the `interface` among a manifest's fields. */
export function promptLimits(fields: JsonObject): Remark[] {
  const prompts = asStrings(asObject(fields.interface).defaultPrompt);
  if (prompts.length <= MOST_PROMPTS && prompts.every((prompt) => lengthOf(prompt) <= LONGEST_PROMPT)) return [];
  const message = `Codex takes at most ${MOST_PROMPTS} default prompts, of ${LONGEST_PROMPT} characters each.`;
  return [remark('extensions', message, 'Shorten interface.defaultPrompt.')];
}

/** What ChatGPT's public directory refuses. */
export function directoryLimits({ manifest, settings }: Plugin, fields: JsonObject): Remark[] {
  const needs = (field: string, need: string, hint: string) =>
    remark(field, `ChatGPT's public directory ${need}.`, hint);
  const shown = asObject(fields.interface);
  const tooLong = Object.entries(LISTED_LENGTHS).filter(([key, most]) =>
    asStrings(shown[key]).some((text) => lengthOf(text) > most),
  );
  return [
    !/^[\w-]{1,64}$/.test(settings.overrides?.codex?.name ?? manifest.name) &&
      needs(
        'name',
        'takes no dots in a name: only up to 64 letters, digits, "_" and "-"',
        'Set overrides.codex.name before you submit it.',
      ),
    !/^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/.test(manifest.version ?? '') &&
      needs('version', 'needs a semantic version', 'Set a version such as "1.0.0".'),
    ...tooLong.map(([key, most]) =>
      needs('extensions', `takes at most ${most} characters in interface.${key}`, 'Shorten it before you submit.'),
    ),
    asStrings(shown.capabilities).length > MOST_CAPABILITIES &&
      needs('extensions', `takes at most ${MOST_CAPABILITIES} capabilities`, 'Shorten interface.capabilities.'),
  ].filter((found) => found !== false);
}
