import { cpSync, existsSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { defaultCache } from '../../src/trial/clients/cache.js';
import { canRunLoopbackOnly, loopbackOnly } from '../../src/trial/sandbox/loopback-only.js';
import { linkCommands } from '../clients/commands.js';
import { missingProgram } from '../clients/harness.js';
import { programs } from '../clients/programs.js';
import { folderWith, jsonIn, newFolder, projectRoot, textIn } from '../support/folders.js';
import { playExamples } from '../support/manual.js';
import { filesBelow } from '../support/plugins.js';
import { describeUnless } from '../support/shared.js';

const { version, devDependencies } = jsonIn(projectRoot, 'package.json');

function succeed(cwd, [command, ...args], env = {}) {
  const { status, stdout, stderr, error } = spawn.sync(command, args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
  expect(status, `${command} ${args.join(' ')}\n${error ?? ''}${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** The working tree as a new repository, so that nothing built or ignored here can make up for a missing file. */
function freshRepository() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'repository-')));
  const paths = succeed(projectRoot, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']).split(
    '\0',
  );
  for (const path of paths.filter((each) => each && existsSync(join(projectRoot, each)))) {
    cpSync(join(projectRoot, path), join(folder, path));
  }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '--all'], [...identity, 'commit', '--message=Copy']])
    succeed(folder, ['git', ...args]);
  return folder;
}

/** Installs and builds a checkout as the GitHub action does. On Windows, `bash` may be another system's. */
function setUp(checkout) {
  if (process.platform === 'win32') return succeed(checkout, ['npm', 'ci']);
  const [{ run }] = parse(textIn(checkout, 'action.yml')).runs.steps;
  const temp = newFolder();
  const runner = { GITHUB_ACTION_PATH: checkout, RUNNER_TEMP: temp, GITHUB_PATH: join(temp, 'path') };
  succeed(temp, ['bash', '-eo', 'pipefail', '-c', run], runner);
  expect(succeed(temp, [join(textIn(temp, 'path').trim(), 'plugport'), '--version'])).toBe(`${version}\n`);
  return checkout;
}

function projectWith(...packages) {
  const project = folderWith({ 'package.json': { private: true, type: 'module' } });
  succeed(project, ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...packages]);
  cpSync(join(projectRoot, 'examples/notes'), join(project, 'my-plugin'), { recursive: true });
  return project;
}

const bin = (project, name) => join(project, 'node_modules', '.bin', name);

function declareCommandTests(installed) {
  const plugport = (...args) => JSON.parse(succeed(installed(), [bin(installed(), 'plugport'), ...args, '--json']));

  test('checks a plugin', () => {
    expect(plugport('check', 'my-plugin', '--strict').plugins).toMatchObject([
      { name: 'notes', servers: { length: 1 } },
    ]);
  });

  test('builds every target, launchers included', () => {
    const [{ targets }] = plugport('build', 'my-plugin', '--out', 'built').plugins;
    expect(Object.keys(targets).length).toBeGreaterThan(10);
    expect(textIn(installed(), targets['claude-code'].path, '.plugport/claude-code/launch.mjs')).toContain('spawn');
  });

  test('converts a legacy bundle', () => {
    const legacy = {
      '.claude-plugin/plugin.json': { name: 'old' },
      '.mcp.json': { mcpServers: { s: { command: 'npx' } } },
    };
    folderWith(filesBelow('old', legacy), installed());
    plugport('convert', 'old', '--out', 'converted');
    expect(plugport('check', 'converted').plugins).toMatchObject([{ name: 'old', servers: ['s'] }]);
  });

  test('packs a release, makes it again, and reads its archive', () => {
    const [{ artifacts }] = plugport('pack', 'my-plugin').plugins;
    expect(plugport('verify', 'plugport-release', '--source', 'my-plugin').reproduced).toBe(true);
    expect(plugport('check', artifacts[0].path).plugins).toMatchObject([{ name: 'notes' }]);
  });

  // Only Linux can keep the clients off the network.
  if (process.platform === 'linux') declareTutorialTest(installed);
}

function declareTutorialTest(installed) {
  const obstacle = canRunLoopbackOnly() ? missingProgram([programs['claude-code'], programs.codex]) : 'no namespaces';
  describeUnless(obstacle, 'the tutorial', () => {
    test('gives the output that it shows', async () => {
      const [cwd, HOME, PATH] = [newFolder(), newFolder(), newFolder()];
      await linkCommands(PATH, defaultCache());
      symlinkSync(bin(installed(), 'plugport'), join(PATH, 'plugport'));
      const env = { HOME, PATH, TMPDIR: tmpdir(), PLUGPORT_CACHE: defaultCache() };
      playExamples('docs/tutorial.md', { cwd, env, wrap: loopbackOnly });
    });
  });
}

let repository: string;
beforeAll(() => {
  repository = freshRepository();
});

describe('installed from the packed tarball', () => {
  let project: string;
  beforeAll(() => {
    setUp(repository);
    const folder = newFolder();
    succeed(repository, ['npm', 'pack', '--pack-destination', folder]);
    const forTypeScript = ['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
    project = projectWith(join(folder, `plugport-${version}.tgz`), ...forTypeScript);
  });

  declareCommandTests(() => project);

  test('a TypeScript program adds the adapters of docs/contributing/adding-a-client.md', () => {
    const examples = [
      ...textIn(projectRoot, 'docs/contributing/adding-a-client.md').matchAll(/^```ts\n([\s\S]*?)^```/gm),
    ];
    const [acme, zephyr] = examples.map(([, code]) => code);
    // It would compile too if the library's types had decayed to `any`.
    const wrong = "import { build } from 'plugport';\n// @ts-expect-error\nawait build({ adapters: [{ id: 'x' }] });\n";
    const compilerOptions = {
      strict: true,
      module: 'nodenext',
      target: 'es2023',
      types: ['node'],
      rootDir: '.',
      outDir: 'js',
    };
    folderWith(
      {
        'acme.ts': acme,
        'zephyr.ts': zephyr,
        'wrong.ts': wrong,
        'tsconfig.json': { compilerOptions, include: ['*.ts'] },
      },
      project,
    );
    succeed(project, [bin(project, 'tsc')]);

    expect(succeed(project, [process.execPath, 'js/acme.js'])).toMatch(/^translated server /m);
    expect(textIn(project, 'plugport-out/acme/notes/mcp.json')).toContain('${PLUGIN_ROOT}/.plugport/acme/launch.mjs');
    succeed(project, [process.execPath, 'js/zephyr.js']);
    expect(jsonIn(project, 'plugport-out/zephyr/notes/zephyr.json').servers).toMatchObject({
      notebook: { command: 'node', args: expect.arrayContaining(['${extensionDir}/.plugport/zephyr/launch.mjs']) },
    });
  });
});

describe('installed from a git URL', () => {
  let project: string;
  beforeAll(() => {
    project = projectWith(`git+${pathToFileURL(repository)}`);
  });

  declareCommandTests(() => project);
});
