import type { JsonObject } from '../../src/adapter/data.js';
import type { LegacyFormat } from '../../src/adapter/dialects.js';
import { legacy as gemini } from '../gemini-cli/legacy.js';
import { MANIFEST } from './layouts.js';

/** `url` means SSE here, whatever `type` says. */
function normalize({ httpUrl, ...entry }: JsonObject): JsonObject {
  if (httpUrl !== undefined) return { ...entry, type: 'http', url: httpUrl };
  return entry.url === undefined ? entry : { ...entry, type: 'sse' };
}

export const legacy: LegacyFormat = {
  precedence: ['portable', MANIFEST, ...gemini.precedence, '.claude-plugin/plugin.json'],
  projectParts: ['.qwen/commands', '.qwen/agents', '.qwen/settings.json'],
  understands: ['claude-code', 'gemini-cli'],
  servers: { ...gemini.servers, normalize },
  declarations: gemini.declarations,
};
