import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, delimiter, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ADAPTERS } from '../../adapters/index.js';
import { mapValues } from '../../src/base/text/json.js';
import { shellWord } from '../../src/base/text/words.js';
import { verify } from '../../src/commands/verify.js';
import { build, init } from '../../src/index.js';
import { unpacked } from '../pack/releases.js';
import { commit, git } from '../source/repositories.js';
import { BIN } from '../support/cli.js';
import {
  contentsOf,
  Executable,
  folderWith,
  jsonIn,
  newFolder,
  pathsIn,
  projectRoot,
  textIn,
} from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';
import { describeUnless } from '../support/shared.js';
import { describeClient } from './harness.js';
import { missingCommand, Runner, tool } from './runner.js';

const action = parse(textIn(projectRoot, 'action.yml'));
const WORKFLOW = '.github/workflows/plugport.yml';
// It needs root, the network and a machine that is thrown away.
const isRunnerSetUp = ({ name }) => name === 'Set up the sandbox';

function newKey() {
  const file = join(newFolder(), 'key');
  tool(projectRoot, 'ssh-keygen', '-t', 'ed25519', '-N', '', '-f', file);
  return { secret: textIn(file).trim(), signers: `${file}.pub` };
}

describeUnless(missingCommand('actionlint', 'shellcheck'), 'actionlint, with shellcheck', () => {
  const lint = (folder) => {
    git(folder, 'init');
    expect(spawnSync('actionlint', { cwd: folder, encoding: 'utf8' })).toMatchObject({
      stdout: '',
      stderr: '',
      status: 0,
    });
  };

  test('passes the generated workflow', async () => {
    const folder = newFolder();
    await init({ folder, ci: true });
    lint(folder);
  });

  test('passes plugport’s own workflow', () => {
    lint(folderWith({ [WORKFLOW]: textIn(projectRoot, '.github/workflows/ci.yml') }));
  });

  // It reads only an action's metadata, so the steps are also linted as those of a reusable workflow.
  test('passes the action’s metadata and steps', () => {
    const job = (steps) => ({ 'runs-on': 'ubuntu-latest', steps });
    const names = Object.keys(action.inputs);
    const on = { workflow_call: { inputs: Object.fromEntries(names.map((name) => [name, { type: 'string' }])) } };
    const use = { uses: './', with: Object.fromEntries(names.map((name) => [name, 'x'])) };
    const jobs = { uses: job([use]), inline: job(action.runs.steps) };
    lint(folderWith({ 'action.yml': textIn(projectRoot, 'action.yml'), [WORKFLOW]: stringify({ on, jobs }) }));
  });
});

describeClient('codex', () => {
  describe('the action', () => {
    function runAction(workspace, inputs) {
      const defaults = { ...mapValues(action.inputs, (input) => input.default), tag: '' };
      const context = Object.fromEntries(
        Object.entries({ ...defaults, ...inputs }).map(([name, value]) => [`inputs.${name}`, value]),
      );
      const runner = new Runner(workspace, { GITHUB_ACTION_PATH: projectRoot }, context);
      const steps = action.runs.steps.filter((step) => !isRunnerSetUp(step) && !(step.if && inputs.clients === 'none'));
      const failed = steps.find((step) => runner.run(step) !== 0)?.name;
      return { failed, runner, outputs: mapValues(action.outputs, ({ value }) => runner.expand(value)) };
    }

    test('checks, tests in a real client, and packs a signed release, whatever its inputs hold', async () => {
      const [source, out] = [`-it's $(touch ran) *`, '-out "`touch ran`" *'];
      const [workspace, key] = [newFolder(), newKey()];
      await init({ folder: join(workspace, source), name: 'demo' });
      await build({ source: join(workspace, source), out: join(workspace, 'plugport-out') });
      const inputs = { source, out, clients: 'codex', strict: 'true', tag: 'v0.1.0', 'signing-key': key.secret };
      const { failed, runner, outputs } = runAction(workspace, inputs);
      expect(failed, runner.log).toBeUndefined();
      expect(runner.log).toContain('plugport-out is up to date');
      expect(runner.summary).toMatch(/\| Codex \|.*ran.*\n[\s\S]*demo-0\.1\.0-portable\.zip/);
      const release = join(workspace, outputs.release);
      expect(await verify(ADAPTERS, { release, signers: key.signers, source: join(workspace, source) })).toMatchObject({
        ok: true,
      });
      expect(outputs.artifacts.split('\n').sort()).toEqual(
        pathsIn(release)
          .slice(1)
          .map((name) => `${out}/${name}`),
      );
      expect(jsonIn(release, 'matrix.json')).toEqual(jsonIn(outputs.matrix, 'matrix.json'));
      expect(existsSync(join(workspace, 'ran'))).toBe(false);
      expect(pathsIn(runner.temp).filter((path) => path.startsWith('key'))).toEqual([]);
    });

    test.each([
      ['Check', { servers: { s: stdio({ command: './gone' }) } }, {}, '::error file=mcp.json,line=6'],
      ['Check the committed bundles', {}, { built: 'absent' }, 'is stale'],
      ['Pack', {}, { tag: 'v9; touch ran' }, 'title=tag-mismatch::The tag is "v9; touch ran"'],
      ['Pack', {}, { out: 'a\nrelease=b' }, 'has a line break'],
    ])('stops at %s, and says why', (step, plugin, inputs, text) => {
      const { failed, runner, outputs } = runAction(pluginFolder(plugin), { clients: 'none', ...inputs });
      expect([failed, runner.log, outputs.release]).toEqual([step, expect.stringContaining(text), '']);
    });

    test('shows the matrix of a test that fails', () => {
      const broken = pluginFolder({ servers: { s: stdio({ args: ['-e', 'process.exit(3)'] }) } });
      const { failed, runner } = runAction(broken, { clients: 'portable' });
      expect([failed, runner.summary]).toEqual(['Test', expect.stringContaining('failed')]);
    });
  });

  test('the generated workflow builds, tests in shards, releases and publishes, twice', async () => {
    const [repository, server, uploaded, key] = [newFolder(), newFolder(), newFolder(), newKey()];
    await init({ folder: repository, name: 'demo', ci: true });
    // The server exists only once the plugin's own build step has run, in a folder that git ignores.
    const manifest = {
      ...jsonIn(repository, 'plugin.json'),
      extensions: { 'dev.plugport': { files: ['server', '.gitignore'] } },
    };
    renameSync(join(repository, 'server'), join(repository, 'src'));
    folderWith({ '.gitignore': 'server/\n', 'package.json': {} }, repository);
    git(server, 'init', '--bare', 'acme/demo');
    const commands = folderWith({
      plugport: new Executable(`#!/bin/sh\nexec node ${shellWord(BIN)} "$@"\n`),
      npm: new Executable('#!/bin/sh\nif [ "$*" = "run build --if-present" ]; then cp -r src server; fi\n'),
      gh: new Executable(`#!/bin/sh\ncase "$2" in view) exit 1 ;; create) cp ./* ${shellWord(uploaded)} ;; esac\n`),
    });
    const { env, jobs } = parse(textIn(repository, WORKFLOW));

    for (const version of ['0.1.0', '0.2.0']) {
      const revision = commit(repository, { 'plugin.json': { ...manifest, version } });
      for (const name of pathsIn(uploaded)) rmSync(join(uploaded, name));
      const artifacts = newFolder();
      const standIns = {
        checkout: ({ workspace }, { path = '.' }) => git(workspace, 'clone', repository, path),
        'upload-artifact': (_, { name, path }) =>
          cpSync(path, join(artifacts, name, statSync(path).isFile() ? basename(path) : ''), { recursive: true }),
        'download-artifact': (_, { name = '', pattern, path }) => {
          const filter = (from) =>
            !pattern || from === artifacts || relative(artifacts, from).startsWith(pattern.slice(0, -1));
          cpSync(join(artifacts, name), path, { recursive: true, filter });
        },
        'attest-build-provenance': (_, inputs) => expect(textIn(inputs['subject-checksums'])).toContain('matrix.json'),
        'setup-node': () => {},
      };
      const runJob = (job, more = {}) => {
        const github = { GITHUB_SERVER_URL: pathToFileURL(server).href, GITHUB_REPOSITORY: 'acme/demo' };
        const context = {
          'github.ref_name': `v${version}`,
          'github.token': 'dummy',
          'secrets.PLUGPORT_SIGNING_KEY': key.secret,
          ...more,
        };
        const runner = new Runner(
          newFolder(),
          { ...env, ...job.env, ...github, PATH: commands + delimiter + process.env.PATH },
          context,
        );
        for (const step of job.steps.filter((each) => !isRunnerSetUp(each))) {
          if (step.run) expect(runner.run(step), runner.log).toBe(0);
          else
            standIns[step.uses.split(/[/@]/)[1]](
              runner,
              mapValues(step.with, (value) => runner.expand(value)),
            );
        }
        return runner;
      };

      const { workspace } = runJob(jobs.build);
      for (const [index, target] of ['codex', 'portable'].entries())
        runJob(jobs.test, { 'matrix.target': target, 'strategy.job-index': index });
      expect(runJob(jobs.merge).summary).toMatch(/\| Codex \|.*ran/);
      runJob(jobs.release);

      const verified = await verify(ADAPTERS, { release: uploaded, signers: key.signers, source: workspace });
      expect(verified).toMatchObject({ ok: true, source: { commit: revision }, plugins: [{ version }] });
      const branch = newFolder();
      git(branch, 'clone', '--branch', 'marketplace', join(server, 'acme/demo'), '.');
      expect(git(branch, 'log', '--format=%s')).toBe(
        version === '0.1.0' ? 'Release v0.1.0' : 'Release v0.2.0\nRelease v0.1.0',
      );
      rmSync(join(branch, '.git'), { recursive: true });
      // Only the marker of a folder that `build` wrote lists its files.
      const published = (folder) => ({ ...contentsOf(folder), '.plugport-output.json': undefined });
      expect(published(branch)).toEqual(
        published(await unpacked(join(uploaded, `demo-${version}-marketplace.tar.gz`))),
      );
    }
  });
});
