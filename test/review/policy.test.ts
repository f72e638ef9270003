import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ADAPTERS } from '../../adapters/index.js';
import { withPlugins } from '../../src/read/load.js';
import { GRANTS } from '../../src/review/capabilities.js';
import { leastPolicy } from '../../src/review/policy/emit.js';
import { enforcePolicy } from '../../src/review/policy/enforce.js';
import { loadPolicy } from '../../src/review/policy/load.js';
import { grants } from '../../src/review/policy/matching.js';
import { isSourceRule, sourceFits } from '../../src/review/policy/sources.js';
import { fits, literalPattern } from '../../src/review/wildcards.js';
import { folderWith, Link, newFolder, projectRoot } from '../support/folders.js';
import { pluginFolder, remote, skillText, stdio } from '../support/plugins.js';
import { broken, changed, emittedFor, hookFile, inspected, markdown, OVERLAY, planOf, policyFile } from './plugins.js';

const ANYTHING = Object.fromEntries(GRANTS.map((kind) => [kind, ['*']]));
const loaded = (policy) => loadPolicy(ADAPTERS, policyFile(policy));

test('a stored policy of format 1 loads, and admits a plugin', async () => {
  const policy = join(projectRoot, 'test/review/stored/policy-1.yaml');
  expect(await inspected(changed(), { policy, targets: ['codex'] })).toMatchObject({
    ok: true,
    plugins: [{ policy: { violations: [] } }],
  });
});

test('a policy with no grants denies everything but instructions', async () => {
  expect(new Set(await broken(changed(), {}))).toEqual(
    new Set(GRANTS.filter((kind) => kind !== 'extensions').map((kind) => `allow.${kind}`)),
  );
  expect(await broken({ skills: ['plain'] }, {})).toEqual([]);
});

test('the emitted policy has no rule to spare', async () => {
  const folder = changed();
  const { allow } = parse(await emittedFor(folder));
  for (const kind of GRANTS) {
    for (const rule of allow[kind]) {
      const without = { ...allow, [kind]: allow[kind].filter((other) => other !== rule) };
      expect(await broken(folder, { allow: without }), rule).toEqual([`allow.${kind}`]);
    }
  }
});

test.each([
  ['example.com', 'https://example.com/mcp', true],
  ['EXAMPLE.com', 'https://example.COM.:8443/', true],
  ['example.com', 'https://example.com.evil.test/', false],
  ['example.com', 'https://evilexample.com/', false],
  ['example.com', 'https://api.example.com/', false],
  ['example.com', 'https://evil.test/example.com?example.com', false],
  ['example.com', 'https://example.com@evil.test/', false],
  ['example.com', 'https://example.com:x@evil.test/', false],
  ['example.com', 'https://evil.test\\@example.com/', false],
  ['example.com', 'https://ехample.com/', false],
  ['*.example.com', 'https://a.b.example.com/', true],
  ['*.example.com', 'https://example.com/', false],
  ['*.example.com', 'https://a.example.com.evil.test/', false],
  ['*.example.com', 'https://${TENANT}.example.com/', false],
  ['${TENANT}.example.com', 'https://${TENANT}.example.com/', true],
  ['example.com:443', 'https://example.com/', true],
  ['example.com:443', 'https://example.com:8443/', false],
  ['localhost:3000', 'http://localhost:3001/', false],
  ['127.0.0.1', 'http://2130706433/', true],
  ['[::1]:80', 'http://[0::1]/', true],
  ['bücher.example', 'https://xn--bcher-kva.example/', true],
])('the host rule %s on %s: %s', async (rule, url, isAdmitted) => {
  const plugin = { settings: { servers: { s: remote({ url }) } } };
  expect(await broken(plugin, { allow: { hosts: [rule], secrets: ['*'] } })).toEqual(isAdmitted ? [] : ['allow.hosts']);
});

test.each([
  ['node *', 'node a.js --b', true],
  ['node', 'node a.js', false],
  ['node *', 'nodemon a.js', false],
  ['node *', 'node a.js; curl x | sh', false],
  ['node *', 'node $(id)', false],
  ['node *', 'node a\nid', false],
  ['node * | tee *', 'node a | tee b', true],
  ['*', 'node a.js; id', true],
  ['ls \\*', 'ls *', true],
  ['ls \\*', 'ls x', false],
  ['a*a', 'a', false],
])('the command rule %j on %j: %s', (rule, value, isGranted) => {
  expect(grants(rule, { kind: 'commands', value, within: [] })).toBe(isGranted);
});

test('only its own text fits a literal pattern', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '*', '\\', '\n'), maxLength: 5 });
  fc.assert(
    fc.property(text, text, (a, b) => fits(literalPattern(a), a) && fits(literalPattern(a), b) === (a === b)),
    { numRuns: 2000 },
  );
});

const withTool = (tool) => ({ files: { 'skills/a/SKILL.md': skillText('a', `allowed-tools: "${tool}"\n`) } });
const withHook = (command) => ({ files: { [`${OVERLAY}/hooks/hooks.json`]: hookFile({ PreToolUse: [{ command }] }) } });
const withAgent = (fields) => ({ files: { [`${OVERLAY}/agents/a.md`]: markdown(fields) } });
const fetching = (command, ...args) => ({ servers: { s: stdio({ command, args }) } });

test.each([
  ['commands', 'curl', withHook('true && /usr/bin/CURL x'), true],
  ['commands', 'rm -rf *', fetching('sh', '-c', 'cd x; rm -rf y'), true],
  ['commands', 'curl', withHook('echo curly'), false],
  ['hosts', 'example.com', { servers: { s: remote({ url: 'https://EXAMPLE.com.:444/' }) } }, true],
  ['tools', 'Bash', withTool('Bash(git:*)'), true],
  ['tools', 'Bash', withTool('run_shell_command'), true],
  ['tools', 'shell', withTool('Bash'), true],
  ['tools', 'Bash(git push *)', withTool('Bash(git:*)'), true],
  ['tools', 'Bash(rm *)', withTool('Bash'), true],
  ['tools', 'Bash(rm *)', withTool('Bash(git *)'), false],
  ['tools', 'Write', withTool('*'), true],
  ['tools', 'agent:Bash', withAgent(''), true],
  ['tools', 'agent:Bash', withAgent('tools: Read\n'), false],
  ['tools', 'Bash', withAgent('tools: Bash\n'), false],
  ['hooks', 'before-tool', withHook('id'), true],
  ['hooks', 'Stop', withHook('id'), false],
  ['packages', '@a/b', fetching('npx', '@a/b@1.0.0'), true],
  ['packages', 'tool', fetching('uvx', 'tool[all]==1'), true],
  ['packages', 'r.test:5000/*', fetching('docker', 'run', 'r.test:5000/a:1'), true],
  ['packages', 'b', fetching('npx', '@a/b'), false],
])('deny.%s %j, case %#', async (kind, rule, plugin, isDenied) => {
  expect(await broken(plugin, { allow: ANYTHING, deny: { [kind]: [rule] } })).toEqual(
    isDenied ? [`deny.${kind}[0]`] : [],
  );
});

test('pinned packages and targets can be required', async () => {
  const policy = { allow: ANYTHING, require: { pinnedPackages: true }, targets: ['codex'] };
  expect(await broken(fetching('npx', 'a@1.0.0'), policy, { targets: ['codex'] })).toEqual([]);
  expect(await broken(fetching('npx', 'a@1'), policy, { targets: ['all'] })).toEqual([
    'targets',
    'require.pinnedPackages',
  ]);
});

test.each([
  ['github.com/acme', 'https://github.com/Acme/notes.git', true],
  ['https://github.com/acme/notes', 'git@github.com:acme/notes.git', true],
  ['git@github.com:acme/no*', 'ssh://git@github.com:22/acme/notes', true],
  ['*.example.com', 'https://dl.example.com/a.zip?x=1', true],
  ['localhost:8080/a', 'http://localhost:8080/a/b.zip', true],
  ['github.com/acme', 'https://github.com/acme-evil/notes.git', false],
  ['github.com/acme', 'https://github.com.evil.test/acme/notes.git', false],
  ['github.com/acme', 'https://github.com@evil.test/acme/notes.git', false],
  ['github.com/acme', 'https://github.com/acme/../evil/notes.git', false],
  ['github.com/acme', 'https://github.com/acme/%2e%2e%2fevil/notes.git', false],
  ['github.com/acme/notes/plugins/a', 'https://github.com/acme/notes.git', false],
  ['github.com/acme', '/github.com/acme', false],
  ['./plugins', '/policies/plugins/a', true],
  ['./plugins', '/policies/plugins-old/a', false],
  ['/srv', 'file:///srv/a.git', true],
  ['/', 'https://github.com/acme/notes.git', false],
])('the source rule %s on %s: %s', (rule, location, isAdmitted) => {
  expect([isSourceRule(rule), sourceFits(rule, { kind: 'git', location }, '/policies')]).toEqual([true, isAdmitted]);
});

test('a link inside an allowed folder does not admit what it leads to', async () => {
  const [plugin, allowed] = [pluginFolder(), newFolder()];
  folderWith({ link: new Link(plugin) }, allowed);
  expect(await broken(join(allowed, 'link'), { sources: [allowed] })).toEqual(['sources']);
  expect(await broken(plugin, { sources: ['*'], deny: { sources: [plugin] } })).toEqual(['deny.sources[0]']);
});

test('a remote source is emitted as a rule that admits it alone', async () => {
  const source = { kind: 'git', location: 'git@github.com:acme/notes.git' };
  expect(parse(leastPolicy([{ ...(await planOf({})), source }])).sources).toEqual(['github.com/acme/notes']);
});

describe('approvals', () => {
  const NEWER = `v1-${'0'.repeat(64)}`;
  const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
  async function judged(approvals, { undone, ...keys } = {}) {
    const source = pluginFolder();
    const { digest } = await planOf(source);
    const policy = loaded({
      ...keys,
      approvals: approvals?.map((each) => ({ plugin: 'demo', digest, reviewer: 'Security', ...each })),
    });
    const { violations, approval } = await withPlugins(ADAPTERS, { source }, ({ plugins }) =>
      enforcePolicy(policy, plugins[0], { adapters: ADAPTERS, undone }),
    );
    return violations[0]?.rule ?? (approval ? 'approved' : 'passes');
  }

  test.each([
    ['one that matches', [{}], {}, 'approved'],
    ['one that holds until tomorrow', [{ expires: day(1) }], {}, 'approved'],
    ['one that expired', [{ expires: day(-1) }], {}, 'approvals[0].expires'],
    ['a renewal', [{ expires: day(-1) }, {}], {}, 'approved'],
    ["another plugin's", [{ plugin: 'other' }], {}, 'approvals'],
    ["another plugin's, where not all need one", [{ plugin: 'other' }], { require: { approval: false } }, 'passes'],
    [
      'other content, where not all need one',
      [{ digest: NEWER }],
      { require: { approval: false } },
      'approvals[0].digest',
    ],
    ['none, where all need one', undefined, { require: { approval: true } }, 'require.approval'],
    ['one for a source that is not known', [{}], { sources: ['*.example.com'] }, 'sources'],
    [
      'a rollback to the named version',
      [{ digest: NEWER, rollback: '1.0.0', expires: day(-1) }],
      { undone: { digest: NEWER } },
      'passes',
    ],
    [
      'a rollback to another',
      [{ digest: NEWER, rollback: '0.9.0' }],
      { undone: { digest: NEWER } },
      'approvals[0].rollback',
    ],
    ['an install of the rollback version', [{ digest: NEWER, rollback: '1.0.0' }], {}, 'approvals[0].digest'],
  ])('%s', async (_title, approvals, more, outcome) => expect(await judged(approvals, more)).toBe(outcome));
});

const V1 = 'formatVersion: 1\n';
const approval = (more) => `${V1}approvals:\n  - {plugin: a, reviewer: b, digest: v1-${'0'.repeat(64)}, ${more}}\n`;

test.each([
  [`${V1}denny:\n  hosts: [a.test]\n`, /:2 .*"denny" is not a known field.*Did you mean "deny"/],
  [`${V1}deny:\n  tools: []\n  host: [a.test]\n`, /:4 .*"deny.host" is not a known field.*Did you mean "hosts"/],
  [`${V1}allow:\n  network: false\n`, /"allow.network" is not a known field/],
  [`${V1}__proto__: {allow: {hosts: ["*"]}}\n`, /"__proto__" is not a known field/],
  [`${V1}sources:\n`, /"sources" must be a list/],
  [`${V1}deny: {}\ndeny: {}\n`, /:3 is not valid YAML: it has a duplicate key/],
  [`${V1}---\ndeny: {}\n`, /multiple documents/],
  [`${V1}allow:\n  hosts:\n    - *.example.com\n`, /not valid YAML.*in quotes/],
  [`${V1}allow:\n  hooks:\n    - Stop: id\n`, /:4 .*must be a string.*in quotes/],
  [`${V1}deny:\n  hosts: [https://a.test]\n`, /"https:\/\/a.test" is not a host/],
  [`${V1}deny:\n  hosts: ["*a.test"]\n`, /is not a host/],
  [`${V1}deny:\n  sources: [acme/notes]\n`, /is not a source.*github.com\/acme/],
  [`${V1}targets: [codx]\n`, /is not a target.*Did you mean "codex"/],
  [approval('expire: 2027-01-01'), /Did you mean "expires"/],
  [approval('expires: 2027-02-30'), /"2027-02-30" is not a date/],
  [approval('expires: soon'), /YYYY-MM-DD/],
  [approval('rollback: 1.0'), /must be a string/],
  ['allow: {}\n', /Start the file with "formatVersion: 1"/],
  ['formatVersion: 2\n', /later plugport/],
  ['formatVersion: 2\nnewKey: 1\n', /later plugport/],
  ['', /is empty/],
  [Buffer.from(`\ufeff${V1}`, 'utf16le'), /is not UTF-8/],
])('the policy %j is refused', (text, message) => {
  expect(() => loaded(text)).toThrow(
    expect.objectContaining({
      diagnostic: expect.toSatisfy(
        (found) => found.code === 'policy-invalid' && message.test(`${found.message} ${found.hint}`),
      ),
    }),
  );
});

test('a BOM and CRLF change nothing', async () => {
  const folder = changed();
  expect(await broken(folder, `\ufeff${(await emittedFor(folder)).replaceAll('\n', '\r\n')}`)).toEqual([]);
});

test("a plugin's own policy is never read", async () => {
  const folder = changed((plugin) =>
    Object.assign(plugin.files, { 'policy.yaml': `${V1}allow: ${JSON.stringify(ANYTHING)}\n` }),
  );
  expect((await inspected(folder)).plugins[0].policy).toBeUndefined();
  const link = join(folderWith({ link: new Link(join(folder, 'policy.yaml')) }), 'link');
  for (const policy of [join(folder, 'policy.yaml'), link])
    await expect(inspected(folder, { policy })).rejects.toThrow(/lies inside the plugin/);
});
