import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as plugport from '../../../src/index.js';
import { contentsOf, folderWith, Link, newFolder, pathsIn } from '../../support/folders.js';
import { built, checked } from '../../support/library.js';
import { codesOf, filesBelow, portableFiles, stdio } from '../../support/plugins.js';

const pluginFiles = (files, { entry = 'src/main.ts', settings = {}, server = {} } = {}) =>
  portableFiles({
    settings: { bundle: ['db'], ...settings },
    servers: { db: stdio({ args: [`\${PLUGIN_ROOT}/${entry}`], ...server }) },
    files: { '.gitignore': 'node_modules\ndist\n', 'package.json': { type: 'module' }, ...files },
  });
const plugin = (...given) => folderWith(pluginFiles(...given));

const npmPackage = (name, files, manifest = {}) => ({
  'package.json': { name, version: '1.0.0', license: 'MIT', ...manifest },
  ...files,
});
const installed = (name, ...more) => filesBelow(`node_modules/${name}`, npmPackage(name, ...more));

/** A plugin at `plugins/p` of a repository, which lies beside `outside`. */
function inRepository(own, others = {}, outside = {}) {
  const repository = { '.git/HEAD': '', ...filesBelow('plugins/p', pluginFiles(own)), ...others };
  return join(folderWith({ ...filesBelow('repo', repository), ...outside }), 'repo/plugins/p');
}

/** Builds a plugin, and gives what its server prints. */
async function printed(source) {
  const bundle = await built('portable', source);
  const args = bundle.json('mcp.json').mcpServers.db.args.map((arg) => arg.replace('${PLUGIN_ROOT}', bundle.folder));
  return { ...bundle, output: execFileSync(process.execPath, args, { encoding: 'utf8', cwd: newFolder() }).trim() };
}

const OLD = { 'index.js': "module.exports = require('path').basename(require('inner'));", LICENSE: 'Old terms\r\n' };
const INNER = { 'index.js': "module.exports = 'a/inner';" };
const MAIN = {
  'src/main.ts':
    "import old from 'old';\nimport root from '../index.cjs';\nconst text: string = old;\nconsole.log(text, root);",
  'index.cjs': 'module.exports = 1;',
};
const WITH_NPM = { ...MAIN, ...installed('old', OLD), ...installed('inner', INNER, { license: 'ISC' }) };

describe('a bundled server', () => {
  test('runs with no packages beside it, and carries their licences', async () => {
    const { output, paths, text, json, diagnostics } = await printed(plugin(WITH_NPM));
    expect([output, diagnostics]).toEqual(['inner 1', []]);
    expect(paths.filter((path) => path.includes('node_modules'))).toEqual([]);
    expect(json('plugin.json').extensions['dev.plugport']).toEqual({});
    expect(text('src/main.plugport.licenses.txt')).toBe(
      '===== inner@1.0.0 (ISC) =====\n\nIt has no licence file.\n\n===== old@1.0.0 (MIT) =====\n\nOld terms\n',
    );
  });

  test('has the same bytes from another path, and from linked packages', async () => {
    const store = (name) => `node_modules/.pnpm/${name}@1.0.0/node_modules`;
    const withPnpm = plugin({
      ...MAIN,
      ...filesBelow(`${store('old')}/old`, npmPackage('old', OLD)),
      ...filesBelow(`${store('inner')}/inner`, npmPackage('inner', INNER, { license: 'ISC' })),
      [`${store('old')}/inner`]: new Link('../../inner@1.0.0/node_modules/inner'),
      'node_modules/old': new Link('.pnpm/old@1.0.0/node_modules/old'),
    });
    const hoisted = inRepository(MAIN, { ...installed('old', OLD), ...installed('inner', INNER, { license: 'ISC' }) });
    const [first, ...others] = [await built('portable', plugin(WITH_NPM)), await built('portable', withPnpm)];
    expect(contentsOf(others[0].folder)).toEqual(contentsOf(first.folder));
    expect(first.text('src/main.plugport.mjs')).not.toMatch(/node_modules|with.space/);
    expect((await printed(hoisted)).output).toBe('inner 1');
  });

  test("finds the plugin's files from each module's own place, and knows that it is the main one", async () => {
    const files = {
      'src/main.ts': `#!/usr/bin/env node
        import { createRequire } from 'node:module';
        import { pathToFileURL } from 'node:url';
        import a from '../lib/deep/a.js';
        import b from '../lib/b.cjs';
        const require = createRequire(import.meta.url);
        if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log(a, b, require('inner'), process.argv[2]);`,
      'lib/deep/a.js': `import fs from 'fs';
        const __dirname = new URL('.', import.meta.url);
        export default fs.readFileSync(new URL('a.txt', __dirname), 'utf8');`,
      'lib/b.cjs': "module.exports = require('fs').readFileSync(__dirname + '/deep/a.txt', 'utf8');",
      'lib/deep/a.txt': 'A',
      ...installed('inner', INNER),
    };
    const server = { command: 'npx', args: ['-y', 'tsx', 'src/main.ts', '--flag'] };
    const { output, diagnostics } = await printed(plugin(files, { server }));
    expect([output, diagnostics]).toEqual(['A A a/inner --flag', []]);
  });

  test('follows the requires of a UMD package', async () => {
    const umd =
      "(function (factory) {\n  factory(require, exports);\n})(function (require, exports) {\n  require('./b');\n});";
    const files = {
      'src/main.ts': "import 'umd';",
      ...installed('umd', { 'index.js': umd, 'b.js': 'console.log(2);' }),
    };
    expect(await printed(plugin(files))).toMatchObject({ output: '2', diagnostics: [] });
  });

  test('keeps text that only looks like code', async () => {
    const text = 'const require = createRequire(import.meta.url); __dirname';
    expect((await printed(plugin({ 'src/main.ts': `console.log('${text}');` }))).output).toBe(text);
  });

  test('stays CommonJS if it is, and may be build output that git ignores', async () => {
    const files = {
      'package.json': {},
      'dist/a.js':
        "undeclared = require('./b.json');\nif (require.main === module) console.log(undeclared, require('path').basename(__dirname));",
      'dist/b.json': '7',
    };
    const first = await printed(plugin(files, { entry: 'dist/a.js' }));
    expect([first.output, first.diagnostics]).toEqual(['7 dist', []]);
    rmSync(join(first.folder, '../../.plugport-output.json'));
    expect(contentsOf((await built('portable', first.folder)).folder)).toEqual(contentsOf(first.folder));
  });

  test("takes a workspace's packages, by a link or by the paths of a shared tsconfig", async () => {
    const source = inRepository(
      {
        'src/main.ts': "import a from 'a';\nimport b from '@/b';\nconsole.log(a, b);",
        'tsconfig.json': { extends: '../../base' },
      },
      {
        '.gitignore': 'dist\nnode_modules',
        'base.json': { compilerOptions: { paths: { '@/*': ['./shared/*'] } } },
        'shared/b.ts': 'export default 2 as number;',
        ...filesBelow(
          'packages/a',
          npmPackage(
            'a',
            { 'dist/a.js': "module.exports = require('../a.json');", 'a.json': '1' },
            { main: 'dist/a.js' },
          ),
        ),
        'node_modules/a': new Link('../packages/a'),
      },
    );
    const { output, text } = await printed(source);
    expect(output).toBe('1 2');
    expect(text('src/main.plugport.licenses.txt')).toContain('a@1.0.0');
  });

  test('is not shaped by what lies above its repository', async () => {
    const own = {
      'src/main.ts': "import 'soft';",
      ...installed('soft', { 'index.js': "try { require('stray'); } catch { console.log('none'); }" }),
    };
    const outside = { 'tsconfig.json': '{ broken', ...installed('stray', { 'index.js': '' }) };
    expect((await printed(inRepository(own, {}, outside))).output).toBe('none');
  });

  test('reports what it will look for as it runs', async () => {
    const files = {
      'src/main.ts': "import 'late'; import 'reads'; import 'talks';\nawait import(process.argv[2]);",
      ...installed('late', { 'index.js': 'exports.f = (name) => require(name);' }),
      ...installed('reads', { 'index.js': "require('fs').readFileSync(__dirname + '/data');" }),
      ...installed('talks', { 'index.js': '// __dirname\n' }),
    };
    expect((await checked(plugin(files))).diagnostics).toMatchObject([
      { code: 'package-loads-late', message: expect.stringContaining('late@1.0.0') },
      { code: 'bundle-incomplete', message: expect.stringContaining('reads@1.0.0/index.js') },
      { code: 'bundle-incomplete', file: 'src/main.ts', line: 2 },
    ]);
  });

  test.each([
    ["import 'finds';", 'bundle-incomplete', 'finds@1.0.0'],
    [
      "import { Worker } from 'node:worker_threads'; new Worker(new URL('./w.js', import.meta.url));",
      'bundle-incomplete',
      'by its path',
    ],
    ["if (process.argv[1].endsWith('main.ts')) console.log(1);", 'bundle-incomplete', 'name of its script'],
    ["import keys from '../keys.json'; console.log(keys);", 'bundle-takes-unshipped', 'keys.json'],
  ])('warns of `%s`', async (main, code, cause) => {
    const finds = installed('finds', {
      'index.js': "exports.w = require.resolve ? require.resolve('./w.js') : null;",
      'w.js': '',
    });
    const source = plugin({ 'src/main.ts': main, 'keys.json': {}, ...finds }, { settings: { exclude: ['keys.json'] } });
    expect((await checked(source)).diagnostics).toContainEqual(
      expect.objectContaining({ code, message: expect.stringContaining(cause) }),
    );
  });

  test('goes without an optional addon', async () => {
    const files = {
      'src/main.ts': "import 'ws';",
      ...installed('ws', { 'index.js': "try { require('fast'); } catch { console.log('slow'); }" }),
      ...installed('fast', { 'index.js': '', 'binding.gyp': '' }),
    };
    expect((await printed(plugin(files))).output).toBe('slow');
  });
});

describe('bundling rejects', () => {
  const importing = (specifier, more) => ({ 'src/main.ts': `import x from '${specifier}';\nconsole.log(x);`, ...more });

  test.each([
    ['a package that is not installed', importing('zod'), 'dependencies-missing', '"zod"'],
    [
      'the same behind a guard',
      { 'src/main.ts': "try { require('zod'); } catch {}", 'package.json': { dependencies: { zod: '4' } } },
      'dependencies-missing',
      '"zod"',
    ],
    [
      'an addon',
      importing('db', installed('db', { 'index.js': "require('./a.node')", 'a.node': '' })),
      'native-addon',
      'db@1.0.0',
    ],
    [
      'a loader of addons',
      importing('db', installed('db', { 'index.js': '' }, { dependencies: { bindings: '1' } })),
      'native-addon',
      'db@1.0.0',
    ],
    [
      'builds for each system',
      importing('db', installed('db', { 'index.js': '' }, { optionalDependencies: { 'db-linux-x64': '1' } })),
      'native-addon',
      'db@1.0.0',
    ],
    ['a syntax error', { 'src/main.ts': 'const = 1' }, 'bundle-failed', 'Expected'],
    ['a missing script', {}, 'bundle-failed', 'src/main.ts is no file'],
    ['a file in the way', { 'src/main.ts': '', 'src/main.plugport.mjs': '' }, 'bundle-failed', 'has the name'],
  ])('%s', async (_, files, code, text) => {
    const report = await checked(plugin(files));
    expect(report).toMatchObject({ rejected: true, diagnostics: [{ code, message: expect.stringContaining(text) }] });
  });

  test('a name that is no Node server', async () => {
    const misspelt = await checked(plugin({}, { settings: { bundle: ['dbs'] } }));
    expect(misspelt.diagnostics).toMatchObject([{ code: 'bundle-failed', hint: expect.stringContaining('db') }]);
    expect(codesOf(await checked(plugin({}, { server: { command: 'python3' } })))).toEqual(['bundle-failed']);
  });

  const SECRET = 'hush-hush';
  const [json, code] = [`"${SECRET}"`, `export default "${SECRET}"`];
  const asText = (path) => ({ 'src/main.ts': `import x from '${path}' with { type: 'text' };\nconsole.log(x);` });
  test.each([
    ['a file outside', importing('../../../../s.js'), {}, { 's.js': code }],
    [
      'a pattern that leads outside',
      { 'src/main.ts': 'import(`../../../../s/${process.argv[2]}.js`)' },
      {},
      { 's/s.js': code },
    ],
    [
      'a link outside',
      importing('./s.js', { 'src/s.js': new Link('../../../../s.js'), '.gitignore': '' }),
      {},
      { 's.js': code },
    ],
    ['a script that is a link outside', { 'src/main.ts': new Link('../../../../s.js') }, {}, { 's.js': code }],
    ['a linked package outside', importing('s'), { 'node_modules/s': new Link('../../s') }, { 's/index.js': code }],
    [
      'paths that lead outside',
      importing('s', { 'tsconfig.json': { compilerOptions: { paths: { s: ['../../../s.json'] } } } }),
      {},
      { 's.json': json },
    ],
    [
      'a tsconfig outside',
      { 'src/main.ts': '', 'tsconfig.json': { extends: '../../../s.json' } },
      {},
      { 's.json': {} },
    ],
    [
      'a tsconfig that is a .env file',
      { 'src/main.ts': '', 'tsconfig.json': { extends: './.env' }, '.env': SECRET },
      {},
      {},
    ],
    ['a .env file', { ...asText('../.env'), '.env': SECRET }, {}, {}],
    ['a link to one', { ...asText('./s.txt'), 'src/s.txt': new Link('../.env'), '.env': SECRET }, {}, {}],
    ["git's own files", asText('../../../.git/config'), { '.git/config': SECRET }, {}],
    ['personal settings', importing('../.claude/settings.local.json', { '.claude/settings.local.json': json }), {}, {}],
    ['an ignored file', importing('./s.js', { 'src/s.js': code, '.gitignore': 's.js' }), {}, {}],
    ['data in an ignored folder', importing('../dist/s.json', { 'dist/s.json': json }), {}, {}],
    ['data of the repository', importing('../../../s.json'), { 's.json': json, 'package.json': { name: 'top' } }, {}],
  ])('%s, and repeats none of it', async (_, ...files) => {
    const report = await checked(inRepository(...files));
    expect(report.rejected).toBe(true);
    expect(codesOf(report)).toContain('bundle-refused');
    expect(JSON.stringify(report)).not.toContain('hush');
  });

  test('a file of a repository that ignores the plugin', async () => {
    const source = inRepository(importing('../../../s.js'), { '.gitignore': 'plugins', 's.js': code });
    expect(codesOf(await checked(source))).toEqual(['bundle-refused']);
  });

  test('a build in place', async () => {
    const source = plugin(WITH_NPM);
    const before = pathsIn(source);
    expect(codesOf((await plugport.build({ source, inPlace: true })).plugins[0])).toEqual(['bundle-in-place']);
    expect(pathsIn(source)).toEqual(before);
  });
});

describe('what is bundled', () => {
  const packed = (source, out = join(newFolder(), 'out')) => plugport.pack({ source, out, targets: ['portable'] });

  test('is covered by the digest, by --check, by a rebuild and by the secret scan', async () => {
    const [source, out, release] = [plugin(WITH_NPM), join(newFolder(), 'out'), join(newFolder(), 'release')];
    const building = { source, out, targets: ['codex'] };
    const [{ plugins: before }] = [await packed(source, release), await plugport.build(building)];
    const holds = async () => [
      (await plugport.build({ ...building, check: true })).ok,
      (await plugport.verify({ release, source })).ok,
    ];
    expect(await holds()).toEqual([true, true]);

    appendFileSync(
      join(source, 'node_modules/inner/index.js'),
      `console.log('${'ghp_'}${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}');`,
    );
    expect(await holds()).toEqual([false, false]);
    const [after] = (await packed(source)).plugins;
    expect(after.digest).not.toBe(before[0].digest);
    expect(after.diagnostics).toMatchObject([{ code: 'secret-in-file', file: 'src/main.plugport.mjs' }]);
  });

  test('counts when a release says that it matches its commit', async () => {
    const source = inRepository(
      { 'src/main.ts': "import '../../../shared.js';" },
      { 'shared.js': 'console.log(1);', '.git/HEAD': undefined },
    );
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: join(source, '../..'),
      });
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
      ['commit', '-qm', 'first'],
    ])
      git(...args);
    expect((await packed(source)).plugins[0].diagnostics).toEqual([]);
    appendFileSync(join(source, '../../shared.js'), 'console.log(2);');
    expect((await packed(source)).plugins[0].diagnostics).toMatchObject([
      { code: 'differs-from-commit', message: expect.stringContaining('../../shared.js') },
    ]);
  });

  test('is reviewed as it ships, or as it is written where its packages are missing', async () => {
    const [whole, bare] = [plugin(WITH_NPM), plugin(MAIN)];
    const scriptOf = async (source) => (await plugport.inspect({ source })).plugins[0].plan.servers[0].args[0];
    expect(await scriptOf(whole)).toBe('${PLUGIN_ROOT}/src/main.plugport.mjs');
    expect(await scriptOf(bare)).toBe('${PLUGIN_ROOT}/src/main.ts');

    const partial = await plugport.diff({ old: bare, new: whole });
    expect([partial.changes, codesOf(partial.plugins[0])]).toEqual([[], ['bundle-not-compared']]);
    const updated = plugin({ ...WITH_NPM, 'node_modules/inner/index.js': 'module.exports = "b";' });
    expect((await plugport.diff({ old: whole, new: updated })).changes).toMatchObject([
      { name: 'src/main.plugport.mjs', widens: true },
    ]);
  });
});
