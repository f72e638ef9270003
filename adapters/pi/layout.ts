import { asObject, asStrings, quote, sentenceList, textOf, unlessEmpty } from '../../src/adapter/data.js';
import { CONFORMING, type Draft, type Layout, textFile } from '../../src/adapter/index.js';
import { CUT_SHORT, noted, ROOT_PLACEHOLDER, WITHOUT_SSE } from '../../src/adapter/layouts.js';
import { moduleFolder, modulePath, writeModule, writePackageJson } from '../../src/adapter/modules.js';
import { MARKS } from '../claude-code/skills.js';
import { formats } from './formats.js';
import moduleSource from './module.mjs?raw';

/** Pi itself fills in a command, and the module then knows its own plugin's folder by this. */
function writeCommands({ parts, files, name }: Draft) {
  const rootMark = `\${PLUGIN_ROOT of ${name}}`;
  const paths = parts.flatMap(({ kind, placedAt }) => (kind === 'command' && placedAt) || []);
  for (const path of paths)
    files.set(path, textFile((textOf(files.get(path)) ?? '').replaceAll(ROOT_PLACEHOLDER, () => rootMark)));
  return { rootMark, paths };
}

function write(draft: Draft): void {
  const { rootMark, paths } = writeCommands(draft);
  writeModule(draft, { 'module.mjs': moduleSource }, { rootMark });
  const listing = (key: string, ours: string[]) =>
    unlessEmpty([...ours.map((path) => `./${path}`), ...asStrings(draft.fields[key])]);
  // One by one, since Pi takes any Markdown file in a folder for a skill.
  const skills = draft.skills.map(({ file }) => file);
  const pi = {
    ...draft.fields,
    extensions: listing('extensions', [modulePath('pi')]),
    skills: listing('skills', skills),
    prompts: listing('prompts', paths),
  };
  writePackageJson(draft, '"pi" field', (written) => {
    // An extension is code that runs unasked, so it must stand where a review of the plugin looks.
    const left = ['extensions', 'prompts', 'themes'].filter((key) => asObject(written.pi)[key] && !draft.fields[key]);
    const reason = `Pi does not get the ${sentenceList(left.map(quote))} that package.json lists, unless overrides.pi.fields does.`;
    if (left.length > 0) draft.record('field', 'pi', [noted(reason)]);
    return { pi };
  });
}

export const layout: Layout = {
  id: 'pi',
  portable: false,
  traits: {
    ...CONFORMING,
    transports: WITHOUT_SSE,
    createsDataCwd: true,
    project: true,
    rewrites: { args: /^~(?:[\\/]|$)/ },
    oauth: ({ clientId, scopes }) => ({ oauth: { clientId, scope: scopes?.join(' ') } }),
    // Two names that differ only in `_` and `-` are one server.
    illegalInServerName: /[^A-Za-z\d-]/g,
    toolNames: { prefix: (plugin, server) => `mcp__${plugin}_${server}__`, longest: 64, beyond: CUT_SHORT },
    disabledFields: { enabled: false },
    inputs: { environment: 'inherited', placeholder: ({ name }) => `\${${name}}` },
    skills: { userOnly: MARKS.userOnly },
    parts: { dialects: [], kinds: ['command', 'hook', 'rule'], formats, folder: moduleFolder('pi') },
  },
  write,
};
