import { asStrings, unlessEmpty } from '../../src/adapter/data.js';
import type { PartFormats, RuleFormat } from '../../src/adapter/dialects.js';
import { dropped } from '../../src/adapter/index.js';
import { hook, ROOT, tools } from './hooks.js';

export const readRuleScope: NonNullable<RuleFormat['read']> = ({ alwaysApply, globs: written, description }) => {
  if (alwaysApply === true) return { scope: 'always' };
  // A comma inside braces belongs to its glob.
  const globs = asStrings(written).flatMap((list) => list.match(/(?:\{[^}]{0,500}\}|[^\s,])+/g) ?? []);
  return globs.length > 0 ? { scope: 'files', globs } : { scope: description ? 'relevant' : 'manual' };
};

export const ruleFields: NonNullable<RuleFormat['files']>['fields'] = ({ description, scope, globs }) => ({
  description: scope === 'manual' ? undefined : description,
  globs: unlessEmpty(globs),
  alwaysApply: scope === 'always',
});

export const formats = {
  command: {
    file: (name) => `commands/${name}.md`,
    declaredBy: { field: 'commands', lists: 'files' },
    keys: { argumentHint: 'argument-hint' },
    syntax: { root: ROOT },
  },
  agent: {
    file: (name) => `agents/${name}.md`,
    declaredBy: { field: 'agents', lists: 'files' },
    syntax: { root: ROOT },
    tools: { ...tools, builtIn: { ...tools.builtIn, glob: { names: ['Glob'] }, todo: { names: ['TodoWrite'] } } },
    readOnly: [{ permissionMode: 'readonly' }, { readonly: true }],
    models: /^fast$/,
    restrictionCaveat: "Cursor discards the list of tools of a plugin's agent.",
  },
  hook,
  rule: {
    syntax: { root: ROOT },
    declaredBy: { field: 'rules', lists: 'files' },
    read: readRuleScope,
    files: {
      file: (name) => `rules/${name}.mdc`,
      scopes: ['always', 'files', 'relevant', 'manual'],
      fields: ruleFields,
    },
  },
  limit: (part) =>
    part.kind === 'agent' && part.document.body.trim() === ''
      ? dropped('Cursor skips an agent with no prompt.')
      : undefined,
} satisfies PartFormats;

/** Authors write `$ARGUMENTS` for Cursor, although nothing shows that it fills them in. */
export const dialectFormats: PartFormats = {
  ...formats,
  command: { ...formats.command, syntax: { arguments: '$ARGUMENTS' } },
};
