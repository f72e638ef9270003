import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as plugport from '../../../src/index.js';
import { Executable, folderWith, newFolder } from '../../support/folders.js';
import { built, checked } from '../../support/library.js';
import { claudeFiles, codesOf, entryOf, pluginFolder, sessionHook, stdio } from '../../support/plugins.js';

const serving = (line, files, more = {}) => {
  const [command, ...args] = line.split(' ');
  return { servers: { db: stdio({ command, args, ...more.server }) }, files, settings: more.settings };
};
const found = async (plugin, options) =>
  (await checked(plugin, options)).diagnostics.map(({ code, message }) => `${code}: ${message}`);

const IMPORTS_ZOD = "import { z } from 'zod';\nconsole.log(z);\n";
const LOCKED = { 'package.json': { dependencies: { zod: '4' } }, 'package-lock.json': {} };

describe('a Node server', () => {
  test('is followed through its own files to the line that imports a package', async () => {
    const files = {
      'src/main.mjs': "import './lib/a.cjs';",
      'src/lib/a.cjs': "// é\nconst é = require('@acme/db/x');",
    };
    const { diagnostics } = await checked(serving('node ${PLUGIN_ROOT}/src/main.mjs', files));
    expect(diagnostics).toMatchObject([
      {
        code: 'import-unresolved',
        severity: 'warning',
        message: 'Server "db" imports "@acme/db", which nothing ships or installs.',
        hint: expect.stringContaining('"bundle": ["db"]'),
        ...{ file: 'src/lib/a.cjs', line: 2, column: 19 },
      },
    ]);
  });

  test.each([
    ['a re-export', 'node a.mjs', { 'a.mjs': "export * from 'zod';" }],
    ['a top-level import()', 'node a.mjs', { 'a.mjs': "await import('zod');" }],
    ['a #! script', './a', { a: new Executable("#!/usr/bin/env node\nrequire('zod');") }],
    ['a made require', 'node a.mjs', { 'a.mjs': "const require = createRequire(import.meta.url);\nrequire('zod');" }],
    ['a preload', 'node -r zod a.js', { 'a.js': '' }],
    ['a file with a mark and CRLF', 'node a.js', { 'a.js': "\ufeff// x\r\nrequire('zod');\r\n" }],
    ['a late import of a dependency', 'node a.js', { 'a.js': "function f() {\n  require('zod');\n}", ...LOCKED }],
    ['a script under tsx', 'npx -y tsx a.ts', { 'a.ts': "import './b.js';", 'b.ts': IMPORTS_ZOD, ...LOCKED }],
  ])('lacks the package of %s', async (_, line, files) => {
    expect(await found(serving(line, files))).toEqual([expect.stringMatching(/^import-unresolved: .* imports "zod"/)]);
  });

  test.each([
    ['built-in modules', "import 'fs'; import 'node:sqlite'; import 'fs/promises'; import './b.cjs';"],
    ['a guarded require', "try { require('zod'); } catch {}"],
    ['a guarded import()', "await import('zod').catch(() => {});"],
    ['a guarded file that needs a package', "try { await import('./needy.mjs'); } catch {}"],
    ['an undeclared package in a function', "export function f() {\n  return require('zod');\n}"],
    ['text that looks like an import', "// import 'zod'\nconsole.log(`require('zod')`);"],
    ['a package that ships', "import 'here/x.js';"],
    ['an import map', "import '#internal';"],
  ])('is sound with %s', async (_, text) => {
    const others = {
      'b.cjs': "require('./c')",
      'c/index.js': '',
      'needy.mjs': IMPORTS_ZOD,
      'node_modules/here/x.js': '',
    };
    expect(await found(serving('node a.mjs', { 'a.mjs': text, ...others }))).toEqual([]);
  });

  test('names a file that is ignored, and one that an ES module names without its ending', async () => {
    const files = {
      'a.mjs': "import './dist/x.js';\nimport './b';",
      'dist/x.js': '',
      'b.js': '',
      '.gitignore': 'dist',
    };
    expect(await found(serving('node a.mjs', files))).toEqual([
      'import-unresolved: Server "db" imports "./dist/x.js", which does not ship: a .gitignore file ignores it.',
      'import-unresolved: Server "db" imports "./b", which is no file of the plugin.',
    ]);
  });

  test('in TypeScript needs a recent Node, and no package for its types', async () => {
    const files = { 'a.ts': "import type { A } from 'zod';\nexport const a: A = 1;" };
    expect(codesOf(await checked(serving('node a.ts', files)))).toEqual(['typescript-entry']);
    expect(await found(serving('node --experimental-strip-types a.ts', files))).toEqual([]);
    expect(await found(serving('node --import tsx a.ts', files))).toEqual([expect.stringContaining('imports "tsx"')]);
  });

  test('with a lock file is sound only for the client that installs from it', async () => {
    const plugin = serving('node a.mjs', { 'a.mjs': IMPORTS_ZOD, ...LOCKED });
    expect(await found(plugin)).toEqual([expect.stringContaining('"zod", which only Claude Code installs.')]);
    expect(await found(plugin, { targets: ['claude-code'] })).toEqual([]);
    expect(await found({ ...plugin, settings: { targets: ['claude-code'] } })).toEqual([]);
    const unlocked = serving('node a.mjs', { 'a.mjs': IMPORTS_ZOD, ...LOCKED, 'package-lock.json': undefined });
    expect(await found(unlocked, { targets: ['claude-code'] })).toHaveLength(1);
  });

  test('may install its own packages, but not just tell the user to', async () => {
    const after = (line) => serving('node a.mjs', { 'a.mjs': `${line}\nawait import('zod');` });
    expect(await found(after("execSync('npm ci');"))).toEqual([]);
    expect(await found(after("console.error('Run npm ci first');"))).toHaveLength(1);
  });

  test('is not passed in silence by pack or verify', async () => {
    const [source, out] = [pluginFolder(serving('node a.mjs', { 'a.mjs': IMPORTS_ZOD })), join(newFolder(), 'out')];
    expect((await plugport.pack({ source, out, targets: ['portable'], strict: true })).written).toBe(false);
    expect(codesOf((await plugport.pack({ source, out, targets: ['portable'] })).plugins[0])).toEqual([
      'import-unresolved',
    ]);
    expect((await plugport.verify({ release: out })).diagnostics).toMatchObject([
      { code: 'release-cannot-start', message: expect.stringContaining('"zod"') },
    ]);
  });
});

test("a hook's script is read too, and is named where its author has it", async () => {
  const files = {
    'hooks/hooks.json': sessionHook('A=1 node "$CLAUDE_PLUGIN_ROOT/hooks/a.mjs" && python3 ${CLAUDE_PLUGIN_ROOT}/b.py'),
    'hooks/a.mjs': IMPORTS_ZOD,
    'b.py': 'import yaml\n',
  };
  const { diagnostics } = await built('codex', folderWith(claudeFiles({ files })));
  expect(diagnostics.filter(({ code }) => code === 'import-unresolved').map(({ file }) => file)).toEqual([
    'b.py',
    'hooks/a.mjs',
  ]);
});

describe('a Python server', () => {
  const HEADER = '# /// script\n# dependencies = ["mcp[cli] >= 1.2", "PyYAML==6.0.2"]\n# ///\n';
  const PROJECT = {
    'pyproject.toml': '[project]\nname = "db"\ndependencies = ["Http_X>=0.2"]\n',
    'uv.lock': '[[package]]\nname = "http-x"\nversion = "0.28.1"\nsource = { registry = "https://pypi.org/simple" }\n',
    'a.py': 'import httpx\n',
  };

  test('is followed through its own modules', async () => {
    const files = {
      'app/__main__.py': 'import os, json as j\nfrom . import tools\n',
      'app/tools.py': 'from app.db import (\n  a,  # x\n  b as c,\n)\n',
      'app/db/__init__.py': '"""import no"""\nimport sys, yaml.parser as p\nfrom mcp.server import Server\n',
      'app/unused.py': 'import numpy\n',
    };
    expect((await checked(serving('python3 -u -m app', files))).diagnostics).toMatchObject([
      {
        message: 'Server "db" imports "yaml" and "mcp", which Python does not come with and nothing installs.',
        hint: expect.stringContaining('uv add --script app/__main__.py'),
        ...{ file: 'app/db/__init__.py', line: 2 },
      },
    ]);
  });

  test.each([
    ['guards', 'python3 a.py', { 'a.py': 'try:\n  import a1\nexcept ImportError:\n  pass\nif T:\n  import a2\n' }, []],
    ['a module on its own path', 'python a.py', { 'a.py': 'import util\n', 'lib/util.py': '' }, []],
    ['a script for uv', 'uv run --script a.py', { 'a.py': `${HEADER}import mcp\n` }, []],
    ['the same with CRLF', 'uv run a.py', { 'a.py': `${HEADER}import mcp\n`.replaceAll('\n', '\r\n') }, []],
    ['--with', 'uv run --with mcp a.py', { 'a.py': 'import mcp\n' }, []],
    ['a locked project', 'uv --directory ${PLUGIN_ROOT} run a.py', PROJECT, []],
    ['no lock', 'uv run a.py', { ...PROJECT, 'uv.lock': undefined }, ['python-lock-missing']],
    ['a list that Python does not read', 'python3 a.py', { 'a.py': `${HEADER}import mcp\n` }, ['import-unresolved']],
    ['a list that uv does not read', 'uv run python a.py', { 'a.py': `${HEADER}import mcp\n` }, ['import-unresolved']],
    ['no list', 'uv run a.py', { 'a.py': 'import mcp\n' }, ['import-unresolved']],
  ])('with %s', async (_, line, files, codes) => {
    expect(codesOf(await checked(serving(line, files)))).toEqual(codes);
  });

  test('has its dependencies listed by inspect', async () => {
    const packagesOf = async (files) =>
      (await plugport.inspect({ source: pluginFolder(serving('uv run a.py', files)) })).plugins[0].plan.servers[0]
        .packages;
    expect(await packagesOf({ 'a.py': HEADER })).toEqual([
      { registry: 'pypi', spec: 'mcp[cli]>=1.2', pinned: false },
      { registry: 'pypi', spec: 'PyYAML==6.0.2', pinned: true },
    ]);
    expect(await packagesOf(PROJECT)).toEqual([{ registry: 'pypi', spec: 'Http_X==0.28.1', pinned: true }]);
  });

  test('gets an environment in the data folder, unless its author chose one', async () => {
    const serverIn = async (target, ...plugin) =>
      (await built(target, serving(...plugin))).json('mcp.json').mcpServers.db;
    expect(await serverIn('codex', 'uv run a.py', PROJECT)).toMatchObject({
      args: ['run', '--frozen', 'a.py'],
      env: { UV_PROJECT_ENVIRONMENT: '${PLUGIN_DATA}/venvs/pyproject-toml' },
    });
    expect(await serverIn('codex', 'uv -q run a.py', { 'a.py': HEADER })).toMatchObject({
      args: ['-q', 'run', '--active', 'a.py'],
      env: { VIRTUAL_ENV: '${PLUGIN_DATA}/venvs/a-py' },
    });
    const chosen = serving('uv run a.py', PROJECT, { server: { env: { UV_PROJECT_ENVIRONMENT: '${PLUGIN_DATA}/e' } } });
    expect(entryOf(await built('codex', chosen), 'server', 'db').outcome).toBe('kept');
  });
});
