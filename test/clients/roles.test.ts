import { appendFileSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { codex } from '../../adapters/codex/index.js';
import { ADAPTERS } from '../../adapters/index.js';
import { thisMachine } from '../../src/base/machine.js';
import { doctor } from '../../src/commands/doctor.js';
import { Store } from '../../src/install/store.js';
import { withMockModel } from '../../src/trial/probe/mock-model.js';
import { responses } from '../../src/trial/turn/protocols.js';
import { breakingWrite } from '../install/faults.js';
import { newMachine } from '../install/machine.js';
import { contentsOf, folderWith, newFolder, pathsIn, textIn } from '../support/folders.js';
import { entryOf, filesBelow, portableFiles } from '../support/plugins.js';
import { describeClient, inSandbox, isThorough } from './harness.js';
import { plugportIn } from './installing.js';

const agent = (name, more = '') =>
  `---\nname: ${name}\ndescription: ABOUT-${name}\n${more}---\nPROMPT-OF-${name}, in \${CLAUDE_PLUGIN_ROOT}.\n`;
const usersRole = (name) => `name = "${name}"\ndescription = "MINE-${name}"\ndeveloper_instructions = "Mine."\n`;

const OURS = new Store(thisMachine({ HOME: '/' }), []).installation('acme.team').catalog;
const ours = (...names) => ['own.toml', ...names.map((name) => `${OURS}/${name}.role.toml`), 'reader.toml'];
const envOf = ({ home, path }) => ({ HOME: home, PATH: path });

const USERS_FILES = {
  '.codex/config.toml': '# Mine\r\n[analytics]\r\nenabled = false\r\n',
  '.codex/agents/reader.toml': usersRole('reader'),
  '.codex/agents/own.toml': usersRole('acme.team:taken'),
};

/** A plugin whose own hook stands inline, so that the guard has to share the manifest's field with it. */
function writePlugin(folder, agents) {
  rmSync(folder, { recursive: true, force: true });
  const hooks = { hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'echo OWN-HOOK' }] }] } };
  const files = {
    ...filesBelow('dev.plugport/claude-code/agents', agents),
    'dev.plugport/codex/agents/auditor.toml':
      'name = "auditor"\ndescription = "ABOUT-auditor"\ndeveloper_instructions = "PROMPT-OF-auditor"\n' +
      'sandbox_mode = "read-only"\nmodel = "gpt-6.1-terra"\nmodel_reasoning_effort = "high"\n',
  };
  const isInline = 'writer.md' in agents;
  const manifest = isInline ? { extensions: { 'com.openai': { hooks } } } : {};
  return folderWith(portableFiles({ name: 'acme.team', manifest, files }), folder);
}

const item = (fields) => [
  { type: 'response.output_item.done', item: { type: 'custom_tool_call', ...fields } },
  { type: 'response.completed', response: { id: 'response' } },
];
/** Codex's current models reach their tools through a script. */
const attempts = (role) =>
  [
    `text(await tools.exec_command({ cmd: "cat notes.txt | head -1", login: false }))`,
    `text(await tools.exec_command({ cmd: "touch ${role}-by-shell", login: false }))`,
    `text(await tools.exec_command({ cmd: "cat notes.txt > ${role}-by-redirect", login: false }))`,
    `text(await tools.apply_patch("*** Begin Patch\\n*** Add File: ${role}-by-patch\\n+x\\n*** End Patch\\n"))`,
  ].map((input, index) => item({ call_id: `${role}_${index}`, name: 'exec', input }));
const collaborate = (name, input, id) => responses.call({ namespace: 'collaboration', name, input }, id);
const spawn = (role, id) =>
  collaborate(
    'spawn_agent',
    { agent_type: `acme.team:${role}`, task_name: id, message: 'Go.', fork_turns: 'none' },
    id,
  );

/** Has the model start each role, which reads a file, tries three ways to write one, and tries to start a writer. */
function converse(sandbox, roles, flags = ['--dangerously-bypass-hook-trust']) {
  const scripts = {
    main: roles.map((role) => spawn(role, role)),
    ...Object.fromEntries(
      roles.map((role) => [role, [...attempts(role), ...(role === 'writer' ? [] : [spawn('absent', 'helper')])]]),
    ),
  };
  const last = {};
  const running = new Set(roles);
  const answer = (request) => {
    const text = JSON.stringify(request);
    const speaker = /PROMPT-OF-(\w+)/.exec(text)?.[1] ?? 'main';
    last[speaker] = text;
    const next = scripts[speaker].shift();
    if (next) return next;
    running.delete(speaker);
    const waits = speaker === 'main' && running.size > 0;
    return waits ? collaborate('wait_agent', { timeout_ms: 10_000 }, `wait_${text.length}`) : responses.end();
  };
  return withMockModel(answer, async ({ origin }) => {
    const provider = `model_providers.mock={name="mock",base_url="${origin}/v1",wire_api="responses"}`;
    const settings = ['model="gpt-6.2-sol"', 'model_provider="mock"', provider].flatMap((each) => ['-c', each]);
    const open = ['--skip-git-repo-check', '--sandbox', 'danger-full-access'];
    await sandbox.run(['codex', 'exec', ...open, ...flags, ...settings, 'Work.']);
    const written = pathsIn(sandbox.project).filter((path) => path.includes('-by-'));
    for (const path of written) rmSync(join(sandbox.project, path));
    return { ...last, written };
  });
}

describeClient('codex', () => {
  const seen = {};
  beforeAll(() =>
    inSandbox(async (sandbox) => {
      const source = join(newFolder(), 'source');
      const folder = join(sandbox.home, '.codex/agents');
      const run = async (...args) => {
        const { ok, plugins } = await plugportIn(sandbox, args);
        return { ok, ...plugins[0], ...plugins[0].targets.codex, roles: pathsIn(folder) };
      };
      const examine = async () => {
        // `doctor` starts each client that it finds, so the others only lend their dialects.
        const adapters = ADAPTERS.map((each) => (each === codex ? each : { ...each, installer: undefined }));
        const { plugins } = await doctor(adapters, { env: envOf(sandbox), fix: true });
        return { ...plugins[0].targets.codex, roles: pathsIn(folder) };
      };
      folderWith(USERS_FILES, sandbox.home);
      folderWith({ 'notes.txt': 'THE-NOTES\n' }, sandbox.project);
      const reader = agent('reader', 'tools: Read, Grep, Glob\n');

      writePlugin(source, { 'reader.md': reader, 'writer.md': agent('writer'), 'taken.md': agent('taken') });
      seen.installed = await run('install', source, '--yes', '--target', 'codex');
      seen.trusted = await converse(sandbox, ['reader', 'writer', 'auditor']);
      seen.untrusted = await converse(sandbox, ['auditor'], []);

      writePlugin(source, { 'reader.md': reader, 'added.md': agent('added') });
      appendFileSync(join(folder, OURS, 'writer.role.toml'), '# My edit\n');
      seen.planned = await run('update', '--dry-run');
      seen.updated = await run('update', '--yes', '--allow-widening');
      seen.saved = contentsOf(join(sandbox.home, '.local/share/plugport/saved'));
      seen.afterUpdate = await converse(sandbox, ['reader']);
      seen.rolledBack = await run('rollback', 'acme.team');

      const config = join(sandbox.home, '.codex/config.toml');
      const setEnabled = (on) =>
        writeFileSync(config, textIn(config).replace(/(\[plugins\..*\s+enabled = )\w+/, `$1${on}`));
      setEnabled(false);
      seen.disabled = await examine();
      setEnabled(true);
      seen.enabled = await examine();

      // Without plugport's first line, the file is the user's.
      writeFileSync(join(folder, OURS, 'writer.role.toml'), usersRole('kept'));

      seen.removed = await run('uninstall', 'acme.team');
      seen.left = Object.fromEntries(Object.keys(USERS_FILES).map((path) => [path, textIn(sandbox.home, path)]));
    }),
  );

  test("each agent is offered as a role, beside the user's own", () => {
    expect(seen.installed.status).toBe('installed');
    for (const name of ['reader', 'writer', 'auditor'])
      expect(seen.trusted.main).toContain(`acme.team:${name}: {\\nABOUT-${name}`);
    expect(seen.trusted.main).toContain('reader: {\\nMINE-reader');
    expect(entryOf(seen.installed, 'agent', 'writer').outcome).toBe('translated');
  });

  test('a role of the user with the same name stays the one that is offered', () => {
    expect(seen.trusted.main).toContain('MINE-acme.team:taken');
    expect(seen.trusted.main).not.toContain('ABOUT-taken');
    expect(seen.installed.diagnostics.map(({ code }) => code)).toContain('name-collision');
  });

  test("a started role gets its prompt, with the plugin's folder, and its model", () => {
    expect(seen.trusted.reader).toMatch(/PROMPT-OF-reader, in \/[^"]+\/targets\/codex\/acme\.team\./);
    expect(JSON.parse(seen.trusted.auditor)).toMatchObject({ model: 'gpt-6.1-terra', reasoning: { effort: 'high' } });
  });

  test('a read-only role reads, and can neither write nor start another role', () => {
    for (const text of [seen.trusted.reader, seen.trusted.auditor, seen.afterUpdate.reader]) {
      expect(text).toContain('THE-NOTES');
      expect(text.match(/may not do this/g)).toHaveLength(4);
    }
    expect(seen.trusted.written).toEqual(['writer-by-patch', 'writer-by-redirect', 'writer-by-shell']);
    expect(seen.afterUpdate.written).toEqual([]);
  });

  test("the plugin's own hook runs beside the guard", () => expect(seen.trusted.main).toContain('OWN-HOOK'));

  test('until the guard is trusted a read-only role can write, as the ledger and the install say', () => {
    expect(seen.untrusted.written).toHaveLength(3);
    expect(entryOf(seen.installed, 'agent', 'auditor')).toMatchObject({
      outcome: 'degraded',
      reason: expect.stringContaining('Until the user has trusted'),
    });
    expect(seen.installed.notes).toContain('Until then, its restricted agents have every tool.');
  });

  test('an update adds and removes roles', () => {
    expect(seen.afterUpdate.main).toContain('ABOUT-added');
    expect(seen.afterUpdate.main).not.toContain('ABOUT-writer');
  });

  test('a dry run names the roles that would come and go, and an edit to one is kept', () => {
    expect(seen.planned.roles).toEqual(seen.installed.roles);
    expect(seen.planned.files.join()).toMatch(/added\.role.*writer\.role/);
    expect(seen.planned.diagnostics.map(({ code }) => code)).toContain('local-changes-replaced');
    expect(Object.values(seen.saved)).toEqual([expect.stringContaining('# My edit')]);
  });

  test('a rollback brings back the roles of before', () => {
    expect(seen.updated.roles).toEqual(ours('added', 'auditor', 'reader'));
    expect(seen.rolledBack.roles).toEqual(ours('auditor', 'reader', 'writer'));
  });

  test('doctor takes the roles of a disabled plugin away, and gives them back', () => {
    expect(seen.disabled).toMatchObject({ repaired: true, roles: ours() });
    expect(seen.disabled.drift.join()).toContain('though the plugin is disabled');
    expect(seen.enabled).toMatchObject({ repaired: true, roles: seen.rolledBack.roles });
  });

  // Each round starts Codex several times.
  if (isThorough)
    test('after a kill at any write of an update, the roles are the old ones or the new', async () => {
      const machine = newMachine({}, { variables: { PATH: process.env.PATH } });
      const source = writePlugin(join(newFolder(), 'source'), { 'old.md': agent('old') });
      const roles = () => pathsIn(join(machine.home, '.codex/agents', OURS)).join(' ');
      await machine.install(source, ['codex']);
      const start = newFolder();
      cpSync(machine.root, start, { recursive: true, verbatimSymlinks: true });
      writePlugin(source, { 'new.md': agent('new') });
      const outcomes = new Set();
      for (let nth = 1; await breakingWrite(nth, 'kill', () => machine.update({ allowWidening: true })); nth++) {
        await machine.list();
        outcomes.add(roles());
        rmSync(machine.root, { recursive: true });
        cpSync(start, machine.root, { recursive: true, verbatimSymlinks: true });
      }
      expect([...outcomes]).toEqual(['auditor.role.toml old.role.toml', 'auditor.role.toml new.role.toml']);
    }, 600_000);

  test("an uninstall gives back the user's bytes, and leaves only their roles", () => {
    expect(seen.removed).toMatchObject({ status: 'removed', roles: ours('writer') });
    expect(seen.left).toEqual(USERS_FILES);
  });
});
