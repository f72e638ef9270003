// Turns a policy's `confine` section into the grant of one plugin.

import { existsSync, realpathSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import type { Machine } from '../base/machine.js';
import { own, unlessEmpty } from '../base/text/json.js';
import { pathWithin } from '../base/tree/disk.js';
import type { RunGrant } from '../model/confinement.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { Plugin } from '../model/plugin.js';
import type { ConfineEntry, Policy } from '../review/policy/model.js';

/** What `--confine` stands for. */
export const INPUTS_ONLY: RunGrant = { read: [], write: [], hosts: [] };

export const withSecrets = (grant: RunGrant, { inputs }: Plugin) => ({
  ...grant,
  secrets: grant.secrets ?? inputs.map(({ name }) => name),
});

/** The key of a plugin's entry, if the policy has one for it. */
export const entryKey = (policy: Policy | undefined, name: string) =>
  [name, '*'].find((key) => own(policy?.confine, key) !== undefined);

function grantOf(policy: Policy, key: string, locate: (path: string) => string): RunGrant {
  const { read = [], write = [], hosts = [], secrets = [], tools }: ConfineEntry = policy.confine?.[key] ?? {};
  const denied = unlessEmpty({ hosts: policy.deny?.hosts, secrets: policy.deny?.secrets });
  return { read: read.map(locate), write: write.map(locate), hosts, secrets, tools, denied };
}

/** `state` is plugport's own folder, which holds the grants and the wrappers. */
export function grantOnMachine(policy: Policy, name: string, { home }: Machine, state: string): RunGrant | undefined {
  const key = entryKey(policy, name);
  if (key === undefined) return undefined;
  const grant = grantOf(policy, key, (path) =>
    resolve(
      dirname(policy.path),
      path.replace(/^~(?=$|\/)/, () => home),
    ),
  );
  const realPaths: Record<string, string> = {};

  for (const kind of ['read', 'write'] as const) {
    for (const [index, path] of grant[kind].entries()) {
      const line = policy.lineOf(['confine', key, kind, index]);
      const invalid = (cause: string, hint: string) =>
        new PlugportError(
          'policy-invalid',
          `The policy ${policy.path}:${line} lets ${name} ${kind} ${path}, which ${cause}.`,
          { path: policy.path, line, hint },
        );
      if (!existsSync(path))
        throw invalid(
          'does not exist',
          "Create it, or correct the path. A relative one starts at the policy's folder.",
        );
      const real = realpathSync(path);
      if (real !== path) realPaths[path] = real;
      if (/^\/(?:$|(?:proc|sys|dev)(?:\/|$))/.test(real))
        throw invalid("would open the system's own processes and devices", 'Name the folders that it needs.');
      const overlaps = (folder: string) =>
        pathWithin(real, folder) !== undefined || pathWithin(folder, real) !== undefined;
      if (kind === 'write' && overlaps(state))
        throw invalid(`would let it change its own grant in ${state}`, 'Name a folder further down.');
      if (kind === 'write' && overlaps(process.execPath))
        throw invalid('holds the Node that confines it', 'Name another folder.');
    }
  }
  return { ...grant, realPaths: unlessEmpty(realPaths) };
}

/** For a test, whose home is a scratch one with the workspace in it. A relative path starts at that workspace. */
export function grantInTest(policy: Policy | undefined, name: string): RunGrant {
  const key = entryKey(policy, name);
  if (!policy || key === undefined) return INPUTS_ONLY;
  return grantOf(policy, key, (path) => (/^[~/]/.test(path) ? path : posix.join('~/project', path)));
}
