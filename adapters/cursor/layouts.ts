import { asObject, type JsonObject, unlessEmpty } from '../../src/adapter/data.js';
import {
  CONFORMING,
  degraded,
  type Input,
  type Layout,
  metadata,
  portableLayout,
  serverMap,
  type Traits,
  typedRemoteShape,
} from '../../src/adapter/index.js';
import { ALL_METADATA, MANIFEST_FILE, shellPlaceholder, writePortable } from '../../src/adapter/layouts.js';
import { formats } from './formats.js';
import { ROOT } from './hooks.js';
import { refusedFields, VALIDATED, warnOfRefusedFields } from './manifest.js';
import { skills } from './skills.js';

export const MANIFEST = '.cursor-plugin/plugin.json';
export { ROOT };

const PLACEHOLDER = /\$\{/;

/** One lenient loader reads every format, so most traits hold for both layouts. */
const shared = {
  transports: { ...CONFORMING.transports, sse: 'Cursor tries Streamable HTTP first, then falls back to SSE.' },
  data: undefined,
  setsVariables: false,
  rewrites: { args: PLACEHOLDER, env: PLACEHOLDER, url: PLACEHOLDER, headers: PLACEHOLDER },
  toolNames: {
    prefix: (_, server) => server,
    longest: 60,
    beyond: 'It is reported to hide a tool with a longer name.',
  },
  skills,
  keepsSymlinks: false,
  actsOn:
    /^(?:\.mcp\.json|\.(?:cursor|claude)-plugin\/plugin\.json|hooks\/hooks\.json|SKILL\.md|(?:rules|agents)\/.*\.(?:mdc?|markdown)|commands\/.*\.(?:mdc?|markdown|txt))$/,
} satisfies Partial<Traits>;

export const portable = portableLayout(
  {
    ...shared,
    root: undefined,
    cwd: 'ignored',
    inputs: { environment: 'withheld', manual: "Only Cursor's own manifest can declare variables." },
  },
  (draft) => {
    writePortable(draft);
    for (const field of refusedFields(draft.plugin.manifest)) {
      const reason = `${draft.label} skips a whole manifest that has this value.`;
      draft.record('field', field, [degraded(reason, { file: MANIFEST_FILE, at: [field] })]);
    }
  },
);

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
    oauth: ({ clientId, scopes }) => ({ auth: { CLIENT_ID: clientId, scopes } }),
    inputs: { environment: 'withheld', asks: () => true, placeholder: shellPlaceholder },
    parts: { dialects: ['cursor'], kinds: ['command', 'agent', 'hook', 'rule'], formats },
  },
  write(draft) {
    const manifest = {
      ...metadata(draft, { ...ALL_METADATA, ...VALIDATED }),
      ...draft.fields,
      variables: variables(draft.inputs, asObject(draft.fields.variables)),
      mcpServers: serverMap(draft.servers, { remote: typedRemoteShape }),
    };
    draft.putJson(MANIFEST, manifest);
    warnOfRefusedFields(draft, manifest);
  },
};
