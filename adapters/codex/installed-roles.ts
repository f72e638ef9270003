import { existsSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { asObject, asString, isObject, type JsonObject, textOf } from '../../src/adapter/data.js';
import type { Claim, Site } from '../../src/adapter/index.js';
import { regularFile } from '../../src/adapter/installing.js';
import type { Bundle } from '../../src/adapter/layouts.js';
import { filesUnder, looseFolder, parseToml } from '../../src/adapter/loose-agents.js';
import { PROMPT_KEY, ROOT } from './roles.js';

export const ROLES = looseFolder('codex');

/** Codex searches its `agents` folder at any depth, so each plugin's roles have a folder of their own. */
const folderIn = (home: string, { catalog }: Pick<Site, 'catalog'>) => join(home, 'agents', catalog);

export function roleClaims(home: string, site: Site, { files }: Bundle): Claim[] {
  return [...filesUnder(files, ROLES)].map(([name, file]) => roleClaim(home, site, name, textOf(file) ?? ''));
}

/** One role of a bundle as it is installed, where the plugin's folder is known at last. */
export function roleClaim(home: string, site: Pick<Site, 'catalog' | 'folder'>, file: string, written: string) {
  const role = parse(written, { integersAsBigInt: 'asNeeded' });
  const prompt = String(role[PROMPT_KEY]).replaceAll(ROOT, () => site.folder);
  const heading = `# Installed by plugport as part of ${site.catalog}. An update replaces this file.`;
  return {
    kind: 'file',
    path: join(folderIn(home, site), file),
    text: `${heading}\n${stringify({ ...role, [PROMPT_KEY]: prompt })}`,
    agent: String(role.name),
  } satisfies Claim;
}

/** Each file that defines roles outside the plugin's own folder, with their names. */
export function otherRoles(home: string, site: Site, config: JsonObject): { path: string; names: string[] }[] {
  const [folder, ours] = [join(home, 'agents'), folderIn(home, site) + sep];
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const inFiles = files
    .map((file) => join(folder, file))
    .filter((path) => path.endsWith('.toml') && !path.startsWith(ours))
    .map((path) => {
      const parsed = parseToml(textOf(regularFile(path)) ?? '');
      return { path, names: 'fields' in parsed ? [asString(parsed.fields.name)?.trim() ?? ''] : [] };
    });
  const declared = Object.entries(asObject(config.agents)).flatMap(([name, role]) => (isObject(role) ? [name] : []));
  return [{ path: join(home, 'config.toml'), names: declared }, ...inFiles];
}
