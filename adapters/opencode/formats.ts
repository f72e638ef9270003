import type { HookFormat, PartFormats, Tools } from '../../src/adapter/dialects.js';
import { ROOT_PLACEHOLDER } from '../../src/adapter/layouts.js';
import { moduleEvent as event } from '../../src/adapter/modules.js';
import { FILE_MENTION } from '../claude-code/formats.js';
import type { Relative } from './family.js';
import { languageServerOf } from './lsp.js';

export const tools: Tools = {
  builtIn: {
    shell: { names: ['bash'], args: { command: 'command' } },
    read: { names: ['read'], args: { path: 'filePath' } },
    write: { names: ['write', 'apply_patch'], args: { path: 'filePath', content: 'content', patch: 'patchText' } },
    edit: {
      names: ['edit', 'apply_patch'],
      args: { path: 'filePath', old: 'oldString', new: 'newString', patch: 'patchText' },
    },
    glob: { names: ['glob'], args: { folder: 'path' } },
    grep: { names: ['grep'], args: { folder: 'path' } },
    fetch: { names: ['webfetch'], args: { url: 'url' } },
    search: { names: ['websearch'] },
    todo: { names: ['todowrite'] },
    agent: { names: ['task'], args: { agent: 'subagent_type' } },
    skill: { names: ['skill'], args: { skill: 'name' } },
    question: { names: ['question'] },
  },
  mcp: { prefix: '', separator: '_', serverName: (plugin, server) => `${plugin}-${server}`.replace(/[^\w-]/g, '_') },
};

const hookOf = ({ label, program }: Relative): HookFormat => ({
  events: {
    'session.created': event('session-start', ['cause'], ['context'], {
      causes: { startup: 'startup', resume: 'resume', compact: 'compact' },
    }),
    dispose: event('session-end', ['cause'], []),
    'chat.message': event('prompt', ['prompt'], ['deny', 'context']),
    'tool.execute.before': event('before-tool', ['tool', 'input', 'call'], ['deny', 'rewrite']),
    'tool.execute.after': event('after-tool', ['tool', 'input', 'call', 'result'], ['context']),
    'session.idle': event('stop', ['repeats', 'answer'], ['deny'], {
      caveat: `${label} does not wait for it, so \`${program.command} run\` may end before it has answered.`,
    }),
    'task.after': event('subagent-stop', ['agent', 'answer'], ['context']),
    'experimental.session.compacting': event('compact', ['cause'], []),
  },
  tools,
  matching: 'whole',
  defaultTimeoutSeconds: 60,
  variables: {},
});

/** The module expands the plugin's folder. */
const root = ROOT_PLACEHOLDER;

export const formatsOf = (client: Relative): PartFormats => ({
  command: {
    file: (name) => `commands/${name.replaceAll(':', '/')}.json`,
    nested: true,
    syntax: {
      arguments: '$ARGUMENTS',
      positions: { pattern: /\$(\d+)/, first: 1, lastTakesRest: true },
      shell: {
        pattern: /!`([^`]+)`/,
        write: (command) => `!\`${command}\``,
        note: `${client.label} runs its shell commands without asking.`,
      },
      file: FILE_MENTION,
      root,
      breaks: /(?<=\$)(?=\d|ARGUMENTS)|(?<=!)(?=`)/,
    },
  },
  agent: {
    file: (name) => `agents/${name}.json`,
    syntax: { root },
    // One permission covers writing and editing.
    tools: { ...tools, builtIn: { ...tools.builtIn, write: { names: ['edit'] } } },
    keys: { deniedTools: 'deniedTools', maxTurns: 'steps' },
    reshape: ({ name: _, ...fields }) => ({ ...fields, mode: 'subagent' }),
  },
  hook: hookOf(client),
  languageServer: languageServerOf(client),
  rule: { syntax: {}, context: { file: 'instructions.md' } },
  skill: { invocation: (_, skill) => `/${skill}` },
});
