import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import * as plugport from '../../src/index.js';
import { folderWith, textIn } from '../support/folders.js';
import { built, checked } from '../support/library.js';
import { codesOf, entryOf, pluginFolder, portableFiles, skillText } from '../support/plugins.js';

const CLIENTS = ADAPTERS.filter(
  ({ aliasOf, onlyWhenNamed, layouts }) => !aliasOf && !onlyWhenNamed && !layouts[0].whole,
).map(({ id }) => id);
const FILE = 'skills/ship/SKILL.md';
const POLICY = 'skills/ship/agents/openai.yaml';
const withSkill = (more, body, files) => ({ files: { [FILE]: skillText('ship', more, body), ...files } });

const GUARD = 'hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{ type: command, command: exit 2 }]\n';
const USER_ONLY = {
  'Claude Code': withSkill('disable-model-invocation: true\n'),
  'Claude Code, in quotes': withSkill('disable-model-invocation: "true"\n'),
  Codex: withSkill('', undefined, {
    [POLICY]: 'interface:\n  display_name: Ship\npolicy:\n  allow_implicit_invocation: false\n',
  }),
};

describe.each(Object.entries(USER_ONLY))('a skill for the user alone, in the words of %s,', (_, plugin) => {
  test.each(['claude-code', 'copilot-cli', 'vscode', 'cursor', 'qwen-code', 'openclaw'])(
    'is marked for %s',
    async (target) => {
      const bundle = await built(target, plugin, { strict: true });
      expect([bundle.ok, bundle.text(FILE)]).toEqual([
        true,
        expect.stringContaining('disable-model-invocation: true\n'),
      ]);
    },
  );

  test("is marked in Codex's own file", async () => {
    expect((await built('codex', plugin)).text(POLICY)).toContain('allow_implicit_invocation: false');
  });

  test('is a command in Gemini CLI, and no skill', async () => {
    const { paths, ledger } = await built('gemini-cli', plugin);
    expect([paths.includes('commands/ship.toml'), paths.includes(FILE)]).toEqual([true, false]);
    expect(entryOf({ ledger }, 'skill', 'ship')).toMatchObject({ outcome: 'translated', as: { kind: 'command' } });
  });

  test.each(['kiro', 'hermes', 'nanoclaw'])('draws a warning for %s, which fails --strict', async (target) => {
    const { ok, plugins } = await plugport.check({ source: pluginFolder(plugin), targets: [target], strict: true });
    expect([ok, codesOf(plugins[0])]).toEqual([false, expect.arrayContaining(['skill-restriction-lost'])]);
  });
});

describe.each([
  ['a guard', GUARD, 'Do it.', /hooks/, ['claude-code']],
  ['a fork', 'context: fork\nagent: Explore\n', 'Do it.', /main conversation/, ['claude-code']],
  ['denied tools', 'disallowed-tools: Bash\n', 'Do it.', /disallowed-tools/, ['claude-code']],
  ['shell output', '', 'Today is !`date`.', /shell|command/, ['claude-code']],
  ['a session id', '', 'Log to ${CLAUDE_SESSION_ID}.txt.', /CLAUDE_SESSION_ID/, ['claude-code', 'hermes']],
  ['arguments', '', 'Ship $ARGUMENTS.', /arguments/, ['claude-code']],
])('a skill with %s', (_, more, body, named, keepers) => {
  test.each(CLIENTS)('works in %s, or its ledger says what differs', async (target) => {
    const { outcome, reason = '' } = entryOf(await built(target, withSkill(more, body)), 'skill', 'ship');
    if (keepers.includes(target)) expect(outcome).toMatch(/kept|translated/);
    else expect([outcome, reason]).toEqual(['degraded', expect.stringMatching(named)]);
  });
});

test('a lost guard is a warning, and a lost convenience only a note', async () => {
  const found = async (more) => {
    const { ok, plugins } = await plugport.check({
      source: pluginFolder(withSkill(more)),
      targets: ['codex'],
      strict: true,
    });
    return [ok, plugins[0].diagnostics.filter(({ severity }) => severity === 'warning').map(({ code }) => code)];
  };
  expect(await found(GUARD)).toEqual([false, expect.arrayContaining(['skill-restriction-lost'])]);
  expect(await found('allowed-tools: Bash(git *)\nmodel: opus\n')).toEqual([true, []]);
  const { reason, note } = entryOf(
    await built('codex', withSkill('allowed-tools: Bash\nmodel: opus\n')),
    'skill',
    'ship',
  );
  expect([note, reason]).toEqual([true, expect.stringMatching(/not approved in advance.*model/)]);
});

test.each([
  ['copilot-cli', 'allowed-tools: Bash(git:*) Bash(npm run *)', /^[^:]*does not approve Bash\(npm run \*\) in advance/],
  ['copilot-cli', 'allowed-tools: Bash(git:*)', /^Copilot CLI approves tools in advance only at a terminal\.$/],
  ['vscode', 'user-invocable: false', /still starts it when the user types its name/],
])('%s notes how far it follows %s', async (target, field, wanted) => {
  const { reason, note } = entryOf(await built(target, withSkill(`${field}\n`)), 'skill', 'ship');
  expect([note, reason]).toEqual([true, expect.stringMatching(wanted)]);
});

test.each([
  ['claude-code', '{baseDir}/a.txt', '${CLAUDE_SKILL_DIR}/a.txt'],
  ['openclaw', '${CLAUDE_SKILL_DIR}/a.txt', '{baseDir}/a.txt'],
  ['codex', '{baseDir}/a.txt', '<skill folder>/a.txt'],
  ['codex', 'const path = `${baseDir}/a`; <a href={baseDir}>', 'const path = `${baseDir}/a`; <a href={baseDir}>'],
])('%s gets %s as %s', async (target, written, wanted) => {
  expect((await built(target, withSkill('', written, { 'skills/ship/a.txt': 'a' }))).text(FILE)).toContain(wanted);
});

test.each(CLIENTS)('a skill that uses none of this keeps its bytes in %s', async (target) => {
  const plugin = withSkill('', "It costs $20, or $1.50.\r\n\r\n```sh\r\nawk '{print $1}' file\r\n```\r\n");
  const bundle = await built(target, plugin);
  const { outcome, note, reason } = entryOf(bundle, 'skill', 'ship');
  expect(bundle.text(FILE)).toBe(plugin.files[FILE]);
  if (target === 'copilot-cli') expect([note, reason]).toEqual([true, expect.stringContaining('takes its $20 for')]);
  else expect(outcome).toBe('kept');
});

test('Claude Code gets a skill in its own dialect untouched', async () => {
  const more = `disable-model-invocation: true\nallowed-tools: Bash\nmodel: opus\ncontext: fork\n${GUARD}`;
  const plugin = withSkill(more, 'Ship $ARGUMENTS from ${CLAUDE_SKILL_DIR} on !`date`.');
  const bundle = await built('claude-code', plugin);
  expect([bundle.text(FILE), entryOf(bundle, 'skill', 'ship').outcome]).toEqual([plugin.files[FILE], 'kept']);
});

test('marks that disagree draw a warning, and the stricter holds', async () => {
  const plugin = withSkill('disable-model-invocation: true\n', undefined, {
    [POLICY]: 'policy:\n  allow_implicit_invocation: true\n',
  });
  expect(codesOf(await checked(plugin, { targets: ['codex'] }))).toContain('skill-marks-disagree');
  expect((await built('codex', plugin)).text(POLICY)).toContain('allow_implicit_invocation: false');
});

test("a build in place adds Codex's mark, and leaves the skill alone", async () => {
  const plugin = { ...USER_ONLY['Claude Code'], settings: { targets: ['claude-code', 'codex'] } };
  const source = folderWith(portableFiles(plugin));
  expect((await plugport.build({ source, inPlace: true, strict: true })).ok).toBe(true);
  expect([textIn(source, FILE), textIn(source, POLICY)]).toEqual([
    plugin.files[FILE],
    expect.stringContaining(': false'),
  ]);
  expect((await plugport.build({ source, inPlace: true, check: true })).ok).toBe(true);
});

test('an update that lets the model start a skill widens the plugin', async () => {
  const [before, after] = [USER_ONLY.Codex, withSkill('')].map(pluginFolder);
  const { changes } = await plugport.diff({ old: before, new: after });
  expect(changes).toContainEqual(expect.objectContaining({ kind: 'skill', name: 'ship', widens: true }));
});

test.each([
  [withSkill('disable-model-invokation: true\n'), 'skill-misspelt-field'],
  [withSkill('disable-model-invokation: true\n'), 'skill-misspelt-field'],
  [withSkill('', undefined, { [POLICY]: 'policy:\n  allow_implicit_invokation: false\n' }), 'skill-misspelt-field'],
  [withSkill('disable-model-invocation: true\nuser-invocable: false\n'), 'skill-marks-disagree'],
  [withSkill(GUARD.replace('PreToolUse', 'PreTooluse')), 'hook-misread'],
  [withSkill(GUARD.replace('matcher: Bash', 'matcher: Bash(rm *)')), 'hook-misread'],
  [withSkill(GUARD.replace('exit 2', 'node ./guard.mjs')), 'hook-script-unreachable'],
  [withSkill(GUARD.replace('exit 2', "'node ${CLAUDE_SKILL_DIR}/guard.mjs'")), 'hook-script-unreachable'],
  [withSkill(GUARD.replace('exit 2', "'node ${CLAUDE_PLUGIN_ROOT}/guard.mjs'"), undefined, { 'guard.mjs': '' })],
])('a restriction that would do nothing is a finding: case %#', async (plugin, ...codes) => {
  expect(codesOf(await checked(plugin))).toEqual(codes);
});
