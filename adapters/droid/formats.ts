import { BY_EXIT, type HookFormat, type PartFormats, type Tools } from '../../src/adapter/dialects.js';
import { EVENTS, extended, matcherGroup } from '../claude-code/hooks.js';

export const ROOT = '${DROID_PLUGIN_ROOT}';

/** All plugins share one namespace of servers, in which Droid tidies the names. */
export const tidied = (server: string) => server.replace(/[^\w]+/g, '-').replace(/^-|-$/g, '');

export const tools: Tools = {
  builtIn: {
    shell: { names: ['Execute'], args: { command: 'command' } },
    read: { names: ['Read'], args: { path: 'file_path' } },
    write: { names: ['Create', 'ApplyPatch'], args: { path: 'file_path', content: 'content', patch: 'input' } },
    edit: {
      names: ['Edit', 'ApplyPatch'],
      args: { path: 'file_path', old: 'old_str', new: 'new_str', patch: 'input' },
    },
    glob: { names: ['Glob'], args: { folder: 'folder' } },
    grep: { names: ['Grep'], args: { folder: 'path' } },
    list: { names: ['LS'], args: { folder: 'directory_path' } },
    fetch: { names: ['FetchUrl'], args: { url: 'url' } },
    search: { names: ['WebSearch'] },
    todo: { names: ['TodoWrite'] },
    agent: { names: ['Task'], args: { agent: 'subagent_type' } },
    skill: { names: ['Skill'], args: { skill: 'skill' } },
    question: { names: ['AskUser'] },
  },
  mcp: { prefix: '', separator: '___', serverName: (_, server) => tidied(server) },
};

// Droid ignores a prompt's "block", and of several hooks' decisions on a tool it takes the first, even an "allow".
const deny = [BY_EXIT];

const hook: HookFormat = {
  events: {
    ...EVENTS,
    UserPromptSubmit: {
      ...extended(EVENTS.UserPromptSubmit, { deny }),
      caveat: 'Factory Droid does not fire it in a plain `droid exec`.',
    },
    PreToolUse: extended(EVENTS.PreToolUse, { deny, ask: undefined, context: undefined }),
    PostToolUse: extended(EVENTS.PostToolUse, { deny: undefined }),
    PreCompact: extended(EVENTS.PreCompact, { deny }),
  },
  note: 'Of several hooks that add context to one prompt or one result, Factory Droid hears only the first.',
  tools,
  moreTools: { edit: ['MultiEdit'] },
  matching: 'search',
  defaultTimeoutSeconds: 60,
  variables: { DROID_PLUGIN_ROOT: 'root', FACTORY_PROJECT_DIR: 'project' },
  document: { file: 'hooks/hooks.json', root: ROOT, entry: matcherGroup },
};

const { agent: _, question: __, ...ofAgents } = tools.builtIn;

export const formats: PartFormats = {
  command: {
    file: (name) => `commands/${name}.md`,
    sharesSkillNames: true,
    keys: { argumentHint: 'argument-hint' },
    syntax: { arguments: '$ARGUMENTS', breaks: /(?<=\$)(?=ARGUMENTS)/ },
  },
  agent: {
    file: (name) => `droids/${name}.md`,
    syntax: { root: ROOT },
    // One name that Droid does not know, such as that of a server which is down, costs the whole agent.
    tools: { builtIn: ofAgents, mcp: { prefix: '' } },
  },
  hook,
  rule: { syntax: {}, context: { hookCharacters: 9000 } },
  skill: { invocation: (_plugin, skill) => `/${skill}` },
};
