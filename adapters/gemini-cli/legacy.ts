import { asObject, asString, asText, hasOnlyKeys, type Json, unlessEmpty } from '../../src/adapter/data.js';
import type { LegacyFormat } from '../../src/adapter/dialects.js';
import { MANIFEST } from './layout.js';

function readSettings(value: Json) {
  const settings = [value].flat().map(asObject);
  const inputs = settings.map(({ name, description, envVar, sensitive }) => [
    asText(envVar),
    { title: asString(name), description: asString(description), secret: sensitive === true || undefined },
  ]);
  const others = settings.filter((setting) => !hasOnlyKeys(setting, ['name', 'description', 'envVar', 'sensitive']));
  return { inputs: Object.fromEntries(inputs), rest: unlessEmpty(others) };
}

export const legacy: LegacyFormat = {
  precedence: [MANIFEST],
  projectParts: ['.gemini/commands', '.gemini/agents', '.gemini/settings.json'],
  marks: /\$\{extensionPath\}|"(?:BeforeTool|AfterTool|BeforeAgent|AfterAgent)"|^(?:kind|max_turns|timeout_mins):/m,
  servers: {
    files: [],
    declared: 'replaces',
    startsIn: 'project',
    bareVariables: true,
    spellings: { '${/}': '/', '${pathSeparator}': '/' },
    ownPlaceholders: ['${workspacePath}'],
    knownFields: ['timeout', 'includeTools', 'excludeTools', 'oauth', 'authProviderType', 'description'],
    normalize: ({ httpUrl, ...entry }) => (httpUrl === undefined ? entry : { ...entry, type: 'http', url: httpUrl }),
  },
  declarations: { field: 'settings', exported: true, read: readSettings },
};
