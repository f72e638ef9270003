import type { NeutralPart, PartFormats } from '../../src/adapter/dialects.js';
import { type Change, dropped } from '../../src/adapter/index.js';
import { POSITIONS } from '../claude-code/formats.js';
import { readRuleScope, ruleFields } from '../cursor/formats.js';
import { hook } from './hooks.js';
import { languageServer } from './lsp.js';
import { agentTools } from './tools.js';

export const NAMESPACE = 'com.github.copilot';

function limit(part: NeutralPart): Change | undefined {
  if (part.kind === 'hook' || part.kind === 'command') return undefined;
  if (!part.description)
    return dropped(`Copilot CLI skips ${part.kind === 'agent' ? 'an agent' : 'a rule'} with no description.`);
  return part.kind === 'rule' && !part.file.endsWith('.mdc')
    ? dropped('Copilot CLI loads only .mdc rules.')
    : undefined;
}

export const formats = {
  command: {
    file: (name) => `commands/${name}.md`,
    sharesSkillNames: true,
    declaredBy: { field: 'commands', lists: 'folders' },
    keys: { argumentHint: 'argument-hint', userOnly: 'disable-model-invocation', allowedTools: 'allowed-tools' },
    tools: agentTools,
    syntax: { arguments: '$ARGUMENTS', positions: POSITIONS, dollarEscape: '\\' },
  },
  agent: {
    file: (name) => `agents/${name}.agent.md`,
    namedByFile: true,
    declaredBy: { field: 'agents', lists: 'folders' },
    otherKeys: ['mcp-servers', 'handoffs', 'agents', 'hooks', 'disable-model-invocation'],
    syntax: {},
    tools: agentTools,
    models: /^(?:gpt-|claude-[a-z]+-\d+(?:\.\d+)?$)/,
  },
  hook,
  languageServer,
  rule: {
    syntax: {},
    declaredBy: { field: 'rules', lists: 'folders' },

    read: ({ applyTo, ...fields }) =>
      readRuleScope(applyTo === '**' ? { alwaysApply: true } : { globs: applyTo, ...fields }),
    // Only a rule that always applies is seen to reach the model.
    files: { file: (name) => `rules/${name}.mdc`, scopes: ['always'], fields: ruleFields },
  },
  limit,
} satisfies PartFormats;
