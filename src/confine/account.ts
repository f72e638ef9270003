// Says what a confined bundle holds, and refuses one that it would not hold.

import { unique } from '../base/lists.js';
import { quote, sample } from '../base/text/words.js';
import { modulePath } from '../emit/module.js';
import type { Confinement } from '../model/confinement.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { partKey } from '../model/ledger.js';
import type { Plugin } from '../model/plugin.js';
import { adapterFor } from '../model/registry.js';
import { escapesFrom } from './audit.js';

export function assertNoEscapes(bundle: Bundle, folder: string, plugin: Plugin, adapters: readonly Adapter[]): void {
  const escapes = unique(escapesFrom(bundle, folder, plugin, adapters));
  if (escapes.length === 0) return;
  const label = adapterFor(adapters, bundle.target)?.label;
  throw new PlugportError(
    'confinement-refused',
    `${label} would start ${sample(escapes)} past the wrapper, so ${plugin.manifest.name} cannot be confined there.`,
  );
}

export function coverageOf(bundle: Bundle, { servers }: Plugin): Pick<Confinement, 'covers' | 'outside'> {
  const { confined = new Map(), ledger, carried, files, target } = bundle;
  const given = ledger.filter(({ outcome }) => outcome !== 'dropped');
  const isLocal = (name: string) => servers.some((server) => server.name === name && server.transport === 'stdio');
  const remote = given.filter(({ kind, name }) => kind === 'server' && !isLocal(name));
  const calling = carried.filter(({ part }) => part.kind === 'hook' && part.type !== 'command');
  return {
    covers: unique([...confined.values()].map(partKey)),
    outside: [
      ...(given.some(({ kind }) => ['skill', 'command', 'agent'].includes(kind))
        ? ['the scripts and commands that its skills and prompts have the client run']
        : []),
      ...remote.map(({ name }) => `the remote server ${quote(name)}`),
      ...calling.map(({ part }) => `the hook ${part.name}, which is no command`),
      ...(files.has(modulePath(target)) || files.has('package.json')
        ? ['any module that the client loads into its own process']
        : []),
    ],
  };
}
