import {
  asObject,
  asString,
  asStrings,
  asText,
  filterEntries,
  hasOnlyKeys,
  type Json,
  type JsonObject,
  mapValues,
  unlessEmpty,
} from '../../src/adapter/data.js';
import type { LegacyFormat } from '../../src/adapter/dialects.js';
import { MANIFEST } from './layouts.js';

function readVariables(value: Json) {
  const { properties, required } = asObject(value);
  const variables = mapValues(asObject(properties), asObject);
  const inputs = mapValues(variables, ({ title, description, writeOnly, default: fallback }, name) => ({
    title: asString(title),
    description: asString(description),
    secret: writeOnly === true || undefined,
    required: asStrings(required).includes(name) || undefined,
    default: fallback === undefined ? undefined : asText(fallback),
  }));
  const plainKeys = ['type', 'title', 'description', 'writeOnly', 'default'];
  const isPlain = (variable: JsonObject) => variable.type === 'string' && hasOnlyKeys(variable, plainKeys);
  const others = unlessEmpty(filterEntries(variables, (_, variable) => !isPlain(variable)));
  return { inputs, rest: others && { properties: others } };
}

export const legacy: LegacyFormat = {
  precedence: [MANIFEST, '.claude-plugin/plugin.json', 'portable'],
  projectParts: ['.cursor/commands', '.cursor/agents', '.cursor/rules', '.cursor/hooks.json', '.cursor/mcp.json'],
  borrowedCatalogs: ['.claude-plugin/marketplace.json'],
  marks: /\$\{CURSOR_PLUGIN_ROOT\}|"(?:before|after)[A-Z]\w+"\s*:/,
  understands: ['claude-code'],
  servers: {
    files: ['.mcp.json', 'mcp.json'],
    declared: 'overrides',
    startsIn: 'project',
    variablePrefix: 'env:',
    ownPlaceholders: ['${workspaceFolder}', '${workspaceFolderBasename}', '${userHome}'],
    knownFields: ['auth', 'envFile', 'enabledTools'],
  },
  declarations: { field: 'variables', read: readVariables },
};
