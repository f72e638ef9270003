import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ProbedPlugin, Sandbox } from '../../src/adapter/index.js';
import { namesIn } from '../../src/adapter/installing.js';
import { type Listed, responses, splitQualified, withMockModel } from '../../src/adapter/probing.js';
import { ROLES, roleClaim } from './installed-roles.js';
import { program } from './program.js';
import { withModel } from './turn.js';

const roleFiles = ({ folder }: ProbedPlugin) => namesIn(join(folder, ROLES));

/** Puts the bundles' roles where `install` would. */
export function addRoles(sandbox: Sandbox, plugins: readonly ProbedPlugin[]): void {
  for (const plugin of plugins) {
    const { name, folder } = plugin;
    for (const file of roleFiles(plugin)) {
      const written = readFileSync(join(folder, ROLES, file), 'utf8');
      const { path, text } = roleClaim(join(sandbox.home, '.codex'), { catalog: name, folder }, file, written);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
  }
}

/** Codex has no listing of roles. It names them to the model, in the tool that starts one. */
export async function offeredRoles(sandbox: Sandbox, plugins: readonly ProbedPlugin[]): Promise<Listed[] | undefined> {
  if (!plugins.some((plugin) => roleFiles(plugin).length > 0)) return undefined;
  return withMockModel(responses.end, async ({ origin, requests }) => {
    // Roles lie outside the plugins, whose servers need not start a second time.
    const settings = withModel(origin, 'features.plugins=false');
    await sandbox.run([program.command, 'exec', '--skip-git-repo-check', ...settings, 'Hello.']);
    const offered = JSON.stringify(requests[0]?.tools ?? []).matchAll(/(?:Available roles:|\\n\})\\n([^\\]+): \{\\n/g);
    return [...offered].flatMap(([, role = '']) => splitQualified(role, plugins));
  });
}
