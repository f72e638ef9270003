import type { Tools } from '../../src/adapter/dialects.js';

export const tools: Tools = {
  builtIn: {
    shell: { names: ['Bash'], args: { command: 'command' } },
    read: { names: ['Read', 'NotebookRead'], args: { path: 'file_path' } },
    write: { names: ['Write'], args: { path: 'file_path', content: 'content' } },
    edit: { names: ['Edit', 'MultiEdit'], args: { path: 'file_path', old: 'old_string', new: 'new_string' } },
    glob: { names: ['Glob'], args: { folder: 'path' } },
    grep: { names: ['Grep'], args: { folder: 'path' } },
    list: { names: ['LS'], args: { folder: 'path' } },
    fetch: { names: ['WebFetch'], args: { url: 'url' } },
    search: { names: ['WebSearch'] },
    todo: { names: ['TodoWrite'] },
    agent: { names: ['Agent', 'Task'], args: { agent: 'subagent_type' } },
    skill: { names: ['Skill'], args: { skill: 'skill' } },
    question: { names: ['AskUserQuestion'] },
    notebook: { names: ['NotebookEdit'], args: { path: 'notebook_path' } },
  },
  mcp: {
    prefix: 'mcp__',
    separator: '__',
    serverName: (plugin, server) => `plugin_${plugin}_${server}`.replace(/[^\w-]/g, '_'),
  },
};
