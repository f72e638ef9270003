import type { ClientNames } from '../../src/adapter/dialects.js';

export const names: ClientNames = {
  tools: {
    shell: { names: ['exec_command'] },
    write: { names: ['apply_patch'] },
    edit: { names: ['apply_patch'] },
    search: { names: ['web_search'] },
    todo: { names: ['update_plan'] },
    agent: { names: ['spawn_agent'], args: { agent: 'agent_type' } },
    question: { names: ['request_user_input'] },
  },
  // A question is refused outside Plan mode.
  unoffered: ['todo', 'question'],
  // The model sees the server's part as a namespace, with the tool in it.
  mcp: {
    prefix: 'mcp__',
    separator: '__',
    serverName: (_, server) => server.replace(/\W/g, '_'),
    toolName: (tool) => tool.replaceAll('-', '_'),
  },
  parts: {
    skill: { called: ['<plugin>:<name>'], typed: ['$<plugin>:<name>'] },
    agent: { called: ['<plugin>:<name>'] },
  },
};
