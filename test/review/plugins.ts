import { join } from 'node:path';
import { stringify } from 'yaml';
import { ADAPTERS } from '../../adapters/index.js';
import { mapValues } from '../../src/base/text/json.js';
import { diff } from '../../src/commands/diff.js';
import { inspect } from '../../src/commands/inspect.js';
import { Executable, folderWith } from '../support/folders.js';
import { pluginFolder, remote, skillText, stdio } from '../support/plugins.js';

export const OVERLAY = 'dev.plugport/claude-code';

export const hookFile = (events) => ({
  hooks: mapValues(events, (handlers) =>
    handlers.map(({ matcher, ...handler }) => ({ matcher, hooks: [{ type: 'command', ...handler }] })),
  ),
});

export const markdown = (fields, body = 'Do it.\n') => `---\ndescription: Helps.\n${fields}---\n\n${body}`;

/** A plugin with one of everything, as the argument of `pluginFolder`. Each call gives a copy to change. */
export const everything = () => ({
  name: 'demo',
  manifest: { description: 'Shows everything.', license: 'MIT' },
  settings: {
    inputs: {
      API_TOKEN: {
        description: 'Your token.',
        secret: true,
        required: true,
        fills: [{ server: 'api', header: 'Authorization', value: 'Bearer ${API_TOKEN}' }],
      },
    },
  },
  servers: {
    local: stdio({
      args: ['${PLUGIN_ROOT}/server.mjs', '--config=${PLUGIN_ROOT}/limits.json'],
      env: { READ_ONLY: '1' },
    }),
    fetched: stdio({ command: 'npx', args: ['-y', '@acme/search@1.2.3'] }),
    api: remote({ headers: { 'X-Team': 'blue' } }),
  },
  files: {
    'server.mjs': 'serve();\n',
    'limits.json': { rows: 10 },
    'README.md': '# Demo\n',
    'guard.sh': new Executable('#!/bin/sh\nexit 0\n'),
    'skills/report/SKILL.md': skillText('report', 'allowed-tools: Read Bash(git log:*)\n'),
    'skills/report/scripts/chart.py': 'print(1)\n',
    [`${OVERLAY}/hooks/hooks.json`]: hookFile({
      PreToolUse: [{ matcher: 'Bash', command: '${CLAUDE_PLUGIN_ROOT}/guard.sh' }],
      SessionStart: [{ command: 'echo one' }, { command: 'echo two' }],
    }),
    [`${OVERLAY}/commands/status.md`]: markdown('allowed-tools: Grep\n', 'Status: !`git status`\n'),
    [`${OVERLAY}/agents/reader.md`]: markdown('name: reader\ntools: Read, Grep\ndisallowedTools: Write\n'),
  },
});

/** The folder of that plugin after `change` has had its way with it. */
export function changed(change = () => {}) {
  const plugin = everything();
  change(plugin);
  return pluginFolder(plugin);
}

export const inspected = (source, options = {}) =>
  inspect(ADAPTERS, { source: typeof source === 'string' ? source : pluginFolder(source), ...options });

export const planOf = async (source) => (await inspected(source)).plugins[0].plan;

export const compared = (old, next, options = {}) => diff(ADAPTERS, { old, new: next, ...options });

/** Writes a policy, given as text or as its keys, outside any plugin. */
export function policyFile(policy) {
  const text =
    typeof policy === 'string' || Buffer.isBuffer(policy) ? policy : stringify({ formatVersion: 1, ...policy });
  return join(folderWith({ 'policy.yaml': text }), 'policy.yaml');
}

export const emittedFor = async (source) => (await inspected(source, { emitPolicy: true })).emittedPolicy;

/** The rules that a plugin breaks. */
export async function broken(source, policy, options = {}) {
  const { plugins } = await inspected(source, { policy: policyFile(policy), ...options });
  return plugins[0].policy.violations.map(({ rule }) => rule);
}
