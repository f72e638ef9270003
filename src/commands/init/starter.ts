import { type Files, jsonFile, textFile } from '../../base/tree/file.js';
import { NAMESPACE, type Settings } from '../../model/settings.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA, SERVERS_FILE, SERVERS_SCHEMA } from '../../model/standard.js';
import server from './server.mjs?raw';

const SKILL = `---
name: greet
description: Greets a person by name. Use when the user asks to welcome or greet someone.
---

Call the \`greet\` tool with the person's name, and give the user its answer.
`;

/** A plugin with one skill and one server, which works as it is. */
export function starterFiles(name: string, catalog: Settings['catalog']): Files {
  const manifest = {
    $schema: MANIFEST_SCHEMA,
    name,
    version: '0.1.0',
    description: 'Greets people by name.',
    keywords: ['greet'],
    extensions: catalog && { [NAMESPACE]: { catalog } },
  };
  const greeter = { type: 'stdio', command: 'node', args: ['${PLUGIN_ROOT}/server/index.mjs'] };
  return new Map([
    [MANIFEST_FILE, jsonFile(manifest)],
    [SERVERS_FILE, jsonFile({ $schema: SERVERS_SCHEMA, mcpServers: { greeter } })],
    ['skills/greet/SKILL.md', textFile(SKILL)],
    ['server/index.mjs', textFile(server)],
  ]);
}
