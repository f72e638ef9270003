import { asObject, filterEntries, isObject, isSameJson } from '../../src/adapter/data.js';
import { fitted, mapOf, number, object, oneOf, warnOfRefusals, where } from '../../src/adapter/dialects.js';
import { type Adapter, portableLayout } from '../../src/adapter/index.js';
import { cosmeticLoss, MANIFEST_FILE, WITHOUT_SSE, writePortable } from '../../src/adapter/layouts.js';
import { skills } from './skills.js';

const NAMESPACE = 'com.nousresearch.hermes';

const SERVER_SETTINGS = mapOf(
  object({
    // A level that Hermes does not know must not become the wider one.
    trust: (value, fit) => oneOf('full', 'untrusted')(value, fit) ?? 'untrusted',
    timeout: where(number, (seconds: number) => seconds > 0, 'more than 0'),
    liveness: object({}),
  }),
);

const layout = portableLayout(
  {
    transports: WITHOUT_SSE,
    skills,
    actsOn: /^plugin\.ya?ml$/,
  },
  (draft) => {
    // Settings for a server that did not load, or of another form, make Hermes reject the whole plugin.
    const { extensions } = draft.plugin.manifest;
    const extension = extensions?.[NAMESPACE];
    if (extension?.servers === undefined) return writePortable(draft);
    const field = `extensions.${NAMESPACE}.servers`;
    const isLoaded = (name: string) => draft.servers.some((server) => server.name === name);
    for (const name of Object.keys(asObject(extension.servers)).filter((each) => !isLoaded(each))) {
      draft.ledger.push(cosmeticLoss('field', `${field}.${name}`, 'This bundle has no such server.'));
    }
    const written = isObject(extension.servers) ? filterEntries(extension.servers, isLoaded) : extension.servers;
    const { value: servers, changes } = fitted(draft, SERVER_SETTINGS, written);
    if (changes.length > 0) draft.record('field', field, warnOfRefusals(draft, MANIFEST_FILE, changes, field));
    if (isSameJson(servers, extension.servers)) return writePortable(draft);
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
