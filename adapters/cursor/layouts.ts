import { serverMap, typedRemoteShape } from '../../src/emit/client-server.js';
import { ALL_METADATA, ifUrl, metadata } from '../../src/emit/fields.js';
import { portableLayout } from '../../src/emit/portable-layout.js';
import type { Layout } from '../../src/model/adapter.js';
import type { Input } from '../../src/model/plugin.js';
import type { Author } from '../../src/model/standard.js';
import { CONFORMING, shellPlaceholder, type Traits } from '../../src/model/traits.js';
import { asObject, type JsonObject, unlessEmpty } from '../../src/text/json.js';
import { formats } from './formats.js';
import { ROOT } from './hooks.js';

export const MANIFEST = '.cursor-plugin/plugin.json';
export { ROOT };

const PLACEHOLDER = /\$\{/;

/** One lenient loader reads every format, so most traits hold for both layouts. */
const shared = {
  transports: { ...CONFORMING.transports, sse: 'Cursor tries Streamable HTTP first, then falls back to SSE.' },
  data: undefined,
  setsVariables: false,
  rewrites: { args: PLACEHOLDER, env: PLACEHOLDER, url: PLACEHOLDER, headers: PLACEHOLDER },
  skills: { root: ROOT },
  keepsSymlinks: false,
  actsOn:
    /^(?:\.mcp\.json|\.(?:cursor|claude)-plugin\/plugin\.json|hooks\/hooks\.json|SKILL\.md|(?:rules|agents)\/.*\.(?:mdc?|markdown)|commands\/.*\.(?:mdc?|markdown|txt))$/,
} satisfies Partial<Traits>;

export const portable = portableLayout({
  ...shared,
  root: undefined,
  cwd: 'ignored',
  inputs: { environment: 'withheld', manual: "Only Cursor's own manifest can declare variables." },
});

// An author with no name or a malformed email makes Cursor skip the whole manifest.
function author({ name, email }: Author) {
  return name ? { name, email: email && /^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(email) ? email : undefined } : undefined;
}

function variables(inputs: readonly Input[], written: JsonObject): JsonObject | undefined {
  if (inputs.length === 0) return unlessEmpty(written);
  const generated = inputs.map(({ name, title, description, secret, default: fallback }) => [
    name,
    {
      type: 'string',
      title: title ?? name,
      description,
      default: fallback || undefined,
      writeOnly: secret || undefined,
    },
  ]);
  const required = unlessEmpty(inputs.filter((input) => input.required).map(({ name }) => name));
  const properties = { ...Object.fromEntries(generated), ...asObject(written.properties) };
  return { type: 'object', required, ...written, properties };
}

export const native: Layout = {
  id: 'cursor',
  portable: false,
  traits: {
    ...shared,
    root: ROOT,
    cwd: 'placeholder',
    inputs: { environment: 'withheld', asks: () => true, placeholder: shellPlaceholder },
    parts: { dialects: ['cursor'], kinds: ['command', 'agent', 'hook', 'rule'], formats },
  },
  write(draft) {
    draft.putJson(MANIFEST, {
      ...metadata(draft, { ...ALL_METADATA, author, homepage: ifUrl, repository: ifUrl }),
      ...draft.fields,
      variables: variables(draft.inputs, asObject(draft.fields.variables)),
      mcpServers: serverMap(draft.servers, { remote: typedRemoteShape }),
    });
  },
};
