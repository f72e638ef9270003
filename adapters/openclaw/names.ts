import type { ClientNames } from '../../src/adapter/dialects.js';

export const LONGEST_PREFIX = 30;

export const names = {
  tools: {
    shell: { names: ['exec'] },
    read: { names: ['read'] },
    write: { names: ['write'] },
    edit: { names: ['edit', 'apply_patch'] },
    fetch: { names: ['web_fetch'] },
    search: { names: ['web_search'] },
    agent: { names: ['sessions_spawn'] },
    question: { names: ['ask_user'] },
  },
  mcp: {
    prefix: '',
    separator: '__',
    serverName: (_, server) => server.replace(/[^\w-]/g, '-').slice(0, LONGEST_PREFIX),
  },
  parts: { skill: { called: ['<name>'], typed: ['/skill <name>'] } },
} satisfies ClientNames;
