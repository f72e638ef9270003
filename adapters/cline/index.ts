import type { Adapter } from '../../src/adapter/index.js';
import { portableLayout } from '../../src/adapter/index.js';
import { CUT_SHORT, SKILL_FIELDS, writePortable } from '../../src/adapter/layouts.js';
import { moduleFolder, writeModule } from '../../src/adapter/modules.js';
import { formats, tools } from './formats.js';
import moduleSource from './module.mjs?raw';
import { program } from './program.js';

const byInstall = ['command', 'hook', 'rule'] as const;

const layout = portableLayout(
  {
    inputs: { environment: 'inherited' },
    // A hash takes the last nine characters.
    toolNames: { prefix: (plugin, server) => `${plugin}_${server}__`, longest: 55, beyond: CUT_SHORT },
    skills: { strictFields: true, skipsFor: (key) => !SKILL_FIELDS.includes(key) },
    parts: { dialects: [], kinds: [...byInstall, 'agent'], byInstall, formats, folder: moduleFolder('cline') },
  },
  (draft) => {
    writePortable(draft);
    const parts = draft.carried.map(({ part }) => part);
    const guardsPrompts = parts.some((part) => part.kind === 'hook' && part.event === 'prompt');
    if (parts.some(({ kind }) => kind !== 'agent'))
      writeModule(draft, { 'module.mjs': moduleSource }, { guardsPrompts });
  },
);

export const cline: Adapter = {
  id: 'cline',
  label: 'Cline',
  evidence: { ran: program.version },
  names: {
    tools: tools.builtIn,
    isAmbiguous: true,
    parts: {
      skill: { called: ['<plugin>:<name>', '<name>'], typed: ['/<plugin>:<name>'] },
      command: { typed: ['/<plugin>:<name>'] },
    },
  },
  layouts: [layout],
  installHint: ({ path }) => `copy ${path} into ~/.agents/plugins/`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};
