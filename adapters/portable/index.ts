import { type Adapter, portableLayout } from '../../src/adapter/index.js';

const manual = 'The standard has no inputs: the plugport settings keep it for the other bundles.';

export const portable: Adapter = {
  id: 'portable',
  label: 'A conforming client',
  evidence: { read: 'Agent Plugins 1.0.0' },
  layouts: [{ ...portableLayout({ inputs: { environment: 'withheld', manual } }), whole: true }],
  installHint: ({ path }) => `give any Agent Plugins client ${path}`,
  project: () => import('./project.js'),
};
