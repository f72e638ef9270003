import { describe, expect, test } from 'vitest';
import { contentsOf, folderWith } from '../../support/folders.js';
import { built, converted } from '../../support/library.js';
import { claudeFiles, codesOf, entryOf, portableFiles, sessionHook, stdio } from '../../support/plugins.js';

describe('converting a manifest', () => {
  test.each([
    ['Ann Lee', { name: 'Ann Lee' }],
    [
      'Ann Lee <ann@example.com> (https://example.com)',
      { name: 'Ann Lee', email: 'ann@example.com', url: 'https://example.com' },
    ],
    ['Acme (EU)', { name: 'Acme (EU)' }],
  ])('the author %j becomes an object', async (author, expected) => {
    expect((await converted(claudeFiles({ manifest: { author } }))).json('plugin.json').author).toEqual(expected);
  });

  test('a name is made legal, and its own client keeps the old one', async () => {
    const plugin = await converted({
      '.plugin/plugin.json': { name: 'My_Tools', version: 2, repository: { url: 'https://example.com/r' } },
    });
    expect(plugin.json('plugin.json')).toMatchObject({
      name: 'my-tools',
      version: '2',
      repository: 'https://example.com/r',
    });
    const bundle = await built('copilot-cli', plugin.folder);
    expect([bundle.layout, bundle.json('plugin.json').name]).toEqual(['copilot', 'My_Tools']);
  });

  test('the earlier client decides, each keeps what differs, and the highest version wins', async () => {
    const plugin = await converted({
      ...claudeFiles({ manifest: { version: '1.9.0', description: 'For Claude.' } }),
      '.cursor-plugin/plugin.json': { name: 'other', version: '1.10.0', description: 'For Cursor.', logo: 'logo.png' },
    });
    expect(plugin.json('plugin.json')).toMatchObject({ name: 'demo', version: '1.10.0', description: 'For Claude.' });
    expect(codesOf(plugin)).toEqual(['manifests-disagree', 'manifests-disagree']);
    expect((await built('cursor', plugin.folder)).json('.cursor-plugin/plugin.json')).toEqual({
      name: 'other',
      version: '1.10.0',
      description: 'For Cursor.',
      logo: 'logo.png',
    });
  });

  test("a field goes to its client's published namespace when the client reads it there", async () => {
    const plugin = await converted({
      '.codex-plugin/plugin.json': { name: 'demo', interface: { displayName: 'Demo' } },
      'hooks/hooks.json': sessionHook('true'),
    });
    expect(plugin.json('plugin.json').extensions['com.openai']).toEqual({
      interface: { displayName: 'Demo' },
      hooks: './hooks/hooks.json',
    });
    expect((await built('codex', plugin.folder)).mode).toBe('native');
  });

  test('--from reads one format, and says what it passes over', async () => {
    const plugin = await converted(
      { ...claudeFiles(), 'gemini-extension.json': { name: 'gem', version: '1' } },
      { from: 'gemini-cli' },
    );
    expect([plugin.name, plugin.from, plugin.paths()]).toEqual(['gem', ['gemini-cli'], ['plugin.json']]);
    expect(entryOf(plugin, 'file', '.claude-plugin/plugin.json').outcome).toBe('dropped');
    await expect(converted(claudeFiles(), { from: 'claude-cod' })).rejects.toThrow('no format named');
  });

  test('a byte order mark, CRLF and comments change nothing', async () => {
    const clean = await converted(claudeFiles({ servers: { a: { command: 'x' } } }));
    const saved = await converted({
      '.claude-plugin/plugin.json': '\ufeff{\r\n// Ours\r\n"name": "demo",\r\n}\r\n',
      '.mcp.json': '\ufeff{"a": {"command": "x"}}\r\n',
    });
    expect(contentsOf(saved.folder)).toEqual(contentsOf(clean.folder));
  });

  test('a path that is missing or leaves the plugin is reported with its fix', async () => {
    const plugin = await converted(claudeFiles({ manifest: { commands: ['./gone', '../outside'] } }));
    expect(plugin.diagnostics).toMatchObject([
      {
        code: 'declared-path-missing',
        file: '.claude-plugin/plugin.json',
        line: 3,
        message: expect.stringContaining('does not exist'),
      },
      { code: 'declared-path-missing', hint: 'Copy it into the plugin, and name the copy.' },
    ]);
  });
});

describe("a client's own manifest beside the portable files", () => {
  const hybrid = {
    ...portableFiles({ servers: { db: stdio({ args: ['new'] }) } }),
    ...claudeFiles({
      manifest: { version: '0.9.0', displayName: 'Demo' },
      servers: { db: { command: 'node', args: ['old'] }, extra: { command: 'extra' } },
      files: { 'commands/go.md': 'Go.\n' },
    }),
  };

  test('supplies its extras, while the portable files decide what they define', async () => {
    const bundle = await built('claude-code', folderWith(hybrid));
    expect(bundle.paths).toEqual(['.claude-plugin/plugin.json', 'commands/go.md']);
    expect(bundle.json('.claude-plugin/plugin.json')).toMatchObject({
      version: '1.0.0',
      displayName: 'Demo',
      mcpServers: { db: { args: ['new'] }, extra: { command: 'extra' } },
    });
    expect(codesOf(bundle)).toEqual(['manifests-disagree', 'manifests-disagree']);
  });

  test('ships untouched in the portable bundle', async () => {
    const source = folderWith(hybrid);
    expect(contentsOf((await built('portable', source)).folder)).toEqual(contentsOf(source));
  });
});
