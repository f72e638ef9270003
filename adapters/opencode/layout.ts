import { isObject, textOf, unlessEmpty } from '../../src/adapter/data.js';
import { CONFORMING, type Draft, type Layout, textFile } from '../../src/adapter/index.js';
import { dropOwnFields, REFUSED_BY_MODELS } from '../../src/adapter/layouts.js';
import { moduleFolder, modulePath, writeModule, writePackageJson } from '../../src/adapter/modules.js';
import type { Relative } from './family.js';
import { formatsOf } from './formats.js';
import hooksSource from './hooks.mjs?raw';
import lspSource from './lsp.mjs?raw';
import moduleSource from './module.mjs?raw';
import { skillsOf } from './skills.js';

/** A skill that takes no arguments keeps its bytes, and OpenCode would still fill in each `$20` when the user starts it. */
function hasPlainDollars({ files, plugin }: Draft, path: string): boolean {
  const text = textOf(files.get(path)) ?? '';
  return /\$\d/.test(text) && !text.includes('$ARGUMENTS') && text === textOf(plugin.files.get(path));
}

/** `wrapper` is a fork's own entry, which finds the usual one as `opencode.mjs`. */
function write(draft: Draft, wrapper?: string): void {
  const { id } = draft.context.owner;
  const lsp = draft.files.has(`${moduleFolder(id)}/lsp.json`) || undefined;
  const sources = {
    'module.mjs': wrapper ?? moduleSource,
    ...(wrapper && { 'opencode.mjs': moduleSource }),
    ...(draft.carried.some(({ part }) => part.kind === 'hook') && { 'hooks.mjs': hooksSource }),
    ...(lsp && { 'lsp.mjs': lspSource }),
  };
  const plainSkills = draft.skills.filter((skill) => hasPlainDollars(draft, skill.file));
  dropOwnFields(draft);
  writeModule(draft, sources, {
    skills: draft.skills.map(({ folder }) => folder),
    userOnly: unlessEmpty(draft.skills.flatMap((skill) => (skill.userOnly ? [skill.name] : []))),
    plainSkills: unlessEmpty(Object.fromEntries(plainSkills.map(({ name, folder }) => [name, folder]))),
    lsp,
  });
  const entry = `./${modulePath(id)}`;
  writePackageJson(draft, '"./server" export', ({ exports }) => {
    const isSubpathMap = isObject(exports) && Object.keys(exports).every((key) => key.startsWith('.'));
    return { exports: { ...(isSubpathMap ? exports : { '.': exports }), './server': entry } };
  });
  // With this, naming the folder in OpenCode's `plugin` list is enough.
  if (!draft.files.has('index.js')) draft.files.set('index.js', textFile(`export { default } from '${entry}';\n`));
}

export function layoutOf(
  client: Relative,
  formats = formatsOf(client),
  skills = skillsOf(formats),
  wrapper?: string,
): Layout {
  const { id, label } = client;
  return {
    id,
    portable: false,
    traits: {
      ...CONFORMING,
      transports: { ...CONFORMING.transports, sse: `${label} tries Streamable HTTP first, then falls back to SSE.` },
      createsDataCwd: true,
      project: true,
      oauth: ({ clientId, scopes }) => ({ oauth: { clientId, scope: scopes?.join(' ') } }),
      toolNames: { prefix: (plugin, server) => `${plugin}-${server}_`, longest: 64, beyond: REFUSED_BY_MODELS },
      disabledFields: { enabled: false },
      inputs: { environment: 'inherited', placeholder: ({ name }) => `{env:${name}}` },
      skills,
      parts: { dialects: [], kinds: ['command', 'agent', 'hook', 'rule', 'lsp'], formats, folder: moduleFolder(id) },
    },
    write: (draft) => write(draft, wrapper),
  };
}
