import { type Files, jsonFile, textFile } from '../../base/tree/file.js';
import { SCENARIO_FOLDER } from '../../model/scenario.js';
import { NAMESPACE, type Settings } from '../../model/settings.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA, SERVERS_FILE, SERVERS_SCHEMA } from '../../model/standard.js';
import type { StarterTemplate } from './templates.js';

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
export function starterFiles(
  { server, settings, files }: StarterTemplate,
  name: string,
  catalog: Settings['catalog'],
): Files {
  const manifest = {
    $schema: MANIFEST_SCHEMA,
    name,
    version: '0.1.0',
    description: 'Greets people by name.',
    keywords: ['greet'],
    extensions: (catalog || settings) && { [NAMESPACE]: { ...settings, catalog } },
  };
  return new Map([
    [MANIFEST_FILE, jsonFile(manifest)],
    [SERVERS_FILE, jsonFile({ $schema: SERVERS_SCHEMA, mcpServers: { greeter: server } })],
    ['skills/greet/SKILL.md', textFile(SKILL)],
    ...Object.entries(files(name)),
    [`${SCENARIO_FOLDER}/greet.yaml`, textFile(SCENARIOS)],
  ]);
}
