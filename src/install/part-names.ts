import { asObject } from '../base/text/json.js';
import { type FileTree, fileAt, memoryTree } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import { SERVERS_FILE, SKILL_FILE, SKILLS_FOLDER } from '../model/standard.js';
import { hasPortableManifest, peekJson } from '../read/formats.js';

export type PartNames = Record<'skill' | 'server', string[]>;

/** The skills and servers in a plugin's folder, whichever client's layout it has. */
export function partNames(tree: FileTree, { dialect }: Partial<Adapter> = {}): PartNames {
  const skill = tree.list(SKILLS_FOLDER).filter((name) => fileAt(tree, `${SKILLS_FOLDER}/${name}/${SKILL_FILE}`));
  const lists = hasPortableManifest(tree, []) ? [SERVERS_FILE] : ['.mcp.json', SERVERS_FILE];
  const server = [...lists, ...(dialect?.manifests ?? [])].flatMap((file) =>
    Object.keys(asObject(asObject(peekJson(tree, file)).mcpServers)),
  );
  return { skill, server: [...new Set(server)] };
}

/** What the client should show of a bundle. */
export function bundleNames({ files, ledger }: Bundle, adapter: Adapter): PartNames {
  const written = partNames(memoryTree(files), adapter);
  const carried = (kind: keyof PartNames) => {
    const names = new Set(written[kind]);
    return ledger
      .filter((entry) => entry.kind === kind && entry.outcome !== 'dropped')
      .map(({ name, as }) => as?.name ?? name)
      .filter((name) => names.has(name));
  };
  return { skill: carried('skill'), server: carried('server') };
}
