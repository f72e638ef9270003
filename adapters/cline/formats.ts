import type { PartFormats, Tools } from '../../src/adapter/dialects.js';
import { degraded } from '../../src/adapter/index.js';
import { ROOT_PLACEHOLDER as root } from '../../src/adapter/layouts.js';
import { moduleEvent as event } from '../../src/adapter/modules.js';

/** Several of these take a list. The module shows a hook one item at a time, with these arguments. */
export const tools: Tools = {
  builtIn: {
    shell: { names: ['run_commands'], args: { command: 'command' } },
    read: { names: ['read_files'], args: { path: 'path' } },
    write: { names: ['editor', 'apply_patch'], args: { path: 'path', content: 'new_text', patch: 'input' } },
    edit: {
      names: ['editor', 'apply_patch'],
      args: { path: 'path', old: 'old_text', new: 'new_text', patch: 'input' },
    },
    grep: { names: ['search_codebase'] },
    fetch: { names: ['fetch_web_content'], args: { url: 'url' } },
    agent: { names: ['spawn_agent'] },
    skill: { names: ['skills'], args: { skill: 'skill' } },
    question: { names: ['ask_question'] },
  },
  mcp: { prefix: '', separator: '__', serverName: (plugin, server) => `${plugin}.${server}`.replace(/[^\w-]+/g, '_') },
};

const TIME_LIMIT = 'Cline waits only 3 s for the hooks of one event';

export const formats: PartFormats = {
  command: {
    file: (name) => `commands/${name.replaceAll(':', '/')}.json`,
    nested: true,
    syntax: { arguments: '$ARGUMENTS', positions: { pattern: /\$(\d+)/, first: 1 }, root, dollarEscape: '\\' },
  },
  agent: {
    file: (name) => `${name}.md`,
    syntax: { root },
    // The name of a server's tool ends in a hash, so no list can hold it.
    tools: { ...tools, mcp: { prefix: '' } },
    keys: { maxTurns: 'maxIterations' },
    loose: { name: (plugin, agent) => `${plugin}-${agent}`.replace(/[^\w-]/g, '-') },
  },
  hook: {
    events: {
      firstRun: event('session-start', ['cause'], ['context'], { causes: { startup: 'startup', resume: 'resume' } }),
      onDispose: event('session-end', ['cause'], []),
      beforeRun: event('prompt', ['prompt'], ['deny', 'context']),
      beforeTool: event('before-tool', ['tool', 'input', 'call'], ['deny', 'rewrite', 'context']),
      afterTool: event('after-tool', ['tool', 'input', 'call', 'result'], ['context']),
      afterRun: event('stop', ['answer'], []),
      afterSubagent: event('subagent-stop', ['answer'], []),
    },
    tools,
    matching: 'whole',
    defaultTimeoutSeconds: 60,
    variables: {},
    limits: ({ event: is, background, timeoutSeconds = Infinity }) => {
      const effect =
        is === 'before-tool' || is === 'prompt' ? 'a guard that takes longer denies' : 'a later answer is lost';
      return background || timeoutSeconds < 3 ? [] : [degraded(`${TIME_LIMIT}, so ${effect}.`)];
    },
  },
  rule: { syntax: { root }, context: { file: 'instructions.md' } },
};
