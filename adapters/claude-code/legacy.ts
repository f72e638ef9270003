import {
  asObject,
  asString,
  asText,
  filterEntries,
  hasOnlyKeys,
  type Json,
  type JsonObject,
  mapValues,
  unlessEmpty,
} from '../../src/adapter/data.js';
import type { LegacyFormat } from '../../src/adapter/dialects.js';

function readUserConfig(value: Json) {
  const options = mapValues(asObject(value), asObject);
  const inputs = mapValues(options, ({ title, description, sensitive, required, default: fallback }) => ({
    title: asString(title),
    description: asString(description),
    secret: sensitive === true || undefined,
    required: required === true || undefined,
    default: fallback === undefined ? undefined : asText(fallback),
  }));
  const plainKeys = ['type', 'title', 'description', 'sensitive', 'required', 'default'];
  const isPlain = (option: JsonObject) => option.type === 'string' && hasOnlyKeys(option, plainKeys);
  return { inputs, rest: unlessEmpty(filterEntries(options, (_, option) => !isPlain(option))) };
}

export const legacy: LegacyFormat = {
  precedence: ['.claude-plugin/plugin.json'],
  projectParts: ['.claude/commands', '.claude/agents', '.claude/rules', '.claude/settings.json'],
  signs: ['.mcp.json', '.lsp.json', 'commands', 'agents', 'hooks/hooks.json'],
  marks: /\$\{CLAUDE_PLUGIN_ROOT\}|"(?:PreToolUse|PostToolUse|UserPromptSubmit|Stop)"/,
  servers: {
    files: ['.mcp.json'],
    declared: 'overrides',
    startsIn: 'project',
    variablePrefix: 'user_config.',
    ownPlaceholders: ['${CLAUDE_PROJECT_DIR}'],
    knownFields: ['oauth', 'headersHelper', 'timeout', 'alwaysLoad'],
  },
  declarations: { field: 'userConfig', read: readUserConfig },
};
