import { hasTokenShape, isSecretName } from '../../src/adapter/data.js';
import {
  type Adapter,
  type Change,
  dropped,
  type Plugin,
  portableLayout,
  type Remark,
  type Server,
} from '../../src/adapter/index.js';
import { renderTemplate, type Template, valuesOf, WITHOUT_SSE } from '../../src/adapter/layouts.js';
import { parts } from './formats.js';

const manual = "The user must add it to NanoClaw's credentials proxy.";

/** It goes by the start alone, so `sk-SK` is a key to it. */
const CREDENTIAL = /^(?:(?:[Bb]earer|[Tt]oken|[Bb]asic)\s+)?(?:sk-|ghp_|github_pat_|xox[a-z]-|AKIA|-----BEGIN )/;

const CONTAINER_HOST = /^(?:(?:host|gateway)\.docker\.internal|172\.17\.0\.1)$/;

function serverLimit(server: Server, { inputs }: Plugin): Change | undefined {
  // No input reaches it, so the defaults are what it sees.
  const written = (template: Template) =>
    renderTemplate(template, { input: (name) => inputs.find((input) => input.name === name)?.default ?? '' });
  const isCredential = (text: string) => CREDENTIAL.test(text) || hasTokenShape(text);
  if (valuesOf(server).some(({ key, template }) => key !== undefined && isCredential(written(template)))) {
    return dropped('NanoClaw rejects a whole plugin when a variable or header looks like a credential.');
  }
  const url = server.transport === 'stdio' ? null : URL.parse(written(server.url));
  if (!url) return undefined;
  if (CONTAINER_HOST.test(url.hostname)) return dropped("NanoClaw refuses a URL that reaches its container's host.");
  const hasSecretParameter = [...url.searchParams.keys()].some(isSecretName);
  return hasSecretParameter ? dropped('NanoClaw refuses a URL with a credential-like query parameter.') : undefined;
}

function sizeLimits({ files }: Plugin): Remark[] {
  const measures: [amount: number, limit: number, unit: string][] = [
    [files.size, 2000, 'files'],
    [Math.ceil([...files.values()].reduce((sum, { size }) => sum + size, 0) / 2 ** 20), 50, 'MB'],
    [
      [...files.keys()].reduce((deepest, path) => Math.max(deepest, path.split('/').length), 0),
      16,
      'levels of folders',
    ],
  ];
  return measures
    .filter(([amount, limit]) => amount > limit)
    .map(([amount, limit, unit]) => ({
      message: `NanoClaw rejects a plugin with over ${limit} ${unit}, and this one has ${amount}.`,
      hint: 'Ship less, with "files" or "exclude" in the plugport settings.',
    }));
}

export const nanoclaw: Adapter = {
  id: 'nanoclaw',
  label: 'NanoClaw',
  evidence: { read: 'documentation and source code, December 2026' },
  layouts: [
    portableLayout({
      transports: WITHOUT_SSE,
      runsInContainer: true,
      createsDataCwd: true,
      illegalInServerName: /[^\w-]+/g,
      longestServerName: 64,
      blockedEnv: /^(?![A-Za-z_]\w*$)/,
      refusedPaths: { command: /\s|\$\{|\/\/|\/\.\.\//, cwd: /\$\{|\\|\/\/|\/\.\.(?:\/|$)|^\.\/.+\/$/ },
      inputs: { environment: 'withheld', manual },
      parts,
      keepsSymlinks: false,
    }),
  ],
  serverLimit,
  review: sizeLimits,
  manualSteps: ({ path, name }) => [
    `In the NanoClaw checkout, run: cp -R ${path} templates/ (or copy it into NANOCLAW_TEMPLATES_DIR)`,
    `Create its agent: ncl groups create --template ${name} --name ${name}`,
    'For a later version, copy it again and repeat that command with --yes.',
  ],
  installHint: ({ path, name }) =>
    `copy ${path} into NanoClaw's templates/, then: ncl groups create --template ${name} --name ${name}`,
};
