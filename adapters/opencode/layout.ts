import { asObject, isObject, own, parseJson, textOf, unlessEmpty } from '../../src/adapter/data.js';
import {
  type ClientServer,
  CONFORMING,
  type Draft,
  type Layout,
  metadata,
  textFile,
  translated,
} from '../../src/adapter/index.js';
import {
  ALL_METADATA,
  bridgeFolder,
  dropOwnFields,
  fallbackDataPath,
  launchSpec,
  type PartKind,
  parseTemplate,
  REFUSED_BY_MODELS,
  startsInProject,
} from '../../src/adapter/layouts.js';
import { FOLDER, formats } from './formats.js';
import hooksSource from './hooks.mjs?raw';
import lspSource from './lsp.mjs?raw';
import moduleSource from './module.mjs?raw';
import { skills } from './skills.js';

export const MODULE = `${FOLDER}/module.mjs`;

/** The generated module does the expanding, so servers reach it as templates. */
function moduleEntry(draft: Draft, server: ClientServer) {
  if (server.transport === 'verbatim') return { fields: server.fields };
  const { source, fields } = server;
  if (source.transport !== 'stdio') return { url: source.url, headers: source.headers, fields };
  if (server.transport === 'stdio' && server.launched) {
    const args = server.args.map((arg) => parseTemplate(arg, { folders: true }));
    return { command: [server.command], args, env: {}, fields };
  }
  const staysInProject = startsInProject(draft.plugin.settings, source.name, own(draft.override.servers, source.name));
  const { command, args, env, cwd } = launchSpec(draft, source, staysInProject);
  return { command, args, env, cwd, fields };
}

/** A skill that takes no arguments keeps its bytes, and OpenCode would still fill in each `$20` when the user starts it. */
function hasPlainDollars({ files, plugin }: Draft, path: string): boolean {
  const text = textOf(files.get(path)) ?? '';
  return /\$\d/.test(text) && !text.includes('$ARGUMENTS') && text === textOf(plugin.files.get(path));
}

/** OpenCode finds the module through `package.json`. A plugin's own keeps all that it says. */
function writePackageJson(draft: Draft): void {
  const parsed = parseJson(textOf(draft.files.get('package.json')) ?? '');
  const generated = metadata(draft, ALL_METADATA);
  const existing = 'value' in parsed ? asObject(parsed.value) : undefined;
  const { exports } = existing ?? {};
  const isSubpathMap = isObject(exports) && Object.keys(exports).every((key) => key.startsWith('.'));
  draft.putJson('package.json', {
    ...generated,
    ...existing,
    exports: { ...(isSubpathMap ? exports : { '.': exports }), './server': `./${MODULE}` },
  });
  if (draft.plugin.files.has('package.json')) {
    draft.record('file', 'package.json', [translated('Its "./server" export names the generated module.')]);
  }
}

export const layout: Layout = {
  id: 'opencode',
  portable: false,
  traits: {
    ...CONFORMING,
    transports: { ...CONFORMING.transports, sse: 'OpenCode tries Streamable HTTP first, then falls back to SSE.' },
    createsDataCwd: true,
    project: true,
    oauth: {
      takes: ['clientId', 'scopes'],
      fields: ({ clientId, scopes }) => ({ oauth: { clientId, scope: scopes?.join(' ') } }),
    },
    toolNames: { prefix: (plugin, server) => `${plugin}-${server}_`, longest: 64, beyond: REFUSED_BY_MODELS },
    disabledFields: { enabled: false },
    inputs: { environment: 'inherited', placeholder: ({ name }) => `{env:${name}}` },
    skills,
    parts: { dialects: [], kinds: ['command', 'agent', 'hook', 'rule', 'lsp'], formats, folder: FOLDER },
  },
  write(draft) {
    const { name, plugin } = draft;
    dropOwnFields(draft);
    draft.files.set(MODULE, textFile(moduleSource));
    const hasHooks = draft.files.has(`${bridgeFolder('opencode')}/handlers.json`);
    if (hasHooks) draft.files.set(`${FOLDER}/hooks.mjs`, textFile(hooksSource));
    const hasLanguageServers = draft.files.has(`${FOLDER}/lsp.json`);
    if (hasLanguageServers) draft.files.set(`${FOLDER}/lsp.mjs`, textFile(lspSource));
    const filesOf = (kind: PartKind) =>
      Object.fromEntries(draft.parts.filter((part) => part.kind === kind).map((part) => [part.name, part.placedAt]));
    draft.putJson(`${FOLDER}/plugin.json`, {
      name,
      data: fallbackDataPath('opencode', plugin.manifest.name),
      skills: draft.skills.map(({ folder }) => folder),
      userOnly: unlessEmpty(draft.skills.flatMap((skill) => (skill.userOnly ? [skill.name] : []))),
      plainSkills: unlessEmpty(
        Object.fromEntries(
          draft.skills.filter((skill) => hasPlainDollars(draft, skill.file)).map(({ name, folder }) => [name, folder]),
        ),
      ),
      commands: unlessEmpty(filesOf('command')),
      agents: unlessEmpty(filesOf('agent')),
      instructions: Object.values(filesOf('rule'))[0],
      hooks: hasHooks || undefined,
      lsp: hasLanguageServers || undefined,
      // All plugins share one namespace of servers.
      servers: Object.fromEntries(
        draft.servers.map((server) => [`${name}-${server.name}`, moduleEntry(draft, server)]),
      ),
      defaults: Object.fromEntries(plugin.inputs.map((input) => [input.name, input.default])),
    });
    writePackageJson(draft);
    // With this, naming the folder in OpenCode's `plugin` list is enough.
    if (!draft.files.has('index.js')) draft.files.set('index.js', textFile(`export { default } from './${MODULE}';\n`));
  },
};
