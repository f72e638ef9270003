import { portableLayout, writePortable } from '../../src/emit/portable-layout.js';
import type { Adapter } from '../../src/model/adapter.js';
import { cosmeticLoss } from '../../src/model/ledger.js';
import { WITHOUT_SSE } from '../../src/model/traits.js';
import { asObject, filterEntries } from '../../src/text/json.js';

const NAMESPACE = 'com.nousresearch.hermes';

const layout = portableLayout(
  { transports: WITHOUT_SSE, skills: { strictFields: true, asciiNames: true }, actsOn: /^plugin\.ya?ml$/ },
  (draft) => {
    // Settings for a server that did not load make Hermes reject the whole plugin.
    const { extensions } = draft.plugin.manifest;
    const extension = extensions?.[NAMESPACE];
    const loaded = new Set(draft.servers.map(({ name }) => name));
    const orphans = Object.keys(asObject(extension?.servers)).filter((name) => !loaded.has(name));
    if (orphans.length === 0) return writePortable(draft);
    for (const name of orphans) {
      draft.ledger.push(
        cosmeticLoss('field', `extensions.${NAMESPACE}.servers.${name}`, 'This bundle has no such server.'),
      );
    }
    const servers = filterEntries(asObject(extension?.servers), (name) => loaded.has(name));
    writePortable(draft, { extensions: { ...extensions, [NAMESPACE]: { ...extension, servers } } });
  },
);

export const hermes: Adapter = {
  id: 'hermes',
  label: 'Hermes Agent',
  evidence: { read: 'source code, December 2026' },
  layouts: [layout],
  installHint: ({ path, name }) => `copy ${path} into ~/.hermes/plugins/, then: hermes plugins enable ${name}`,
  installer: () => import('./installer.js'),
};
