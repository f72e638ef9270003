import {
  CONFORMING,
  type Draft,
  type Layout,
  metadata,
  portableLayout,
  serverMap,
  type Traits,
  typedRemoteShape,
} from '../../src/adapter/index.js';
import { ALL_METADATA, REFUSED_BY_MODELS, SHELL_VARIABLE, shellPlaceholder } from '../../src/adapter/layouts.js';

import { formats, NAMESPACE } from './formats.js';
import { skills } from './skills.js';

const shared = {
  rewrites: { args: SHELL_VARIABLE, env: SHELL_VARIABLE, url: SHELL_VARIABLE, headers: SHELL_VARIABLE },
  toolNames: { prefix: (_, server) => `${server}-`, longest: 64, beyond: REFUSED_BY_MODELS },
  inputs: { environment: 'inherited', placeholder: shellPlaceholder },
  skills,
  parts: { dialects: ['copilot-cli'], kinds: ['command', 'agent', 'hook', 'rule', 'lsp'], formats },
} satisfies Partial<Traits>;

export const portable = portableLayout({ ...shared, parts: { ...shared.parts, folder: NAMESPACE } });

export const LEGACY_TRAITS: Traits = {
  ...CONFORMING,
  ...shared,
  data: undefined,
  setsVariables: false,
  actsOn:
    /^(?:\.mcp\.json|\.github\/(?:mcp|lsp|plugin\/plugin)\.json|\.(?:claude-)?plugin\/plugin\.json|(?:hooks\/)?hooks\.json|\.?lsp\.json|(?:agents|commands)\/[^/]*\.md|rules\/[^/]*\.mdc)$/,
};

/** A root `plugin.json` with no `$schema`, beside `.mcp.json`. */
export function writeLegacy(draft: Draft): void {
  draft.putJson('plugin.json', { ...metadata(draft, ALL_METADATA), ...draft.fields });
  const mcpServers = serverMap(draft.servers, { remote: typedRemoteShape });
  if (mcpServers) draft.putJson('.mcp.json', { mcpServers });
}

const oauth: Traits['oauth'] = ({ clientId, scopes }) => ({ oauthClientId: clientId, oauthScopes: scopes });

export const legacy: Layout = {
  id: 'copilot',
  portable: false,
  traits: { ...LEGACY_TRAITS, oauth },
  write: writeLegacy,
};
