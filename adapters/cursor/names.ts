import type { ClientNames } from '../../src/adapter/dialects.js';

const startable = { called: ['<name>'], typed: ['/<name>'] };

/** As Cursor's own plugins write them. */
export const names: ClientNames = {
  tools: {
    shell: { names: ['Shell'] },
    read: { names: ['Read'] },
    write: { names: ['Write'] },
    glob: { names: ['Glob'] },
    grep: { names: ['Grep'] },
    fetch: { names: ['WebFetch'] },
    search: { names: ['WebSearch'] },
    todo: { names: ['TodoWrite'] },
    agent: { names: ['Task'], args: { agent: 'subagent_type' } },
    question: { names: ['AskQuestion'] },
  },
  agents: { general: 'generalPurpose', explore: 'explore' },
  parts: { skill: startable, command: { typed: startable.typed }, agent: { called: startable.called } },
};
