import type { ClientNames } from '../../src/adapter/dialects.js';

const typed = ['/<plugin>:<name>'];

/** An MCP tool is named after what its server calls itself, which no bundle can know. */
export const names: ClientNames = {
  tools: {
    shell: { names: ['run_in_terminal'] },
    read: { names: ['read_file'] },
    write: { names: ['create_file'] },
    edit: { names: ['replace_string_in_file'] },
    glob: { names: ['file_search'] },
    grep: { names: ['grep_search'] },
    list: { names: ['list_dir'] },
    fetch: { names: ['fetch_webpage'] },
    todo: { names: ['manage_todo_list'] },
    agent: { names: ['runSubagent'], args: { agent: 'agentName' } },
    question: { names: ['vscode_askQuestions'] },
  },
  parts: { skill: { called: ['<name>'], typed }, command: { typed }, agent: { called: ['<name>'] } },
};
