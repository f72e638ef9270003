import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { envWithModel } from '../../adapters/qwen-code/turn.js';
import { emitBundles } from '../../src/emit/bundles.js';
import { withPlugins } from '../../src/read/load.js';
import { planLanguageServers, watchLanguageServers } from '../../src/trial/language-servers.js';
import { folderWith, projectRoot, textIn } from '../support/folders.js';
import { claudeFiles, entryOf, stdio } from '../support/plugins.js';
import { affordable, atTerminal, buildFor, describeClient, inSandbox, probeOf } from './harness.js';

/** The golden server, which also writes down how it was started and what it was sent. */
const SERVER = `#!/usr/bin/env node
import { appendFileSync } from 'node:fs';
const note = (value) => appendFileSync(process.env.HOME + '/seen-' + process.argv[2], JSON.stringify(value) + '\\n');
note({ args: process.argv.slice(3), cwd: process.cwd(), mode: process.env.MODE, root: process.env.CLAUDE_PLUGIN_ROOT });
${readFileSync(join(projectRoot, 'golden/language-servers/plugin/server.mjs'), 'utf8').replace(/function answer.*/, '$& note({ method, params });')}`;

function servers(root, data, languages, names) {
  const entry = (name, ...args) => ({
    command: 'node',
    args: [`${root}/server.mjs`, name, ...args],
    [languages]: { [`.${name}`]: `${name}-language` },
  });
  const all = {
    plain: {
      ...entry('plain', 'two words'),
      env: { MODE: 'strict' },
      initializationOptions: { rules: `${root}/server.mjs` },
    },
    // It shares its command with the first, and needs what some clients do not fill in.
    needy: { ...entry('needy', '${GREETING}', '${UNSET:-fallback}', '$1'), env: { MODE: data } },
    broken: { ...entry('broken'), command: 'sh', args: ['-c', 'echo BOOM >&2; exit 3'] },
    absent: { ...entry('absent'), command: 'no-such-language-server' },
  };
  return Object.fromEntries(names.map((name) => [name, all[name]]));
}

const fromClaude = (names) =>
  claudeFiles({
    files: { '.lsp.json': servers('${CLAUDE_PLUGIN_ROOT}', '${CLAUDE_PLUGIN_DATA}', 'extensionToLanguage', names) },
  });
const fromCopilot = (names) => ({
  'plugin.json': { name: 'demo' },
  'lsp.json': { lspServers: servers('${PLUGIN_ROOT}', '${COPILOT_PLUGIN_DATA}', 'fileExtensions', names) },
});

const notesOf = (home, name) =>
  textIn(home, `seen-${name}`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const sent = (notes, method) => notes.find((note) => note.method === method)?.params;

/** What Qwen Code's user has to do, as its ledger says. */
async function reloadAtTerminal(sandbox) {
  const flags = ['--auth-type', 'openai', '--experimental-lsp', '--prompt-interactive', '/reload-plugins'];
  sandbox.start(atTerminal('qwen', ...flags), { env: envWithModel('http://127.0.0.1:9') });
  await vi.waitFor(() => expect(sent(notesOf(sandbox.home, 'plain'), 'initialized')).toBeDefined(), {
    timeout: 60_000,
    interval: 200,
  });
}

for (const id of ['claude-code', 'copilot-cli', 'qwen-code', 'opencode', ...affordable(['kilo'])]) {
  describeClient(id, () => {
    const seen = {};
    // Qwen Code runs one server for each command. Copilot CLI and OpenCode wait up to a minute for each that fails.
    const names = [
      'plain',
      ...(id === 'qwen-code' ? [] : ['needy']),
      ...(id === 'claude-code' ? ['broken', 'absent'] : []),
    ];
    beforeAll(async () => {
      const source = folderWith({ ...(id === 'claude-code' ? fromCopilot : fromClaude)(names), 'server.mjs': SERVER });
      const [[built], probe] = [await buildFor(id, source), await probeOf(id)];
      const watch = await withPlugins(ADAPTERS, { source }, ({ plugins: [loaded] }) => {
        const [{ adapter, bundle }] = emitBundles(ADAPTERS, loaded, { targets: [id] });
        return planLanguageServers(adapter, bundle);
      });
      const use = async (sandbox) => {
        const finish = watchLanguageServers(probe.turn, sandbox, built.folder, watch);
        await probe.add(sandbox, [built]);
        if (id === 'qwen-code') await reloadAtTerminal(sandbox);
        const results = Object.fromEntries((await finish()).map((sighting) => [sighting.name, sighting]));
        const [plain, needy] = ['plain', 'needy'].map((name) => names.includes(name) && notesOf(sandbox.home, name));
        Object.assign(seen, { results, plain, needy, project: sandbox.project, home: sandbox.home });
      };
      await inSandbox(use, { GREETING: 'hello there' });
    });

    test("a language server in another client's dialect starts in the project, and gets its options", () => {
      const [start] = seen.plain;
      expect(start).toMatchObject({ args: ['two words'], cwd: seen.project, mode: 'strict' });
      expect(start.root).toContain(' ');
      expect(sent(seen.plain, 'initialize').initializationOptions).toEqual({ rules: `${start.root}/server.mjs` });
    });

    if (names.includes('needy'))
      test("a second one with the same command gets the user's variables and a data folder", () => {
        expect(seen.needy[0]).toMatchObject({ args: ['hello there', 'fallback', '$1'], cwd: seen.project });
        expect(seen.needy[0].mode).toContain(`${seen.home}/`);
        expect(sent(seen.needy, 'initialize')).toBeDefined();
      });

    test('a test says "ran" only of those that answered', () => {
      const expected = {
        plain: { result: 'ran' },
        needy: { result: 'ran' },
        broken: { result: 'failed', detail: expect.stringContaining('BOOM') },
        absent: { result: 'untested', detail: expect.stringContaining('not installed') },
      };
      for (const name of names) expect(seen.results[name], name).toMatchObject(expected[name]);
    });
  });
}

for (const id of affordable(['openclaw'])) {
  describeClient(id, () => {
    test("a language server that is installed starts, and the plugin's skill and MCP server still load", async () => {
      const installed = join(folderWith({ 'server.mjs': SERVER }), 'server.mjs');
      chmodSync(installed, 0o755);
      const source = folderWith({
        'plugin.json': { name: 'demo' },
        'lsp.json': {
          lspServers: {
            plain: { command: installed, args: ['plain'], env: { MODE: 'strict' }, fileExtensions: { '.a': 'a' } },
          },
        },
        '.mcp.json': { mcpServers: { tools: stdio({ args: ['${PLUGIN_ROOT}/tools.mjs'] }) } },
        'tools.mjs': readFileSync(join(projectRoot, 'src/commands/init/server.mjs'), 'utf8'),
        'skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets.\n---\nGreet.\n',
      });
      const [[built], probe] = [await buildFor(id, source), await probeOf(id)];
      expect(entryOf(built, 'layout', 'claude')).toBeDefined();
      await inSandbox(async (sandbox) => {
        await probe.add(sandbox, [built]);
        const observation = await probe.observe(sandbox, [{ ...built, servers: ['tools'] }]);
        expect(observation).toMatchObject({ skills: [{ name: 'greet' }], servers: [{ status: 'connected' }] });
        const notes = notesOf(sandbox.home, 'plain');
        expect([notes[0].mode, sent(notes, 'initialize').rootUri]).toEqual(['strict', null]);
      });
    });
  });
}
