import { type Files, jsonFile, textFile } from '../../base/tree/file.js';
import { SCENARIO_FOLDER } from '../../model/scenario.js';
import { NAMESPACE, type Settings } from '../../model/settings.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA, SERVERS_FILE, SERVERS_SCHEMA } from '../../model/standard.js';
import server from './server.mjs?raw';

const SKILL = `---
name: greet
description: Greets a person by name. Use when the user asks to welcome or greet someone.
---

Call the \`greet\` tool with the person's name, and give the user its answer.
`;

const SCENARIOS = `# \`plugport test\` plays these in each real client, against a scripted model.
# \`plugport test --no-clients\` plays those made only of tool calls against the server, at once.
formatVersion: 1
scenarios:
  - name: greets by name
    user: Welcome Ada.
    model:
      - call: greeter/greet
        with: { name: Ada }
        expect: { contains: 'Hello, Ada!' }
`;

/** A plugin with one skill, one server and one scenario, which works as it is. */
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
    [`${SCENARIO_FOLDER}/greet.yaml`, textFile(SCENARIOS)],
  ]);
}
