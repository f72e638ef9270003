import type { Adapter, Layout } from '../../src/adapter/index.js';
import { OPENCODE, type Relative } from './family.js';
import { layoutOf } from './layout.js';
import { names } from './names.js';
import { ownKeys } from './own-keys.js';

export function adapterOf(client: Relative, layout: Layout = layoutOf(client)): Adapter {
  const { id, label, program } = client;
  return {
    id,
    label,
    evidence: { ran: program.version },
    names,
    layouts: [layout],
    ownKeys,
    installHint: ({ absolutePath }) => `${program.command} plugin ${absolutePath} -g`,
    program,
    probe: async () => ({ probe: (await import('./probe.js')).probeOf(client) }),
    installer: async () => ({ installer: (await import('./installer.js')).installerOf(client) }),
  };
}

export const opencode = adapterOf(OPENCODE);
