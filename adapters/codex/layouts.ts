import {
  asStrings,
  filterEntries,
  isObject,
  isSameJson,
  type Json,
  type JsonObject,
  unlessEmpty,
} from '../../src/adapter/data.js';
import {
  type ClientStdio,
  type Draft,
  type Layout,
  metadata,
  portableLayout,
  serverMap,
  stdioShape,
  type Traits,
} from '../../src/adapter/index.js';
import { ALL_METADATA, WITHOUT_SSE, writePortable } from '../../src/adapter/layouts.js';
import { formats } from './formats.js';
import { GUARD_HOOKS, writeGuard } from './roles.js';
import { skills } from './skills.js';

export const MANIFEST = '.codex-plugin/plugin.json';
export const NAMESPACE = 'com.openai';

/** The fields of Codex's own manifest that it also reads from its namespace. */
export const NAMESPACE_FIELDS = ['interface', 'hooks', 'apps', 'onboardingSkill', 'requires_local_executor'];

const shared = {
  transports: WITHOUT_SSE,
  illegalInServerName: /[^\w:@/.-]+/g,
  keepsSymlinks: false,
} satisfies Partial<Traits>;

/** Codex finds nothing by convention in a portable package, so the manifest names each hook and app file. */
function pointersToParts(draft: Draft): JsonObject {
  const { parts, fields } = draft;
  const pointer = (field: string, kind: string) => {
    const paths = parts.flatMap((part) => (part.kind === kind && part.placedAt ? [`./${part.placedAt}`] : []));
    const isAsWritten = paths.length === 0 || isSameJson(paths, asStrings(fields[field]));
    return isAsWritten ? fields[field] : paths.length === 1 ? paths[0] : paths;
  };
  return { hooks: withGuard(draft, pointer('hooks', 'hook')), apps: pointer('apps', 'app') };
}

/** The guard comes last, since Codex knows a trusted hook by its place. A list holds paths or documents, never both. */
function withGuard(draft: Draft, hooks: Json | undefined): Json | undefined {
  const guard = writeGuard(draft);
  if (!guard) return hooks;
  const others = [hooks ?? []].flat();
  if (others.some((item) => isObject(item) && unlessEmpty(item))) return [...others, guard];
  draft.putJson(GUARD_HOOKS, guard);
  return [...asStrings(others), `./${GUARD_HOOKS}`];
}

export const portable = portableLayout(
  {
    ...shared,
    droppedHeaders: /^authorization$/i,
    inputs: { environment: 'forwarded' },
    skills: { ...skills, maxBytes: 8000 },
    parts: { dialects: ['codex'], kinds: ['hook', 'app'], formats, folder: NAMESPACE },
    actsOn: /^\.codex-plugin\/plugin\.json$/,
  },
  (draft) => {
    const { extensions } = draft.plugin.manifest;
    const overridden = filterEntries(draft.override.fields ?? {}, (key) => NAMESPACE_FIELDS.includes(key));
    const extension = unlessEmpty({ ...extensions?.[NAMESPACE], ...overridden, ...pointersToParts(draft) });
    writePortable(draft, extension && { extensions: { ...extensions, [NAMESPACE]: extension } }, NAMESPACE_FIELDS);

    // Beside a portable manifest, this file can only name the variables that Codex passes on.
    const forwarding = draft.servers.filter(
      (server): server is ClientStdio => server.transport === 'stdio' && server.forwarded.length > 0,
    );
    if (forwarding.length === 0) return;
    const entries = forwarding.map(({ name, command, forwarded }) => [name, { command, env_vars: forwarded }]);
    draft.putJson(MANIFEST, { name: draft.name, mcpServers: Object.fromEntries(entries) });
    draft.patched = true;
  },
);

export const legacy: Layout = {
  id: 'codex',
  portable: false,
  traits: {
    ...shared,
    setsVariables: false,
    cwd: 'relative',
    project: true,
    oauth: ({ clientId, scopes }) => ({ oauth: clientId && { client_id: clientId }, scopes }),
    disabledFields: { enabled: false },
    inputs: { environment: 'forwarded', headerVariables: true },
    skills: { ...skills, nested: 'anywhere' },
    parts: { dialects: ['codex'], kinds: ['command', 'hook', 'app'], formats },
    actsOn: /^(?:\.codex-plugin\/plugin\.json|\.mcp\.json|hooks\/hooks\.json|commands\/.*\.md)$/,
  },
  write(draft) {
    const mcpServers = serverMap(draft.servers, {
      stdio: (server) => ({ ...stdioShape(server), env_vars: unlessEmpty(server.forwarded) }),
      remote: ({ url, headers, headerVariables, bearerVariable }) => ({
        type: 'http',
        url,
        http_headers: unlessEmpty(headers),
        env_http_headers: unlessEmpty(headerVariables),
        bearer_token_env_var: bearerVariable,
      }),
    });
    if (mcpServers) draft.putJson('.mcp.json', { mcpServers });
    draft.putJson(MANIFEST, {
      ...metadata(draft, ALL_METADATA),
      ...draft.fields,
      ...pointersToParts(draft),
      skills: draft.skills.length > 0 ? './skills/' : undefined,
      mcpServers: mcpServers && './.mcp.json',
    });
  },
};
