import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { ProcessError } from '../../src/base/process/process.js';
import { build } from '../../src/index.js';
import { markdown } from '../emit/parts/support.js';
import { copyCorpus } from '../support/corpus.js';
import { folderWith, newFolder } from '../support/folders.js';
import { claudeFiles } from '../support/plugins.js';
import { describeClient, inSandbox, isThorough } from './harness.js';

// A validator only reads files. Given a marketplace, Claude Code's looks at no agent or command, so each bundle needs a start.
const CLIENTS = {
  'claude-code': {
    validate: ['claude', 'plugin', 'validate'],
    sampled: 8,
    // Their frontmatter is not YAML.
    hard: /^ccplugins.*\/(?:api-tester|customer-success-manager|explore|legal-advisor|pr-review-toolkit|visual-storyteller)$/,
    broken: claudeFiles({
      manifest: {
        agents: './agents',
        commands: 'commands',
        repository: { url: 'https://example.com/r' },
        userConfig: { size: { type: 'number' } },
        lspServers: { go: { command: 'gopls', fileExtensions: { go: 'go' } } },
      },
      files: {
        'agents/a.md': markdown('name: 1.10\ndescription: "Reads --- slowly."\ntools: Read'),
        'agents/b.md': markdown('name: b\ncolor: a: b\ndescription: |\n  Reads.\n  Use when: asked'),
        'commands/c.md': markdown('description: [draft]'),
        'skills/s/SKILL.md': markdown('name: s\ndescription: "Before --- after."'),
      },
    }),
    complaint: /agents: Invalid/,
  },
  'gemini-cli': {
    validate: ['gemini', 'extensions', 'validate'],
    sampled: 1,
    hard: /^gemini-cli-extensions\+flutter$/,
    broken: {
      'gemini-extension.json': { name: 'demo', version: '1.0.0', contextFileName: 'docs/../RULES.md' },
      'RULES.md': 'Be brief.\n',
    },
    complaint: /context file/,
  },
};

/** The bundle's folder, if it passes `build --strict`. */
async function strictBundle(id, source) {
  const { ok, plugins } = await build({ source, targets: [id], out: join(newFolder(), 'out'), strict: true });
  return ok ? resolve(plugins[0].targets[id].path) : undefined;
}

for (const [id, { validate, sampled, hard, broken, complaint }] of Object.entries(CLIENTS)) {
  /** What the validator says of each folder that it refuses. */
  const refusals = (folders) =>
    inSandbox(
      async (sandbox) => {
        const inTurn = pLimit(availableParallelism());
        const refusal = (folder) =>
          sandbox.run([...validate, folder]).then(
            () => [],
            (error) =>
              error instanceof ProcessError
                ? [`${folder}: ${error.output.stdout}${error.output.stderr}`]
                : Promise.reject(error),
          );
        return (await Promise.all(folders.map((folder) => inTurn(() => refusal(folder))))).flat();
      },
      { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', GEMINI_CLI_NO_RELAUNCH: 'true' },
    );

  const declareTests = () => {
    test('its validator refuses a broken plugin, and takes the bundle that mends it', async () => {
      const source = folderWith(broken);
      const bundle = await strictBundle(id, source);
      expect(bundle).toBeDefined();
      const refused = await refusals([source, bundle]);
      expect(refused).toEqual([expect.stringContaining(source)]);
      expect(refused[0]).toMatch(complaint);
    });

    test('its validator takes the corpus bundles that pass --strict', { timeout: 1_800_000 }, async () => {
      const plugins = copyCorpus();
      const [shuffled] = fc.sample(fc.shuffledSubarray(plugins, { minLength: plugins.length }), {
        seed: 1,
        numRuns: 1,
      });
      const bundles = [];
      for (const plugin of plugins.filter((each) => hard.test(each.id))) {
        bundles.push(await strictBundle(id, plugin.folder));
        expect(bundles.at(-1), plugin.id).toBeDefined();
      }
      const wanted = bundles.length + sampled;
      for (const { folder } of shuffled.filter((each) => !hard.test(each.id))) {
        if (bundles.length === wanted && !isThorough) break;
        bundles.push(...[await strictBundle(id, folder)].filter(Boolean));
      }
      expect(bundles.length).toBeGreaterThanOrEqual(isThorough ? 140 : wanted);
      expect(await refusals(bundles)).toEqual([]);
    });
  };
  describeClient(id, declareTests, { needsShared: true });
}
