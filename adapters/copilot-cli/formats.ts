import type { PartFormats } from '../../src/parts/formats.js';
import { POSITIONS } from '../claude-code/formats.js';
import { readRuleScope, ruleFields } from '../cursor/formats.js';
import { hook } from './hooks.js';
import { agentTools } from './tools.js';

export const formats = {
  command: {
    file: (name) => `commands/${name}.md`,
    sharesSkillNames: true,
    declaredBy: { field: 'commands', lists: 'folders' },
    keys: { argumentHint: 'argument-hint', userOnly: 'disable-model-invocation', allowedTools: 'allowed-tools' },
    tools: agentTools,
    syntax: { arguments: '$ARGUMENTS', positions: POSITIONS, breaks: /(?<=\$)(?=\d+(?!\w)|ARGUMENTS)/ },
  },
  agent: {
    file: (name) => `agents/${name}.agent.md`,
    namedByFile: true,
    declaredBy: { field: 'agents', lists: 'folders' },
    loads: (fields) => typeof fields?.description === 'string',
    syntax: {},
    tools: agentTools,
    models: /^(?:gpt-|claude-[a-z]+-\d+(?:\.\d+)?$)/,
  },
  hook,
  rule: {
    syntax: {},
    declaredBy: { field: 'rules', lists: 'folders' },
    loads: (fields, path) => path.endsWith('.mdc') && typeof fields?.description === 'string',
    read: ({ applyTo, ...fields }) =>
      readRuleScope(applyTo === '**' ? { alwaysApply: true } : { globs: applyTo, ...fields }),
    // Only a rule that always applies is seen to reach the model.
    files: { file: (name) => `rules/${name}.mdc`, scopes: ['always'], fields: ruleFields },
  },
} satisfies PartFormats;
