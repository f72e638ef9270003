import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { contentsOf, folderWith, Link, newFolder, textIn } from '../../support/folders.js';
import { built, converted } from '../../support/library.js';
import { claudeFiles, codesOf, filesBelow, skillText } from '../../support/plugins.js';

const marketplace = {
  '.claude-plugin/marketplace.json': {
    name: 'acme',
    plugins: [
      { name: 'good', source: './good' },
      { name: 'bad', source: './bad' },
      {
        name: 'go-lsp',
        source: './lsp',
        strict: false,
        version: '2.0.0',
        lspServers: { go: { command: 'gopls', extensionToLanguage: { '.go': 'go' } } },
      },
      { name: 'docs', source: './', strict: false, skills: ['./skills/pdf'] },
      { name: 'art', source: './', strict: false, skills: ['./skills/paint'] },
      { name: 'far', source: { source: 'github', repo: 'acme/far' } },
    ],
  },
  ...filesBelow('good', claudeFiles({ manifest: { name: 'good' } })),
  'bad/.claude-plugin/plugin.json': '{',
  'lsp/README.md': '',
  'skills/pdf/SKILL.md': skillText('pdf'),
  'skills/paint/SKILL.md': skillText('paint'),
};

describe('plugport convert', () => {
  test('converts a marketplace past a bad plugin, and lists a remote entry', () => {
    const [cwd, out] = [folderWith(marketplace), join(newFolder(), 'out')];
    const { status, json } = cli(['convert', '.', '--out', out, '--json'], { cwd });
    const { plugins, remote } = json();
    expect(status).toBe(1);
    expect(plugins.map(({ name, rejected, skills }) => [name, rejected, skills])).toEqual([
      ['good', false, []],
      ['bad', true, []],
      ['go-lsp', false, []],
      ['docs', false, ['pdf']],
      ['art', false, ['paint']],
    ]);
    expect(remote).toEqual([{ name: 'far', source: { source: 'github', repo: 'acme/far' } }]);
    expect(readdirSync(out).sort()).toEqual(['art', 'docs', 'go-lsp', 'good']);
  });

  test("a plugin with no manifest is read from its entry, from the plugin's own folder too", async () => {
    const bundle = await built('claude-code', join(folderWith(marketplace), 'lsp'));
    expect(bundle.json('.claude-plugin/plugin.json')).toEqual({
      name: 'go-lsp',
      version: '2.0.0',
      lspServers: { go: { command: 'gopls', extensionToLanguage: { '.go': 'go' } } },
    });
  });

  test('leaves the source alone, writes nothing on a dry run, and never replaces a file', () => {
    const cwd = folderWith(claudeFiles({ servers: { s: { command: 'x' } } }));
    const [before, out] = [contentsOf(cwd), join(newFolder(), 'out')];
    expect(cli(['convert', '.', '--out', out, '--dry-run'], { cwd }).stdout).toContain('translated server s');
    expect(existsSync(out)).toBe(false);
    expect([1, 2].map(() => cli(['convert', '.', '--out', out], { cwd }).status)).toEqual([0, 0]);
    folderWith({ 'plugin.json': 'Edited.' }, out);
    expect(cli(['convert', '.', '--out', out], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('is not empty'),
    });
    expect([textIn(out, 'plugin.json'), contentsOf(cwd)]).toEqual(['Edited.', before]);
  });

  test('needs to be told where to write', () => {
    expect(cli(['convert', folderWith(claudeFiles())])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--out'),
    });
  });

  test('a link out of the root is reported, and never read', async () => {
    const secret = join(folderWith({ 'key.txt': 'secret' }), 'key.txt');
    const plugin = await converted(claudeFiles({ files: { 'commands/key.md': new Link(secret) } }));
    expect([plugin.ok, codesOf(plugin), plugin.paths()]).toEqual([false, ['path-outside-root'], ['plugin.json']]);
  });
});
