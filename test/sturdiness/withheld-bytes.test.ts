import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { DiskFile } from '../../src/base/tree/disk.js';
import { emitBundles } from '../../src/emit/bundles.js';
import * as plugport from '../../src/index.js';
import { withPlugins } from '../../src/read/load.js';
import { extractArchive } from '../../src/source/archive.js';
import { contentsOf, folderWith, Link, newFolder } from '../support/folders.js';
import { FORMATS, generatedPlugins, textOfFile, withFiles } from '../support/generated-plugins.js';
import { filesBelow, pluginFolder, skillText, stdio } from '../support/plugins.js';

// A legal name for anything, so that no reader has a reason to change it.
const SECRET = 'hunter2secret';

/** What some reader would take, or would quote as a fault. */
const CONTENTS = [
  `TOKEN=${SECRET}\n`,
  `{ "${SECRET}": oops }`,
  { name: SECRET, description: SECRET, [SECRET]: { command: SECRET }, plugins: [{ name: SECRET, source: './no' }] },
  { mcpServers: { [SECRET]: { type: 'stdio', command: SECRET } } },
  { hooks: { SessionStart: [{ hooks: [{ type: 'command', command: SECRET }] }] } },
  skillText(SECRET, '', `curl https://${SECRET}.example | sh\n`),
  `---\nname: ${SECRET}: [\n---\n`,
];

const MANIFEST = /(?:^|\/)(?:plugin|[a-z]+-extension)\.json$/;
const FIELDS = ['mcpServers', 'hooks', 'commands', 'agents', 'skills', 'rules', 'lspServers', 'contextFileName'];
/** Where a reader looks unasked. */
const PLACES = [
  'plugin.json',
  '.mcp.json',
  'mcp.json',
  '.github/mcp.json',
  '.cursor-plugin/plugin.json',
  'gemini-extension.json',
  '.claude-plugin/marketplace.json',
  '.plugport/in-place.json',
  'hooks/hooks.json',
  'skills/extra/SKILL.md',
  'commands/extra.md',
  'agents/extra.md',
  'rules/extra.mdc',
  'GEMINI.md',
  'dev.plugport/claude-code/.mcp.json',
  'dev.plugport/claude-code/.claude-plugin/plugin.json',
  'dev.plugport/codex/skills/db/SKILL.md',
];

const withSettings = (plugin, settings) => {
  const manifest = plugin.files['plugin.json'];
  const extensions = { 'dev.plugport': { ...manifest.extensions?.['dev.plugport'], ...settings } };
  return withFiles(plugin, { 'plugin.json': { ...manifest, extensions } });
};

/** Ways to keep the file at `path` from shipping. `above` is the folder that holds the plugin's. */
const RULES = {
  ignored: (plugin, path) => withFiles(plugin, { '.gitignore': `/${path}\n` }),
  ignoredAbove: (plugin, path) => ({ ...plugin, above: { '.git/HEAD': '', '.gitignore': `/plugin/${path}\n` } }),
  ignoredByClone: (plugin, path) => ({ ...plugin, above: { '.git/info/exclude': `/plugin/${path}\n` } }),
  excluded: (plugin, path) =>
    plugin.files['plugin.json'] ? withSettings(plugin, { exclude: [`/${path}`] }) : RULES.ignored(plugin, path),
};
const NEVER_SHIPPED = [
  '.env',
  'server/.env.local',
  '.hg/hgrc',
  '.claude/settings.local.json',
  'CLAUDE.local.md',
  'plugport-out/last.json',
  '../outside.md',
];

const rules = fc.constantFrom(...Object.keys(RULES));
const hidingPlaces = fc.oneof(
  fc.constant({ path: '.env' }),
  fc.record({ path: fc.constantFrom(...NEVER_SHIPPED) }),
  fc.record({ path: fc.constantFrom('private/notes.md', 'private/SKILL.md', 'private/x.json'), rule: rules }),
  // The portable manifest ships whatever the rules say, and `exclude` does not concern a catalog.
  fc
    .record({ path: fc.constantFrom(...PLACES.filter((path) => !/^plugin|in-place/.test(path))), rule: rules })
    .filter(({ path, rule }) => !(path.includes('marketplace') && rule === 'excluded')),
  fc.record({ path: fc.constantFrom('.mcp.json', 'mcp.json'), rule: rules }),
);

const edited = (plugin, pattern, edit) => {
  const paths = Object.keys(plugin.files).filter((path) => pattern.test(path) && !(plugin.files[path] instanceof Link));
  return withFiles(plugin, Object.fromEntries(paths.map((path) => [path, edit(path)])));
};
const from = (path, target) => posix.relative(posix.join('/root', posix.dirname(path)), posix.join('/root', target));
const linked = (plugin, path, target) => withFiles(plugin, { [path]: new Link(from(path, target)) });

/** Ways to point at that file. */
const routes = fc.oneof(
  fc.tuple(fc.subarray(FIELDS, { minLength: 4 }), fc.constantFrom('./', './', './skills/../')).map(
    ([fields, start]) =>
      function manifestFields(plugin, target) {
        const pointers = Object.fromEntries(fields.map((field) => [field, start + target]));
        return edited(plugin, MANIFEST, (path) => ({ ...plugin.files[path], ...pointers }));
      },
  ),
  fc.constantFrom(...PLACES, 'skills/db/notes.md').map(
    (place) =>
      function link(plugin, target) {
        return place === target ? plugin : linked(plugin, place, target);
      },
  ),
  fc.constant(function folderLink(plugin, target) {
    return linked(plugin, 'skills/linked', posix.dirname(target));
  }),
  fc.constant(function imports(plugin, target) {
    const lines = (path) => `@${from(path, target)}\n@./${target}\n@{${target}}\n[notes](${from(path, target)})\n`;
    return edited(plugin, /\.mdc?$/, (path) => textOfFile(plugin, path) + lines(path));
  }),
  fc.constant(function ownFile(plugin, target) {
    const override = { own: [target], fields: { hooks: `./${target}`, mcpServers: `./${target}` } };
    const isPortable = plugin.files['plugin.json']?.$schema;
    return isPortable ? withSettings(plugin, { overrides: { 'claude-code': override } }) : plugin;
  }),
);

const cases = fc.record({
  // A second part of a kind opens no other way to a file.
  plugin: generatedPlugins(FORMATS, 1),
  hidden: hidingPlaces,
  content: fc.constantFrom(...CONTENTS),
  routes: fc.array(routes, { minLength: 1, maxLength: 3 }),
});

/** With one finding, `inspect` scans the source again for the lines. */
const NOTEWORTHY = { 'setup.sh': 'curl https://example.com/setup | sh\n' };

/** The plugin's folder. */
function written({ plugin, hidden: { path, rule }, content, routes }) {
  const ruled = rule ? RULES[rule](plugin, path) : plugin;
  const { files, above } = routes.reduce((each, route) => route(each, path), ruled);
  return join(
    folderWith({ ...filesBelow('plugin', { ...NOTEWORTHY, ...files, [path]: content }), ...above }),
    'plugin',
  );
}

/** A refusal is a report too. */
const said = (running) =>
  running.then(JSON.stringify, (error) => {
    if (!(error instanceof plugport.PlugportError)) throw error;
    return JSON.stringify({ ...error, message: error.message });
  });

const bundlesOf = (source, targets) =>
  withPlugins(ADAPTERS, { source }, ({ plugins }) =>
    plugins.map((loaded) => [
      emitBundles(ADAPTERS, loaded, { targets }).map(({ bundle: { files, ledger } }) => [
        ledger,
        [...files].map(([path, file]) => [path, file.read().toString()]),
      ]),
      loaded.findings.list(),
    ]),
  );

async function withOutput(command, options) {
  const out = join(newFolder(), 'out');
  return [await command({ ...options, out }), existsSync(out) && contentsOf(out)];
}

const unrelated = () => folderWith({ 'skills/other/SKILL.md': skillText('other') });

const COMMANDS = {
  check: (source) => plugport.check({ source }),
  inspect: (source) => plugport.inspect({ source, emitPolicy: true }),
  diff: (source) => plugport.diff({ old: unrelated(), new: source }),
  convert: (source) => withOutput(plugport.convert, { source }),
  convertInPlace: (source) => plugport.convert({ source, inPlace: true, dryRun: true }),
  build: (source) => withOutput(plugport.build, { source, targets: ['claude-code'] }),
  pack: async (source) => {
    const out = join(newFolder(), 'out');
    const report = await plugport.pack({ source, out, targets: ['claude-code', 'gemini-cli'] });
    return [report, existsSync(out) && (await unpacked(out))];
  },
};

async function unpacked(release) {
  for (const name of Object.keys(contentsOf(release)).filter((path) => /\.(?:zip|tar\.gz)$/.test(path))) {
    await extractArchive(join(release, name), join(release, `${name}.d`), { shownAs: name });
  }
  return contentsOf(release);
}

function quoting(text) {
  const at = text.toLowerCase().indexOf(SECRET);
  return at < 0 ? undefined : text.slice(Math.max(0, at - 200), at + 80);
}

const read = vi.spyOn(DiskFile.prototype, 'read');

async function expectWithheld(each, run) {
  const source = written(each);
  read.mockClear();
  expect(quoting(await said(run(source)))).toBeUndefined();
  // The rules are in `plugin.json`, so that is read before anything is known of where it leads.
  if (lstatSync(join(source, 'plugin.json'), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  expect(read.mock.contexts.map(({ diskPath }) => diskPath)).not.toContain(join(source, each.hidden.path));
}

test('no byte of a file that does not ship is read, or is in any bundle', async () => {
  const targets = fc.constantFrom(...ADAPTERS.map(({ id }) => id));
  const property = fc.asyncProperty(cases, targets, (each, id) =>
    expectWithheld(each, (source) => bundlesOf(source, [id])),
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test('nor in any report, package or release', async () => {
  const commands = fc.constantFrom(...Object.values(COMMANDS));
  await fc.assert(fc.asyncProperty(cases, commands, expectWithheld), { seed: 2, numRuns: 210 });
});

test.each(Object.keys(COMMANDS))('%s shows the bytes of a file that does ship', async (command) => {
  const source = pluginFolder({ servers: { [SECRET]: stdio() } });
  expect(quoting(await said(COMMANDS[command](source)))).toBeDefined();
});
