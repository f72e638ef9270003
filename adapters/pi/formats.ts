import type { PartFormats, Tools } from '../../src/adapter/dialects.js';
import { ROOT_PLACEHOLDER } from '../../src/adapter/layouts.js';
import { moduleEvent as event } from '../../src/adapter/modules.js';

export const tools: Tools = {
  builtIn: {
    shell: { names: ['bash'], args: { command: 'command' } },
    read: { names: ['read'], args: { path: 'path' } },
    write: { names: ['write'], args: { path: 'path', content: 'content' } },
    edit: { names: ['edit'], args: { path: 'path', old: 'oldText', new: 'newText' } },
    glob: { names: ['find'], args: { folder: 'path' } },
    grep: { names: ['grep'], args: { folder: 'path' } },
    list: { names: ['ls'], args: { folder: 'path' } },
  },
  mcp: { prefix: 'mcp__', separator: '__', serverName: (plugin, server) => `${plugin}-${server}`.replace(/\W/g, '_') },
};

export const formats: PartFormats = {
  command: {
    file: (name) => `prompts/${name}.md`,
    keys: { argumentHint: 'argument-hint' },
    syntax: {
      arguments: '$ARGUMENTS',
      positions: { pattern: /\$(\d+)/, first: 1 },
      root: ROOT_PLACEHOLDER,
      breaks: /(?<=\$)(?=[\d@]|ARGUMENTS|\{(?:\d+:-|ARGUMENTS:-|@:[-\d]))/,
    },
  },
  hook: {
    events: {
      session_start: event('session-start', ['cause'], ['context'], {
        causes: { startup: 'startup', resume: 'resume', fork: 'resume', new: 'clear', compact: 'compact' },
      }),
      session_shutdown: event('session-end', ['cause'], []),
      input: event('prompt', ['prompt'], ['deny', 'context']),
      tool_call: event('before-tool', ['tool', 'input', 'call'], ['deny', 'rewrite', 'context']),
      tool_result: event('after-tool', ['tool', 'input', 'call', 'result'], ['context']),
      agent_before_settle: event('stop', ['repeats', 'answer'], ['deny']),
      session_before_compact: event('compact', ['cause'], ['deny']),
    },
    tools,
    moreTools: { shell: ['powershell'] },
    matching: 'whole',
    defaultTimeoutSeconds: 60,
    variables: {},
  },
  rule: { syntax: { root: ROOT_PLACEHOLDER }, context: { file: 'instructions.md' } },
  skill: { invocation: (_, skill) => `/skill:${skill}` },
};
