import type { Tools } from '../../src/adapter/dialects.js';

export const tools: Tools = {
  builtIn: {
    shell: { names: ['run_shell_command'], args: { command: 'command' } },
    read: { names: ['read_file', 'read_many_files'], args: { path: 'file_path' } },
    write: { names: ['write_file'], args: { path: 'file_path', content: 'content' } },
    edit: { names: ['replace'], args: { path: 'file_path', old: 'old_string', new: 'new_string' } },
    glob: { names: ['glob'], args: { folder: 'dir_path' } },
    grep: { names: ['grep_search', 'search_file_content'], args: { folder: 'dir_path' } },
    list: { names: ['list_directory'], args: { folder: 'dir_path' } },
    fetch: { names: ['web_fetch'], args: { url: 'prompt' } },
    search: { names: ['google_web_search'] },
    todo: { names: ['write_todos'] },
    agent: { names: ['invoke_agent'], args: { agent: 'agent_name' } },
    skill: { names: ['activate_skill'], args: { skill: 'name' } },
    question: { names: ['ask_user'] },
  },
  mcp: { prefix: 'mcp_', separator: '_', serverName: (_, server) => server.replace(/[^\w.:-]/g, '_') },
};
