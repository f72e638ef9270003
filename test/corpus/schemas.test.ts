import Ajv from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validatePlugin } from '../../schemas/validators.js';
import { memoryTree } from '../../src/base/tree/tree.js';
import { MANIFEST_SCHEMA, SERVERS_SCHEMA } from '../../src/model/standard.js';
import { entryFaults } from '../../src/read/standard/servers.js';
import { jsonIn } from '../support/folders.js';
import { describeShared, shared } from '../support/shared.js';

const official = (name) => new Ajv({ strict: false }).compile(jsonIn(shared, 'spec', `${name}.schema.json`));
const mostly = (arbitrary) =>
  fc.oneof({ weight: 12, arbitrary }, { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 2 }) });
const text = mostly(fc.string({ maxLength: 4 }));
const textsBy = (...keys) => mostly(fc.dictionary(fc.constantFrom(...keys), text, { maxKeys: 2 }));
const objectOf = (fields, requiredKeys) =>
  fc
    .tuple(fc.record(fields, { requiredKeys }), fc.nat(15))
    .map(([value, roll]) => (roll ? value : { ...value, other: 1 }));

/** Both verdicts must be common, or agreement would show nothing. */
function expectAgreement(documents, ours, theirs) {
  const samples = fc.sample(documents, 5000).map((document) => JSON.parse(JSON.stringify(document)));
  expect(samples.filter((document) => ours(document) !== theirs(document))).toEqual([]);
  expect(samples.filter(ours).length / samples.length).toSatisfy((share) => share > 0.1 && share < 0.9);
}

describeShared('our schemas agree with the official ones', () => {
  test('on manifests', () => {
    const name = fc.string({ unit: fc.constantFrom(...'aaaab09-.-.A_'), maxLength: 6 });
    const fields = {
      $schema: mostly(fc.constant(MANIFEST_SCHEMA)),
      name: mostly(fc.oneof(name, fc.constantFrom('a'.repeat(64), 'a'.repeat(65), 'a-.-.b'))),
      ...Object.fromEntries(['version', 'description', 'homepage', 'repository', 'license'].map((key) => [key, text])),
      author: textsBy('name', 'email', 'url', 'name', 'email', 'phone'),
      keywords: mostly(fc.array(text, { maxLength: 2 })),
      extensions: mostly(fc.dictionary(fc.constant('com.example'), mostly(fc.constant({})))),
    };
    expectAgreement(objectOf(fields, ['$schema', 'name']), validatePlugin, official('plugin'));
  });

  // The text's rules for commands, URLs and containment go past the official schema, so these values keep them.
  test('on servers', () => {
    const local = {
      type: mostly(fc.constant('stdio')),
      command: fc.constantFrom('node', './x', 'npx', '', 1),
      args: mostly(fc.array(text, { maxLength: 2 })),
      env: textsBy('A', 'B', 'C', 'PLUGIN_ROOT', 'PLUGIN_DATA'),
      cwd: fc.constantFrom('./', './a', '.', 'a', '${PLUGIN_ROOT}', '${PLUGIN_DATA}/a', '${PLUGIN_ROOT}a', null),
    };
    const distant = {
      type: fc.constantFrom('streamable-http', 'sse', 'http', 'stdio'),
      url: fc.constantFrom('https://example.com', 'http://localhost/', '', 1),
      headers: fc.constantFrom({}, { A: 'b' }, { A: 1 }, []),
    };
    const theirs = official('mcp');
    expectAgreement(
      mostly(fc.oneof(objectOf(local, ['type']), objectOf(distant, ['url']))),
      (server) => entryFaults(server, memoryTree(new Map())).length === 0,
      (server) => theirs({ $schema: SERVERS_SCHEMA, mcpServers: { server } }),
    );
  });
});
