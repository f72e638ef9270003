import { mapValues, own } from '../../src/adapter/data.js';
import type { Tool, Tools } from '../../src/adapter/dialects.js';

export const tools: Tools = {
  builtIn: {
    shell: { names: ['bash', 'powershell'], args: { command: 'command' } },
    read: { names: ['view'], args: { path: 'path' } },
    write: { names: ['create', 'apply_patch'], args: { path: 'path', content: 'file_text', patch: 'input' } },
    edit: { names: ['edit', 'apply_patch'], args: { path: 'path', old: 'old_str', new: 'new_str', patch: 'input' } },
    glob: { names: ['glob'], args: { folder: 'path' } },
    grep: { names: ['grep', 'rg'], args: { folder: 'path' } },
    fetch: { names: ['web_fetch'], args: { url: 'url' } },
    search: { names: ['web_search'] },
    todo: { names: ['update_todo'] },
    agent: { names: ['task'], args: { agent: 'agent_type' } },
    skill: { names: ['skill'], args: { skill: 'skill' } },
    question: { names: ['ask_user'] },
  },
  mcp: { prefix: '', separator: '-', serverName: (_, server) => server.replace(/[^\w-]/g, '-') },
};

function withNames(names: Partial<Record<Tool, readonly string[]>>, order: 'first' | 'last'): Tools['builtIn'] {
  return mapValues(tools.builtIn, (native, tool) => {
    const added = names[tool as Tool] ?? [];
    return { ...native, names: order === 'first' ? [...added, ...native.names] : [...native.names, ...added] };
  });
}

const CLAUDE_NAMES = {
  shell: ['Bash'],
  read: ['Read'],
  write: ['Write'],
  edit: ['Edit'],
  glob: ['Glob'],
  grep: ['Grep'],
  fetch: ['WebFetch'],
  search: ['WebSearch'],
  agent: ['Agent', 'Task'],
};

/** An event spelled in PascalCase names the tools as Claude Code does, but not their arguments. */
export const pascalCaseTools: Tools = { ...tools, builtIn: withNames(CLAUDE_NAMES, 'first') };

/** The sets of tools that an agent may list in every Copilot product. */
export const TOOL_SETS = {
  shell: ['execute', 'shell', 'runCommands', 'execute/runInTerminal'],
  read: ['read', 'read/readFile'],
  write: ['edit', 'editFiles', 'edit/editFiles', 'edit/createFile'],
  edit: ['edit', 'editFiles', 'edit/editFiles'],
  glob: ['search', 'codebase', 'search/codebase'],
  grep: ['search', 'codebase', 'search/codebase'],
  fetch: ['web', 'fetch', 'web/fetch'],
  search: ['web'],
  todo: ['todo', 'todos'],
  agent: ['agent', 'custom-agent'],
};

export const agentTools: Tools = {
  builtIn: withNames(
    mapValues(TOOL_SETS, (names, tool) => [...names, ...(own<string[]>(CLAUDE_NAMES, tool) ?? [])]),
    'last',
  ),
  mcp: { prefix: '', separator: '/' },
};
