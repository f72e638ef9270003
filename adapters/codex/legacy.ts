import { asObject, asStrings, type JsonObject, mapValues, unlessEmpty } from '../../src/adapter/data.js';
import type { LegacyFormat } from '../../src/adapter/dialects.js';
import { MANIFEST, NAMESPACE_FIELDS } from './layouts.js';

function normalize({ env_vars, http_headers, env_http_headers, bearer_token_env_var, ...entry }: JsonObject) {
  const forwarded = asStrings(env_vars).map((name) => [name, `\${${name}:-}`]);
  const headers = {
    ...asObject(entry.headers),
    ...asObject(http_headers),
    ...mapValues(asObject(env_http_headers), (name) => `\${${name}:-}`),
    ...(bearer_token_env_var ? { Authorization: `Bearer \${${bearer_token_env_var}}` } : {}),
  };
  return {
    ...entry,
    env: unlessEmpty({ ...Object.fromEntries(forwarded), ...asObject(entry.env) }),
    headers: unlessEmpty(headers),
  };
}

export const legacy: LegacyFormat = {
  precedence: ['portable', MANIFEST, '.claude-plugin/plugin.json', '.cursor-plugin/plugin.json'],
  projectParts: ['.codex/agents', '.codex/hooks.json', '.codex/config.toml'],
  borrowedCatalogs: ['.claude-plugin/marketplace.json', '.cursor-plugin/marketplace.json'],
  ownHookData: true,
  namespaceFields: NAMESPACE_FIELDS,
  pointers: { hook: 'hooks', app: 'apps' },
  understands: ['claude-code'],
  servers: {
    files: ['.mcp.json'],
    declared: 'replaces',
    startsIn: 'project',
    cwdFromPlugin: true,
    knownFields: [
      'enabled',
      'required',
      'startup_timeout_sec',
      'tool_timeout_sec',
      'enabled_tools',
      'disabled_tools',
      'oauth',
      'oauth_resource',
      'scopes',
    ],
    normalize,
  },
};
