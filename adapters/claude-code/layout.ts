import { asObject, unlessEmpty } from '../../src/adapter/data.js';
import { CONFORMING, type Input, type Layout, metadata, serverMap, typedRemoteShape } from '../../src/adapter/index.js';
import { ALL_METADATA, ifNamed, ifUrl, REFUSED_BY_MODELS, shellPlaceholder } from '../../src/adapter/layouts.js';
import { formats } from './formats.js';
import { DATA, ROOT } from './hooks.js';
import { skills } from './skills.js';

export const MANIFEST = '.claude-plugin/plugin.json';
export { DATA, ROOT };

const PLACEHOLDER = /\$\{/;

// The default of a variable that nobody sets yields a `$` after expansion. Headers are expanded twice.
const escapedTimes = (passes: number) => (text: string) =>
  text.replaceAll('${', () => `$${'{PLUGPORT_UNSET:-$}'.repeat(passes)}{`);

function userConfig({ name, title, description, secret, required, default: fallback }: Input) {
  return [
    name,
    {
      type: 'string',
      title: title ?? name,
      description: description ?? name,
      sensitive: secret,
      required,
      default: fallback,
    },
  ];
}

export const layout: Layout = {
  id: 'claude',
  portable: false,
  traits: {
    transports: CONFORMING.transports,
    root: ROOT,
    data: DATA,
    setsVariables: false,
    cwd: 'ignored',
    project: true,
    oauth: ({ clientId, scopes }) => ({ oauth: { clientId, scopes: scopes?.join(' ') } }),
    rewrites: { args: PLACEHOLDER, env: PLACEHOLDER, url: PLACEHOLDER, headers: PLACEHOLDER },
    escape: { url: escapedTimes(1), headers: escapedTimes(2) },
    uniqueUrls: true,
    toolNames: {
      prefix: (plugin, server) => `mcp__plugin_${plugin}_${server}__`,
      longest: 64,
      beyond: REFUSED_BY_MODELS,
    },
    inputs: {
      environment: 'inherited',
      asks: ({ ask }) => ask === true,
      placeholder: (input) => (input.ask ? `\${user_config.${input.name}}` : shellPlaceholder(input)),
    },
    skills,
    parts: { dialects: ['claude-code'], kinds: ['command', 'agent', 'hook', 'lsp', 'asset'], formats },
    keepsSymlinks: true,
    illegalInName: /\s+/g,
    // Qwen Code and OpenClaw take this bundle through the catalog, and would prefer the other manifests to Claude's.
    actsOn:
      /^(?:\.mcp\.json|\.lsp\.json|hooks\/hooks\.json|settings\.json|monitors\/monitors\.json|(?:commands|agents|output-styles)\/.*\.md|\.(?:claude|codex|cursor)-plugin\/.*\.json|(?:gemini|qwen)-extension\.json)$/,
  },
  write(draft) {
    const declared = { ...Object.fromEntries(draft.inputs.map(userConfig)), ...asObject(draft.fields.userConfig) };
    draft.putJson(MANIFEST, {
      ...metadata(draft, { ...ALL_METADATA, author: ifNamed, homepage: ifUrl }),
      ...draft.fields,
      userConfig: unlessEmpty(declared),
      // Inline, because Qwen Code loses servers in .mcp.json when it installs from the catalog.
      mcpServers: serverMap(draft.servers, { remote: typedRemoteShape }),
    });
  },
};
