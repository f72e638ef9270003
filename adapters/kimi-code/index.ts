import { partsByRules } from '../../src/adapter/dialects.js';
import type { Adapter } from '../../src/adapter/index.js';
import { formats, tools } from './formats.js';
import { layout, MANIFESTS } from './layout.js';
import { program } from './program.js';

const declaredParts = partsByRules([
  { kind: 'command', defaults: [], field: 'commands', ending: /\.md$/, nested: true },
  { kind: 'agent', defaults: ['agents'], field: 'agents', ending: /\.md$/, nested: true },
  { kind: 'hook', defaults: [], field: 'hooks', ending: /^$/ },
  { kind: 'rule', defaults: [], field: 'systemPromptPath', ending: /\.\w+$/ },
]);

const INLINE_RULES = ['systemPrompt', 'sessionStart', 'skillInstructions'];

export const kimiCode: Adapter = {
  id: 'kimi-code',
  label: 'Kimi Code',
  onlyWhenNamed: true,
  evidence: { ran: program.version },
  names: {
    tools: tools.builtIn,
    isAmbiguous: true,
    unoffered: ['search'],
    otherTools: ['EnterPlanMode', 'ExitPlanMode', 'TaskOutput', 'TaskStop', 'CronCreate'],
    agents: { general: 'coder', explore: 'explore' },
    mcp: { ...tools.mcp, separator: '__' },
    parts: {
      skill: { called: ['<name>'], typed: ['/skill:<name>'] },
      command: { typed: ['/<plugin>:<name>'] },
      agent: { called: ['<name>'] },
    },
  },
  layouts: [layout],
  ownKeys: {
    partFields: { systemPromptPath: 'rule' },
    synonyms: { type: ['transport'] },
    variables: /^bearerTokenEnvVar$/,
  },
  dialect: {
    manifests: MANIFESTS,
    formats,
    parts: (own, fields, all) => [
      ...declaredParts(own, fields, all),
      ...INLINE_RULES.flatMap((field) => (fields[field] ? [{ kind: 'rule', name: field, field } as const] : [])),
    ],
  },
  legacy: () => import('./legacy.js'),
  installHint: ({ absolutePath }) => `start kimi, then: /plugins install ${absolutePath}`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};
