import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { contentsOf, Executable, folderWith, pathsIn, textIn } from '../support/folders.js';
import { built } from '../support/library.js';
import { claudeFiles, pluginFolder, sessionHook, skillText, stdio } from '../support/plugins.js';
import { editionIn, everythingIn, FILE_CLIENTS, findingsOf, newMachine, statusesOf, writeEdition } from './machine.js';

const WITH_SERVER = { servers: { db: stdio({ args: ['${PLUGIN_ROOT}/db.js'] }) }, files: { 'db.js': '' } };
const targetIn = (report, id) => report.plugins[0].targets[id];

async function installedIn(targets, plugin = {}) {
  const [machine, source] = [newMachine(), writeEdition('first', undefined, plugin)];
  const report = await machine.install(source, targets);
  expect(findingsOf(report)).toEqual([]);
  return { machine, source, report };
}

describe('update and rollback', () => {
  test('swap content of one version behind one path, with no need of the source', async () => {
    const { machine, source, report } = await installedIn(['vscode', 'cursor']);
    const [folder, settings] = [resolve(targetIn(report, 'vscode').path), textIn(machine.settings)];
    const editions = () => [editionIn(folder), machine.edition()];
    writeEdition('second', source, { skills: ['added'] });
    await machine.update();
    expect(editions()).toEqual(['second', 'second']);

    rmSync(source, { recursive: true });
    await machine.rollback();
    expect(editions()).toEqual(['first', 'first']);
    expect(existsSync(join(machine.inCursor(), 'skills/added'))).toBe(false);
    await machine.rollback();
    expect(editions()).toEqual(['second', 'second']);
    expect(textIn(machine.settings)).toBe(settings);
  });

  test('keep two copies, however many updates there were', async () => {
    const { machine, source } = await installedIn(['cursor']);
    for (const edition of ['second', 'third']) {
      writeEdition(edition, source);
      await machine.update();
    }
    expect(pathsIn(machine.store).filter((path) => /copies\/.*plugin\.json$/.test(path))).toHaveLength(2);
    await machine.rollback();
    expect(machine.edition()).toBe('second');
  });

  test('write nothing when there is nothing to do', async () => {
    const { machine } = await installedIn(FILE_CLIENTS);
    const before = everythingIn(machine.root);
    expect((await machine.update({ yes: false })).ok).toBe(true);
    await expect(machine.rollback()).rejects.toThrow('has not been updated');
    await expect(machine.update({ name: 'dema' })).rejects.toThrow('no plugin named "dema"');
    expect(everythingIn(machine.root)).toEqual(before);
  });

  test.each([
    ['is gone', (source) => rmSync(source, { recursive: true })],
    ['is broken', (source) => writeFileSync(join(source, 'plugin.json'), '{')],
    ['holds another plugin', (source) => writeEdition('second', source, { name: 'other' })],
  ])('leave a plugin whose source %s', async (_, change) => {
    const { machine, source } = await installedIn(['cursor']);
    const before = everythingIn(machine.root);
    change(source);
    expect((await machine.update()).ok).toBe(false);
    expect(everythingIn(machine.root)).toEqual(before);
  });

  test('warn before they replace an edit of the installed files', async () => {
    const { machine, source } = await installedIn(['cursor']);
    writeFileSync(join(machine.inCursor(), 'skills/greet/SKILL.md'), 'Mine');
    writeEdition('second', source);
    expect(findingsOf(await machine.update({ dryRun: true }))).toContain('local-changes-replaced');
  });

  test('leave a disabled plugin disabled, and a fresh install is enabled unless the user has listed it as disabled', async () => {
    const { machine, source } = await installedIn(['vscode', 'hermes']);
    const config = join(machine.home, '.hermes/config.yaml');
    writeFileSync(machine.settings, textIn(machine.settings).replace('true', 'false'));
    writeFileSync(config, 'plugins:\n  enabled: []\n  disabled: [demo]\n');
    const switches = () => [textIn(machine.settings), textIn(config)];
    const [off, enabled] = [switches(), async () => (await machine.list()).plugins[0].targets];

    writeEdition('second', source);
    for (const step of [() => machine.update(), () => machine.rollback(), () => machine.doctor({ fix: true })]) {
      expect((await step()).ok).toBe(true);
      expect(switches()).toEqual(off);
    }
    expect(await enabled()).toMatchObject({ vscode: { enabled: false }, hermes: { enabled: false } });
    await machine.uninstall();
    await machine.install(source, ['vscode', 'hermes']);
    expect(await enabled()).toMatchObject({ vscode: { enabled: true }, hermes: { enabled: false } });
  });
});

describe('data', () => {
  async function withData() {
    const installed = await installedIn(['cursor', 'kiro'], WITH_SERVER);
    const folders = ['cursor', 'kiro'].map((id) => folderWith({ note: 'kept' }, targetIn(installed.report, id).data));
    return { ...installed, isKept: () => folders.map((folder) => existsSync(join(folder, 'note'))), folders };
  }

  test('survives an update, a rollback and an uninstall, which says where it is', async () => {
    const { machine, source, isKept, folders } = await withData();
    writeEdition('second', source, WITH_SERVER);
    await machine.update();
    await machine.rollback();
    expect(targetIn(await machine.uninstall(), 'cursor').notes).toEqual([`Its data stays in ${folders[0]}.`]);
    expect(isKept()).toEqual([true, true]);
  });

  test('goes with --purge, in the clients that are named', async () => {
    const { machine, isKept } = await withData();
    await machine.uninstall({ purge: true, dryRun: true });
    expect(isKept()).toEqual([true, true]);
    await machine.uninstall({ purge: true, targets: ['kiro'] });
    expect(isKept()).toEqual([true, false]);
    expect(statusesOf(await machine.list())).toEqual({ cursor: 'placed' });
  });

  test('is purged also when the last version has no server', async () => {
    const { machine, source, isKept } = await withData();
    rmSync(join(source, 'mcp.json'));
    await machine.update();
    await machine.uninstall({ purge: true });
    expect(isKept()).toEqual([false, false]);
  });
});

test('list shows the source, the digest and all that plugport owns', async () => {
  const { machine, source, report } = await installedIn(['vscode', 'cursor']);
  const [{ digest, targets }] = report.plugins;
  expect((await machine.list()).plugins).toMatchObject([
    {
      name: 'demo',
      digest,
      source: { kind: 'folder', location: source },
      skills: ['greet'],
      targets: {
        vscode: { owns: [{ path: machine.settings, setting: ['chat.pluginLocations', resolve(targets.vscode.path)] }] },
        cursor: { owns: [{ path: machine.inCursor() }] },
      },
    },
  ]);
});

test('a further client gets the installed copy when the source is gone', async () => {
  const { machine, source } = await installedIn(['kiro']);
  rmSync(source, { recursive: true });
  await machine.install('installed:demo', ['cursor']);
  expect(machine.edition()).toBe('first');
  expect((await machine.list()).plugins[0].source).toMatchObject({ location: source });
});

describe('the plugin', () => {
  test('may be in a legacy format, and keeps its run bits', async () => {
    const files = { 'skills/greet/SKILL.md': skillText('greet', '', 'legacy'), 'bin/run': new Executable('') };
    const machine = newMachine();
    expect((await machine.install(folderWith(claudeFiles({ files })), ['cursor'])).ok).toBe(true);
    expect(machine.edition()).toBe('legacy');
    expect(everythingIn(machine.inCursor()).files['bin/run']).toBe('x ');
  });

  describe("with a client's own manifest beside the portable one", () => {
    const hybrid = (command, plugin = {}) => ({
      ...plugin,
      files: { '.claude-plugin/plugin.json': { name: 'demo', ...sessionHook(command) } },
    });

    test('gets the bundle that a build gives, from the kept copy too', async () => {
      const { machine, source } = await installedIn(['cursor'], hybrid('echo first'));
      const expected = contentsOf((await built('cursor', source)).folder);
      expect(JSON.stringify(expected)).toContain('echo first');
      writeEdition('second', source, hybrid('echo second'));
      await machine.update({ allowWidening: true });
      await machine.rollback();
      const { '.plugport/installed.json': _, ...placed } = contentsOf(machine.inCursor());
      expect(placed).toEqual(expected);
    });

    test('gets nothing from that manifest when it does not ship', async () => {
      const unshipped = { settings: { exclude: ['.claude-plugin'] } };
      const [machine, source] = [newMachine(), writeEdition('first', undefined, hybrid('echo first', unshipped))];
      await machine.install(source, ['cursor']);
      writeEdition('first', source, hybrid('echo second', unshipped));
      expect((await machine.update()).plugins[0].targets.cursor.changed).toBe(false);
      expect(JSON.stringify(contentsOf(machine.inCursor()))).not.toContain('echo');
    });
  });

  test('goes in without its broken part, with a warning', async () => {
    const source = writeEdition('first', undefined, { servers: { bad: { type: 'stdio' } } });
    const report = await newMachine().install(source, ['cursor']);
    expect(report).toMatchObject({ ok: true, plugins: [{ diagnostics: [{ severity: 'warning' }] }] });
  });

  test('changes nothing when it is rejected', async () => {
    const machine = newMachine();
    const before = everythingIn(machine.root);
    const report = await machine.install(pluginFolder({ name: '../escape' }), ['cursor']);
    expect(report).toMatchObject({ ok: false, plugins: [{ rejected: true }] });
    expect(everythingIn(machine.root)).toEqual(before);
  });
});

describe("somebody else's plugin", () => {
  test.each([
    ['cursor', '.cursor/plugins/local/demo/plugin.json'],
    ['kiro', '.kiro/powers/installed/demo/POWER.md'],
    ['hermes', '.hermes/plugins/demo/plugin.yaml'],
    ['opencode', '.config/opencode/plugins/demo.js'],
  ])('in %s is not overwritten, and the other clients go ahead', async (id, path) => {
    const machine = newMachine({ [path]: 'theirs' });
    const before = everythingIn(machine.home);
    const report = await machine.install(writeEdition('first'), [id, 'vscode']);
    expect(statusesOf(report)).toEqual({ [id]: 'failed', vscode: 'placed' });
    expect([report.ok, findingsOf(report)]).toEqual([false, ['plugin-not-ours']]);
    await machine.uninstall();
    expect(everythingIn(machine.home)).toEqual(before);
  });

  test('that took the place of ours outlasts an update, a repair and an uninstall', async () => {
    const { machine, source } = await installedIn(['cursor']);
    rmSync(machine.inCursor(), { recursive: true });
    const theirs = everythingIn(writeEdition('theirs', machine.inCursor()));
    writeEdition('second', source);
    expect(findingsOf(await machine.update())).toContain('plugin-not-ours');
    expect((await machine.doctor({ fix: true })).ok).toBe(false);
    await machine.uninstall();
    expect(everythingIn(machine.inCursor())).toEqual(theirs);
  });

  test('that Copilot CLI has copied is not loaded a second time in VS Code', async () => {
    const machine = newMachine();
    writeEdition('theirs', join(machine.home, '.copilot/installed-plugins/acme/demo'));
    expect(findingsOf(await machine.install(writeEdition('first'), ['vscode']))).toEqual(['plugin-not-ours']);
    expect(existsSync(machine.settings)).toBe(false);
  });
});

describe('a name that is taken', () => {
  const warningsOf = ({ plugins }) =>
    plugins.flatMap(({ diagnostics }) => diagnostics.map(({ severity, message }) => `${severity}: ${message}`));

  test('is reported with who wins in each client', async () => {
    const { machine } = await installedIn(['vscode', 'cursor', 'hermes']);
    const source = writeEdition('first', undefined, { name: 'later' });
    const taken = 'later and demo both have the skill "greet".';
    expect(warningsOf(await machine.install(source, ['vscode', 'cursor', 'hermes']))).toEqual([
      `warning: ${taken} VS Code uses that of demo.`,
      `warning: ${taken} Which one Cursor uses is not known.`,
      `info: ${taken} Hermes Agent keeps both, each under its plugin's name.`,
    ]);
  });

  test('is found in a plugin that the user registered, unless that is off', async () => {
    const theirs = pluginFolder({ name: 'theirs', ...WITH_SERVER });
    for (const isOn of [true, false]) {
      const machine = newMachine();
      folderWith({ [machine.settings]: { 'chat.pluginLocations': { [theirs]: isOn } } }, '');
      const report = await machine.install(writeEdition('first', undefined, WITH_SERVER), ['vscode']);
      expect(warningsOf(report)).toEqual(isOn ? [expect.stringContaining('both have the server "db"')] : []);
    }
  });

  test('is found between the plugins of one source', async () => {
    const source = folderWith({});
    for (const name of ['one', 'two']) writeEdition('first', join(source, name), { name });
    expect(warningsOf(await newMachine().install(source, ['vscode'], { dryRun: true }))).toEqual([
      'warning: two and one both have the skill "greet". VS Code uses that of one.',
    ]);
  });
});

describe('doctor', () => {
  test('finds each kind of drift, and --fix puts back every byte', async () => {
    const { machine, source, report } = await installedIn(FILE_CLIENTS);
    rmSync(source, { recursive: true });
    expect((await machine.doctor()).ok).toBe(true);
    const before = everythingIn(machine.home);

    writeFileSync(machine.settings, '{}\n');
    rmSync(machine.inCursor(), { recursive: true });
    writeFileSync(join(machine.home, '.kiro/powers/installed/demo/plugin.json'), '{}');
    rmSync(join(machine.home, '.config/opencode/plugins/demo.js'));
    rmSync(dirname(resolve(targetIn(report, 'hermes').path)), { recursive: true });
    const damaged = everythingIn(machine.root);
    const found = await machine.doctor();
    expect(found.plugins[0].diagnostics).toMatchObject(FILE_CLIENTS.map((target) => ({ code: 'drift', target })));
    expect(everythingIn(machine.root)).toEqual(damaged);

    expect((await machine.doctor({ fix: true })).ok).toBe(true);
    expect(everythingIn(machine.home)).toEqual(before);
    expect((await machine.doctor()).ok).toBe(true);
  });

  test('places nothing from a copy that was changed, and an install mends the copy', async () => {
    const { machine, source } = await installedIn(['cursor']);
    writeEdition('tampered', resolve((await machine.list()).plugins[0].path));
    expect(findingsOf(await machine.doctor({ fix: true }))).toEqual(['copy-damaged']);
    expect(machine.edition()).toBe('first');
    await machine.install(source, ['cursor']);
    expect((await machine.doctor()).ok).toBe(true);
  });

  test('shows the clients that are here', async () => {
    const machine = newMachine({ '.cursor/a': '' });
    const { clients } = await machine.doctor();
    expect(clients.filter(({ found }) => found)).toMatchObject([
      { id: 'cursor', found: join(machine.home, '.cursor') },
    ]);
  });
});

describe('project scope', () => {
  test('writes into the project, and lives beside user scope', async () => {
    const [machine, source] = [
      newMachine({ '.cursor/a': '', '.hermes/a': '', '.config/opencode/a': '' }),
      writeEdition('first'),
    ];
    const before = everythingIn(machine.home);
    expect(statusesOf(await machine.install(source, undefined, { scope: 'project' }))).toEqual({
      opencode: 'placed',
      hermes: 'placed',
    });
    expect(pathsIn(machine.project)).toContain('.opencode/plugins/demo.js');
    await machine.install(source, ['hermes']);

    writeEdition('second', source);
    await machine.update({ scope: 'project' });
    const editions = [machine.project, machine.home].map((folder) => editionIn(folder, '.hermes/plugins/demo'));
    expect(editions).toEqual(['second', 'first']);

    // Hermes has one list of enabled plugins for both scopes.
    await machine.uninstall({ scope: 'project' });
    expect(everythingIn(machine.project).paths).toEqual([]);
    expect(textIn(machine.home, '.hermes/config.yaml')).toContain('demo');
    await machine.uninstall();
    expect(everythingIn(machine.home)).toEqual(before);
  });

  test('is refused by a client that has none', async () => {
    const report = await newMachine().install(writeEdition('first'), ['cursor'], { scope: 'project' });
    expect(findingsOf(report)).toEqual(['scope-unsupported']);
  });

  test('is out of reach from another project, which is told where it is', async () => {
    const machine = newMachine();
    await machine.install(writeEdition('first'), ['opencode'], { scope: 'project' });
    const project = join(machine.root, 'elsewhere');
    mkdirSync(project);
    expect((await machine.update({ project })).plugins).toEqual([]);
    await expect(machine.uninstall({ project })).rejects.toMatchObject({
      diagnostic: { hint: expect.stringContaining(machine.project) },
    });
  });
});
