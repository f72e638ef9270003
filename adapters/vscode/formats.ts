import { mapValues } from '../../src/adapter/data.js';
import type { PartFormats } from '../../src/adapter/dialects.js';
import { degraded } from '../../src/adapter/index.js';
import { formats as copilot } from '../copilot-cli/formats.js';
import { agentTools, TOOL_SETS } from '../copilot-cli/tools.js';
import { hook } from './hooks.js';

/** The editor gives a portable package's hooks no way to name its folder. */
export const portableFormats: PartFormats = {
  command: { ...copilot.command, keys: { argumentHint: 'argument-hint' }, syntax: {} },
  agent: {
    ...copilot.agent,

    models: undefined,
    tools: { ...agentTools, builtIn: mapValues(TOOL_SETS, (names) => ({ names })) },
  },
  rule: {
    syntax: {},
    declaredBy: copilot.rule.declaredBy,
    files: {
      file: (name) => `rules/${name}.instructions.md`,
      scopes: ['always', 'files'],
      fields: ({ description, scope, globs }) => ({ description, applyTo: scope === 'files' ? globs.join(',') : '**' }),
    },
  },
  limit: (part) =>
    part.kind === 'hook' && part.command?.includes('PLUGIN_ROOT')
      ? degraded("VS Code does not tell a portable package's hook the plugin's folder.")
      : undefined,
};

export const legacyFormats: PartFormats = {
  ...portableFormats,
  limit: undefined,
  hook,
};
