import { CONFORMING, type Layout, portableLayout, type Traits } from '../../src/adapter/index.js';
import { NAMESPACE } from '../copilot-cli/formats.js';
import { LEGACY_TRAITS, writeLegacy } from '../copilot-cli/layouts.js';
import { legacyFormats, portableFormats } from './formats.js';
import { skills } from './skills.js';

// The editor's own variables, such as ${env:X} and ${userHome}, and a leading ~ in arguments.
const EDITOR_VARIABLE = /\$\{(?:\w+:|[a-z]\w*\}|\/\})/;
const ANY_VARIABLE = /\$\{/;

/** Measured in the Local harness, which is the one that runs when signed out. */
const shared = {
  transports: { ...CONFORMING.transports, sse: 'VS Code tries Streamable HTTP first, then falls back to SSE.' },
  data: undefined,
  setsVariables: false,
  // A tool is named after what its server calls itself, which no bundle decides.
  toolNames: undefined,
  inputs: { environment: 'inherited', placeholder: (input) => (input.default ? undefined : `\${env:${input.name}}`) },
  skills,
  parts: { dialects: ['copilot-cli'], kinds: ['command', 'agent', 'hook', 'rule'] },
} satisfies Partial<Traits>;

export const portable = portableLayout({
  ...shared,
  root: undefined,
  cwd: 'ignored',
  parts: { ...shared.parts, formats: portableFormats, folder: NAMESPACE },
  rewrites: {
    args: new RegExp(`^~|${EDITOR_VARIABLE.source}`),
    env: EDITOR_VARIABLE,
    url: EDITOR_VARIABLE,
    headers: EDITOR_VARIABLE,
  },
});

export const legacy: Layout = {
  id: 'copilot',
  portable: false,
  traits: {
    ...LEGACY_TRAITS,
    ...shared,
    parts: { ...shared.parts, formats: legacyFormats },
    rewrites: { args: /^~|\$\{/, env: ANY_VARIABLE, url: ANY_VARIABLE, headers: ANY_VARIABLE },
  },
  write(draft) {
    writeLegacy(draft);
    // Only beside this manifest does the Local harness find hooks, and tell them the plugin's folder.
    const manifest = draft.files.get('plugin.json');
    const hasHooks = draft.carried.some(({ part }) => part.kind === 'hook');
    if (manifest && hasHooks) draft.files.set('.plugin/plugin.json', manifest);
  },
};
