import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { emitBundles } from '../../src/emit/bundles.js';
import { UNACCOUNTED } from '../../src/emit/inventory.js';
import { convert } from '../../src/index.js';
import { balanced, isPart, isStandIn } from '../../src/model/ledger.js';
import { withPlugins } from '../../src/read/load.js';
import { folderWith } from '../support/folders.js';
import { FORMATS, generatedPlugins } from '../support/generated-plugins.js';
import { built, converted } from '../support/library.js';
import { claudeFiles, entryOf, portableFiles, remote, skillText, stdio } from '../support/plugins.js';

const keysOf = (parts) => parts.map(({ kind, name }) => `${kind} ${name}`).sort();

/** The parts that a ledger accounts for. A skill that stands in for a part is not one of the source's. */
function listed(ledger) {
  const isListed = (entry) => isPart(entry) && entry.reason !== UNACCOUNTED && !isStandIn(entry);
  return keysOf(ledger.filter(isListed));
}

const bundlesOf = (source) =>
  withPlugins(ADAPTERS, { source }, ({ plugins: [loaded] }) =>
    emitBundles(ADAPTERS, loaded, { targets: ADAPTERS.map(({ id }) => id) }).map(({ bundle }) => bundle),
  );

async function expectInEveryBundle(files, holds) {
  const bundles = await bundlesOf(folderWith(files));
  expect(bundles).toHaveLength(ADAPTERS.length);
  for (const { target, ledger } of bundles) expect(listed(ledger), target).toEqual(holds);
}

test.each(FORMATS)("every part and input of a %s plugin is in each target's ledger exactly once", (format) =>
  fc.assert(
    fc.asyncProperty(generatedPlugins([format]), ({ files, holds }) => expectInEveryBundle(files, keysOf(holds))),
    // One seed for all would give every format the same contents.
    { numRuns: 15, seed: fc.readConfigureGlobal().seed + FORMATS.indexOf(format) },
  ),
);

test("every part and input is in a conversion's ledger exactly once", () =>
  fc.assert(
    fc.asyncProperty(generatedPlugins(), fc.nat(4), async ({ format, files, holds }, roll) => {
      // In place, nothing moves to where the standard has it, and a skill is listed by its folder.
      const inPlace = roll === 0 && !['skills', 'kiro'].includes(format) && !/Odd_Name|Notes/.test(Object.keys(files));
      const { plugins } = await convert({ source: folderWith(files), dryRun: true, inPlace });
      expect(listed(plugins[0].targets.portable.ledger)).toEqual(keysOf(holds));
    }),
    { numRuns: 200 },
  ));

const overlayServers = (servers) => portableFiles({ servers })['mcp.json'];
const command = '---\ndescription: Runs.\n---\nRun it.\n';

test.each([
  [
    "an overlay that replaces the package's servers",
    portableFiles({
      servers: { a: remote() },
      files: { 'dev.plugport/codex/mcp.json': overlayServers({ b: remote() }) },
    }),
    ['server a', 'server b'],
  ],
  [
    'an overlay that mends a skill, and adds one',
    portableFiles({
      files: {
        'skills/a/SKILL.md': 'No frontmatter.',
        'dev.plugport/codex/skills/a/SKILL.md': skillText('a'),
        'dev.plugport/codex/skills/b/SKILL.md': skillText('b'),
      },
    }),
    ['skill a', 'skill b'],
  ],
  [
    'an invalid server that one client has its own entry for',
    portableFiles({
      servers: { a: stdio({ other: 1 }) },
      settings: { overrides: { cursor: { servers: { a: { entry: { command: 'node' } } } } } },
    }),
    ['server a'],
  ],
  [
    'an invalid skill with the name of a command',
    portableFiles({
      files: { 'skills/a/SKILL.md': 'No frontmatter.', 'dev.plugport/claude-code/commands/a.md': command },
    }),
    ['command a', 'skill a'],
  ],
  [
    'two commands of one name',
    claudeFiles({ manifest: { commands: ['./x', './y'] }, files: { 'x/a.md': command, 'y/a.md': command } }),
    ['command a', 'command a-2'],
  ],
  [
    'one rule under two endings',
    { '.cursor-plugin/plugin.json': { name: 'demo' }, 'rules/a.md': command, 'rules/a.mdc': command },
    ['rule a'],
  ],
  [
    'a server that no client can read',
    {
      'gemini-extension.json': { name: 'demo', version: '1.0.0' },
      '.mcp.json': { mcpServers: { a: { type: 'ws', url: 'wss://example.com' } } },
    },
    ['server a'],
  ],
])('so it is with %s', async (_, files, holds) => {
  await expectInEveryBundle(files, holds);
  expect(listed((await converted(files)).ledger)).toEqual(holds);
});

test('a step of a build that forgets a part shows as a loss', async () => {
  const [original] = ADAPTERS;
  const layout = { ...original.layouts[0], write: (draft) => draft.ledger.splice(0) };
  const adapters = [{ ...original, id: 'forgetful', layouts: [layout] }];
  const bundle = await built('forgetful', { skills: ['a'] }, { adapters, strict: true });
  expect([bundle.ok, entryOf(bundle, 'skill', 'a')]).toMatchObject([
    false,
    { outcome: 'dropped', reason: UNACCOUNTED },
  ]);
});

test('two records of one part become the worse of them, with both reasons', () => {
  const entry = (outcome, reason) => ({ kind: 'skill', name: 'a', outcome, reason });
  expect(balanced([entry('translated', 'One. Same.'), entry('degraded', 'Two. Same.')], [entry('kept')])).toEqual([
    entry('degraded', 'Two. Same. One.'),
  ]);
});
