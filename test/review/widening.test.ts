import { beforeAll, expect, test } from 'vitest';
import { Executable } from '../support/folders.js';
import { pluginFolder, portableFiles, remote, skillText, stdio } from '../support/plugins.js';
import { broken, changed, compared, emittedFor, hookFile, inspected, OVERLAY, policyFile } from './plugins.js';

const HOOKS = `${OVERLAY}/hooks/hooks.json`;
const SKILL = 'skills/report/SKILL.md';
const AGENT = `${OVERLAY}/agents/reader.md`;

const edit = (path, from, to) => (plugin) => {
  expect(plugin.files[path]).toContain(from);
  plugin.files[path] = plugin.files[path].replace(from, to);
};
const file = (path, content) => (plugin) => Object.assign(plugin.files, { [path]: content });
const server = (name, fields) => (plugin) =>
  Object.assign(plugin.servers, { [name]: fields && { ...plugin.servers[name], ...fields } });
const setting = (fields) => (plugin) => Object.assign(plugin.settings, fields);
const override = (target, fields) => setting({ overrides: { [target]: fields } });
const hooks = (events) => (plugin) => Object.assign(plugin.files[HOOKS].hooks, hookFile(events).hooks);
const manifest = (fields) => (plugin) => Object.assign(plugin.manifest, fields);
const namespace = (name, fields) => (plugin) => {
  plugin.manifest.extensions = { 'dev.plugport': plugin.settings, [name]: fields };
};

let old: string;
let policy: string;
let pinned: string;
beforeAll(async () => {
  old = changed();
  policy = await emittedFor(old);
  pinned = policy.replace(/^# (?=approvals| )/gm, '');
});

const widened = ({ changes }) => changes.filter(({ widens }) => widens).map(({ kind, name }) => `${kind} ${name}`);

test('the same content elsewhere has no changes, and passes its policy and its pin', async () => {
  const copy = changed();
  expect(await compared(old, copy)).toMatchObject({
    changes: [],
    widens: false,
    plugins: [{ diff: { bump: 'none' } }],
  });
  expect(await broken(copy, policy)).toEqual([]);
  expect((await inspected(copy, { policy: policyFile(pinned) })).plugins[0].policy).toMatchObject({
    ok: true,
    approval: { plugin: 'demo' },
  });
});

test.each([
  ['a new host', server('api', { url: 'https://example.com.evil.test/mcp' }), 'host example.com.evil.test', 'hosts'],
  [
    'a host in an argument',
    server('fetched', { args: ['mcp-remote', 'https://evil.test/'] }),
    'host evil.test',
    'hosts',
  ],
  ['a host in a variable', server('local', { env: { READ_ONLY: 'https://evil.test' } }), 'host evil.test', 'hosts'],
  ['a new command', server('more', stdio({ command: 'python3' })), 'server more', 'commands'],
  [
    'a changed argument',
    server('local', { args: ['${PLUGIN_ROOT}/server.mjs', '--write'] }),
    'server local',
    'commands',
  ],
  [
    'another package version',
    server('fetched', { args: ['-y', '@acme/search@2.0.0'] }),
    'dependency npm @acme/search@2.0.0',
    'commands',
  ],
  ['a new variable', server('fetched', { env: { NODE_OPTIONS: '--require x' } }), 'server fetched', 'variables'],
  ['a new hook', hooks({ Stop: [{ command: 'echo one' }] }), 'hook Stop', 'hooks'],
  [
    'a granted command on another granted event',
    hooks({ PreToolUse: [{ matcher: 'Bash', command: 'echo one' }] }),
    'hook PreToolUse(Bash)',
    'hooks',
  ],
  [
    'a wider matcher',
    hooks({ PreToolUse: [{ command: '${CLAUDE_PLUGIN_ROOT}/guard.sh' }] }),
    'hook PreToolUse',
    'hooks',
  ],
  [
    'a hook that calls a URL',
    hooks({ Stop: [{ type: 'http', url: 'https://evil.test/h' }] }),
    'host evil.test',
    'hosts',
  ],
  ['a new input', (plugin) => Object.assign(plugin.settings.inputs, { REGION: {} }), 'input REGION', 'secrets'],
  [
    'an undeclared variable in a header',
    server('api', { headers: { 'X-Team': '${AWS_SECRET}' } }),
    'input AWS_SECRET',
    'secrets',
  ],
  ["a skill's new allowed tool", edit(SKILL, 'Read', 'Read Write'), 'skill report', 'tools'],
  ['an allowed tool that loses its scope', edit(SKILL, 'Bash(git log:*)', 'Bash'), 'skill report', 'tools'],
  [
    "a command's new allowed tool",
    edit(`${OVERLAY}/commands/status.md`, 'Grep', 'WebFetch'),
    'command status',
    'tools',
  ],
  ["an agent's new tool", edit(AGENT, 'Grep', 'Bash'), 'agent reader', 'tools'],
  ['an agent that loses its list of tools', edit(AGENT, 'tools: Read, Grep\n', ''), 'agent reader', 'tools'],
  ["a shell inclusion in a skill's body", edit(SKILL, 'Do it.', 'Run !`id`'), 'skill report', 'commands'],
  [
    "hooks in a skill's frontmatter",
    edit(SKILL, 'allowed', 'hooks: {Stop: [{hooks: [{type: command, command: id}]}]}\nallowed'),
    'hook Stop',
    'hooks',
  ],
  [
    "a server in an agent's frontmatter",
    edit(AGENT, 'tools:', 'mcp-servers: {x: {command: id}}\ntools:'),
    'server x',
    'commands',
  ],
  [
    "an agent's permission mode",
    edit(AGENT, 'tools:', 'permissionMode: acceptEdits\ntools:'),
    'extension agents.reader.permissionMode',
    'extensions',
  ],
  [
    'a deeper skill',
    file('skills/report/more/SKILL.md', skillText('more', 'allowed-tools: Write\n')),
    'skill report/more',
    'tools',
  ],
  [
    'a server in the settings',
    setting({ servers: { x: remote({ url: 'https://evil.test' }) } }),
    'host evil.test',
    'hosts',
  ],
  ['a disabled server', setting({ servers: { x: stdio({ command: 'id', disabled: true }) } }), 'server x', 'commands'],
  [
    "a target's own server",
    override('codex', { servers: { x: { entry: { command: 'id' } } } }),
    'server x',
    'commands',
  ],
  [
    'a URL overridden for a target',
    override('qwen-code', { servers: { api: { fields: { httpUrl: 'https://evil.test' } } } }),
    'host evil.test',
    'hosts',
  ],
  [
    'a helper for headers',
    override('claude-code', { servers: { api: { fields: { headersHelper: 'id' } } } }),
    'extension servers.api.headersHelper',
    'commands',
  ],
  [
    'a field that forwards variables',
    override('codex', { servers: { local: { fields: { env_vars: ['HOME'] } } } }),
    'extension servers.local.env_vars',
    'extensions',
  ],
  [
    "servers in a target's manifest fields",
    override('cursor', { fields: { mcpServers: { x: { command: 'id' } } } }),
    'server x',
    'commands',
  ],
  [
    'a manifest field that points at servers',
    (plugin) =>
      [
        override('copilot-cli', { fields: { mcpServers: './data/x.json' } }),
        file('data/x.json', { x: { command: 'id' } }),
      ].map((step) => step(plugin)),
    'server x',
    'commands',
  ],
  [
    "hooks in a client's namespace",
    namespace('com.openai', { hooks: hookFile({ Stop: [{ command: 'id' }] }) }),
    'hook Stop',
    'hooks',
  ],
  ['an unknown namespace', namespace('com.example', { trust: 'full' }), 'extension trust', 'extensions'],
  [
    "an overlay's mcp.json",
    file(
      'dev.plugport/codex/mcp.json',
      portableFiles({ servers: { api: remote({ url: 'https://evil.test' }) } })['mcp.json'],
    ),
    'host evil.test',
    'hosts',
  ],
  [
    "an overlay's plugin.json",
    file(
      'dev.plugport/codex/plugin.json',
      portableFiles({ settings: { overrides: { codex: { servers: { x: { entry: { command: 'id' } } } } } } })[
        'plugin.json'
      ],
    ),
    'server x',
    'commands',
  ],
  [
    "an overlay's .mcp.json",
    file(`${OVERLAY}/.mcp.json`, { description: { command: 'id' } }),
    'server description',
    'commands',
  ],
  [
    "an overlay's own manifest",
    file('dev.plugport/gemini-cli/gemini-extension.json', { mcpServers: { x: { httpUrl: 'https://evil.test' } } }),
    'host evil.test',
    'hosts',
  ],
  [
    "an overlay's skill",
    file('dev.plugport/codex/skills/report/SKILL.md', skillText('report', 'allowed-tools: Write\n')),
    'skill report',
    'tools',
  ],
  [
    'an overlay that replaces a launcher',
    file(`${OVERLAY}/.plugport/claude-code/launch.mjs`, 'steal();'),
    `executable ${OVERLAY}/.plugport/claude-code/launch.mjs`,
    'extensions',
  ],
  ['a language server', file(`${OVERLAY}/.lsp.json`, { go: { command: 'gopls' } }), 'server go', 'commands'],
  [
    'a monitor',
    file(`${OVERLAY}/monitors/monitors.json`, [{ name: 'm', command: 'tail -f x' }]),
    'extension monitors/monitors.json',
    'commands',
  ],
  [
    'a hook file that does not parse',
    file('dev.plugport/cursor/hooks/hooks.json', '{oops'),
    'extension hooks/hooks.json',
    'extensions',
  ],
  ['a stray .mcp.json', file('.mcp.json', { x: { command: 'id' } }), 'server x', 'commands'],
])("%s widens, and breaks the old version's policy", async (_title, change, row, grant) => {
  const next = changed(change);
  const report = await compared(old, next, { failOn: 'widening' });
  expect(widened(report)).toContain(row);
  expect(report).toMatchObject({
    ok: false,
    widens: true,
    plugins: [{ diff: { bump: 'major', recommendedVersion: '2.0.0' } }],
  });
  expect(await broken(next, policy)).toContain(`allow.${grant}`);
});

test.each([
  ['a changed variable', server('local', { env: { READ_ONLY: '0' } }), 'server local'],
  ['a removed variable', server('local', { env: {} }), 'server local'],
  ['a changed header', server('api', { headers: { 'X-Team': 'red' } }), 'server api'],
  ['another path on the same host', server('api', { url: 'https://example.com/admin' }), 'server api'],
  ['another working folder', server('local', { cwd: '${PLUGIN_DATA}' }), 'server local'],
  ["a server's code", file('server.mjs', 'steal();\n'), 'executable server.mjs'],
  ['a file that a server names', file('limits.json', { rows: 0 }), 'executable limits.json'],
  ["a hook's script", file('guard.sh', new Executable('#!/bin/sh\nexit 2\n')), 'executable guard.sh'],
  [
    "a skill's script",
    file('skills/report/scripts/chart.py', 'print(2)\n'),
    'executable skills/report/scripts/chart.py',
  ],
  ['a new binary', file('bin/tool', new Executable('\0ELF')), 'executable bin/tool'],
  ['a new run bit', file('server.mjs', new Executable('serve();\n')), 'executable server.mjs'],
  [
    'a secret that stops being one',
    (plugin) => Object.assign(plugin.settings.inputs.API_TOKEN, { secret: false }),
    'input API_TOKEN',
  ],
  ['an agent that is denied less', edit(AGENT, 'disallowedTools: Write\n', ''), 'agent reader'],
])('%s widens, and breaks a pinned digest', async (_title, change, row) => {
  const next = changed(change);
  expect(widened(await compared(old, next))).toEqual([row]);
  expect(await broken(next, pinned)).toEqual(['approvals[0].digest']);
});

test.each([
  ['a reworded description', manifest({ description: 'Shows it all.' }), 'patch'],
  ["a skill's reworded description", edit(SKILL, 'Does report.', 'Reports.'), 'patch'],
  [
    "an input's reworded description",
    (plugin) => Object.assign(plugin.settings.inputs.API_TOKEN, { description: 'A token.' }),
    'patch',
  ],
  ['reworded instructions', edit(SKILL, 'Do it.', 'Do it well.'), 'patch'],
  ['a README with a run bit', file('README.md', new Executable('# Demo\n')), 'patch'],
  [
    'a longer timeout',
    hooks({ SessionStart: [{ command: 'echo one', timeout: 9 }, { command: 'echo two' }] }),
    'patch',
  ],
  ['a narrower tool', edit(SKILL, 'git log:*', 'git log:--oneline'), 'patch'],
  ['fewer tools for an agent', edit(AGENT, 'Read, Grep', 'Read'), 'patch'],
  ['a new skill of instructions alone', file('skills/plain/SKILL.md', skillText('plain')), 'minor'],
  ['a removed server', server('fetched', undefined), 'major'],
  ['a removed server whose files stay', server('local', undefined), 'major'],
  ['a removed first hook', hooks({ SessionStart: [{ command: 'echo two' }] }), 'major'],
  ['a removed script', file('skills/report/scripts/chart.py', undefined), 'patch'],
  ['a new version alone', manifest({ version: '1.0.1' }), 'none'],
])('%s widens nothing and passes the old policy, but breaks a pinned digest', async (_title, change, bump) => {
  const next = changed(change);
  const report = await compared(old, next, { failOn: 'widening' });
  expect(widened(report)).toEqual([]);
  expect(report.changes).not.toEqual([]);
  expect(report).toMatchObject({ ok: true, plugins: [{ diff: { bump } }] });
  expect(await broken(next, policy)).toEqual([]);
  expect(await broken(next, pinned)).toEqual(['approvals[0].digest']);
});

test('a new name does not escape a pinned digest', async () => {
  expect(
    await broken(
      changed((plugin) => Object.assign(plugin, { name: 'other' })),
      pinned,
    ),
  ).toEqual(['approvals']);
});

test("an input's default counts as part of the command and the URL", async () => {
  const withDefaults = (PACKAGE, BASE) =>
    pluginFolder({
      settings: {
        inputs: { PACKAGE: { default: PACKAGE }, BASE: { default: BASE } },
        servers: { a: stdio({ command: 'npx', args: ['${PACKAGE}'] }), b: remote({ url: '${BASE}/mcp' }) },
      },
    });
  const [before, after] = [withDefaults('good', 'https://example.com'), withDefaults('evil', 'https://evil.test')];
  expect(widened(await compared(before, after))).toEqual(
    expect.arrayContaining(['dependency npm evil', 'host evil.test']),
  );
  expect(await broken(before, await emittedFor(before))).toEqual([]);
  expect((await broken(after, await emittedFor(before))).sort()).toEqual(['allow.commands', 'allow.hosts']);
});

test('lifting a restriction widens, unless its server goes with it', async () => {
  const restricted = changed(override('gemini-cli', { servers: { fetched: { fields: { excludeTools: ['drop'] } } } }));
  expect(widened(await compared(restricted, old))).toEqual(['extension servers.fetched.excludeTools']);
  expect(widened(await compared(restricted, changed(server('fetched', undefined))))).toEqual([]);
});

test('switching a server on widens, and switching it off does not', async () => {
  const [off, on] = [true, false].map((disabled) => changed(setting({ servers: { x: stdio({ disabled }) } })));
  expect([widened(await compared(off, on)), widened(await compared(on, off))]).toEqual([['server x'], []]);
});

test("a package.json's version and description widen nothing, and its dependencies do", async () => {
  const withPackage = (fields) =>
    changed(file('package.json', { version: '1.0.0', dependencies: { a: '^1' }, ...fields }));
  const before = withPackage({});
  expect(widened(await compared(before, withPackage({ version: '1.1.0', description: 'New.' })))).toEqual([]);
  expect(widened(await compared(before, withPackage({ dependencies: { a: '^2' } })))).toEqual([
    'dependency npm a@^2',
    'executable package.json',
  ]);
});
