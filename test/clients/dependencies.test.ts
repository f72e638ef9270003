import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { announcement } from '../../src/adapter/probing.js';
import { playScript } from '../../src/trial/turn/play.js';
import { contentsOf, folderWith, jsonIn, newFolder, projectRoot, textIn } from '../support/folders.js';
import { copyPackages } from '../support/packages.js';
import { pluginFolder } from '../support/plugins.js';
import { affordable, buildFor, describeClient, inSandbox, plugport, probeOf } from './harness.js';

const GREET = {
  files: {},
  user: { kind: 'text', text: 'Hello.' },
  steps: [{ kind: 'call', server: 'greeter', tool: 'greet', input: { name: 'Ada' } }],
  inspect: [],
};
const GREETED = [{ outcome: 'worked', text: expect.stringContaining('Hello, Ada!') }];

/** A template with its packages as plugport has them, since there is no network here. */
async function started(template, folder = join(newFolder(), 'weather')) {
  await plugport('init', folder, '--template', template);
  copyPackages(folder);
  return folder;
}

describe('a TypeScript server on the official SDK', () => {
  const made = {};
  const packed = async (source) => {
    const out = join(newFolder(), 'release');
    expect((await plugport('pack', source, '--out', out)).ok).toBe(true);
    return out;
  };

  describeClient('claude-code', () => {
    beforeAll(async () => {
      const [source, other] = [
        await started('typescript'),
        await started('typescript', join(newFolder(), 'a', 'weather')),
      ];
      folderWith({ 'dist/index.js': 'stale' }, other);
      Object.assign(made, { source, release: await packed(source), again: await packed(other) });
      rmSync(other, { recursive: true });
    });

    test('gives the same release from two checkouts', () =>
      expect(contentsOf(made.again)).toEqual(contentsOf(made.release)));

    test('passes its scenario from the release, with no node_modules and no dist', async () => {
      const archive = readdirSync(made.again).find((name) => name.endsWith('-portable.zip'));
      const source = newFolder();
      expect(spawnSync('unzip', ['-q', join(made.again, archive), '-d', source]).status).toBe(0);
      const root = existsSync(join(source, 'plugin.json')) ? source : join(source, 'weather');
      expect(Object.keys(contentsOf(root)).filter((path) => /node_modules|dist\//.test(path))).toEqual([]);
      cpSync(join(made.source, 'dev.plugport'), join(root, 'dev.plugport'), { recursive: true });

      const others = affordable(['vscode', 'openclaw', 'opencode', 'qwen-code', 'gemini-cli']);
      const targets = ['claude-code', 'codex', 'copilot-cli', ...others].join();
      const { ok, matrix } = await plugport('test', root, '--target', targets, '--route', 'plugport');
      const results = matrix.plugins[0].clients.map(({ routes }) => routes.plugport.results.at(-1));
      expect(results).toMatchObject(targets.split(',').map(() => ({ name: 'greets by name', result: 'ran' })));
      expect(ok).toBe(true);
    });

    test('draws a warning that names its import without "bundle"', async () => {
      const { extensions, ...manifest } = jsonIn(made.source, 'plugin.json');
      const files = {
        'plugin.json': manifest,
        'mcp.json': textIn(made.source, 'mcp.json'),
        'src/index.ts': textIn(made.source, 'src/index.ts'),
      };
      const { diagnostics } = (await plugport('check', folderWith(files))).plugins[0];
      expect(diagnostics).toContainEqual(
        expect.objectContaining({ severity: 'warning', message: expect.stringContaining('@modelcontextprotocol/sdk') }),
      );
    });

    test('is an MCP bundle that the official tool validates, and Claude Code starts', async () => {
      const [{ folder }] = await buildFor('claude-desktop', made.source);
      const bundle = join(folder, 'weather-greeter.mcpb');
      const wrapper = folderWith({ '.claude-plugin/plugin.json': { name: 'wrap', mcpServers: './server.mcpb' } });
      cpSync(bundle, join(wrapper, 'server.mcpb'));
      await inSandbox(async (sandbox) => {
        const mcpb = (...args) => sandbox.run(['node', join(projectRoot, 'node_modules/.bin/mcpb'), ...args]);
        await mcpb('unpack', bundle, 'unpacked');
        expect((await mcpb('validate', 'unpacked/manifest.json')).stdout).toContain('validation passes');
        folderWith(
          { 'manifest.json': { ...jsonIn(sandbox.project, 'unpacked/manifest.json'), more: 1 } },
          sandbox.project,
        );
        await expect(mcpb('validate', 'manifest.json')).rejects.toThrow();
        const [probe, plugin] = [await probeOf('claude-code'), { name: 'wrap', folder: wrapper, servers: [] }];
        await probe.add(sandbox, [plugin]);
        const steps = [{ ...GREET.steps[0], server: 'weather-greeter' }];
        expect((await playScript(probe.turn, sandbox, plugin, { ...GREET, steps })).steps).toEqual(GREETED);
      });
    });
  });
});

describeClient('codex', () => {
  test('the remote template passes its scenario against its own server', async () => {
    const source = await started('remote');
    await inSandbox(async (sandbox) => {
      await announcement(sandbox.start(['node', join(source, 'src/index.ts')]), /Listening on (\S+)/);
      const { ok, plugins } = await plugport('test', source, '--target', 'codex', '--route', 'plugport', '--network');
      expect([ok, plugins[0].targets.codex.routes.plugport.results.at(-1).result]).toEqual([true, 'ran']);
    });
  });
});

describeClient('codex', () => {
  test('a scenario waits for a server that takes seconds to start', async () => {
    const source = join(newFolder(), 'slow');
    await plugport('init', source);
    const slow = textIn(source, 'server/index.mjs').replace(
      'for await',
      'await new Promise((go) => setTimeout(go, 2500));\n$&',
    );
    folderWith({ 'server/index.mjs': slow }, source);
    const { plugins } = await plugport('test', source, '--target', 'codex', '--route', 'plugport');
    expect(plugins[0].targets.codex.routes.plugport.results).toContainEqual(
      expect.objectContaining({ kind: 'scenario', result: 'ran' }),
    );
  });
});

describe('a Python server with a dependency', () => {
  const SERVER = `
import json, sys
from greetings import greeting

answers = {
    "initialize": lambda params: {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": {"name": "greeter", "version": "1"}},
    "tools/list": lambda params: {"tools": [{"name": "greet", "inputSchema": {"type": "object"}}]},
    "tools/call": lambda params: {"content": [{"type": "text", "text": greeting(params["arguments"]["name"]) + " " + sys.prefix}]},
}
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        answer = answers.get(message["method"])
        reply = {"result": answer(message.get("params"))} if answer else {"error": {"code": -32601, "message": "No such method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
`;
  const WHEEL = {
    'greetings.py': 'def greeting(name):\n    return f"Hello, {name}!"\n',
    'greetings-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: greetings\nVersion: 1.0\n',
    'greetings-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'greetings-1.0.dist-info/RECORD': '',
  };

  async function source(kind) {
    const wheels = newFolder();
    const zip = [
      '-m',
      'zipfile',
      '-c',
      join(wheels, 'greetings-1.0-py3-none-any.whl'),
      'greetings.py',
      'greetings-1.0.dist-info',
    ];
    expect(spawnSync('python3', zip, { cwd: folderWith(WHEEL) }).status).toBe(0);
    const needs = [
      'requires-python = ">=3.9"',
      'dependencies = ["greetings"]',
      '[tool.uv]',
      'no-index = true',
      `find-links = [${JSON.stringify(wheels)}]`,
    ];
    const [args, files] = {
      script: [
        ['--script', '${PLUGIN_ROOT}/server.py'],
        { 'server.py': `${['/// script', ...needs, '///'].map((line) => `# ${line}\n`).join('')}${SERVER}` },
      ],
      project: [
        ['--project', '${PLUGIN_ROOT}', '${PLUGIN_ROOT}/server.py'],
        { 'server.py': SERVER, 'pyproject.toml': ['[project]', 'name = "demo"', 'version = "1"', ...needs].join('\n') },
      ],
    }[kind];
    const folder = pluginFolder({
      servers: { greeter: { type: 'stdio', command: 'uv', args: ['run', ...args] } },
      files,
    });
    if (kind === 'project') await inSandbox((sandbox) => sandbox.run(['uv', 'lock'], { cwd: folder }));
    return folder;
  }

  for (const id of ['claude-code', 'codex', 'copilot-cli']) {
    describeClient(id, () => {
      test.each(['script', 'project'])('passes its scenario as a %s, from a root that is read-only', async (kind) => {
        const [[bundle], probe] = [await buildFor(id, await source(kind)), await probeOf(id)];
        await inSandbox(async (sandbox) => {
          await probe.add(sandbox, [bundle]);
          // A mount, since modes do not hold for root.
          const copies = spawnSync('find', [sandbox.home, bundle.folder, '-name', 'server.py', '-printf', '%h\\0'], {
            encoding: 'utf8',
          });
          const roots = copies.stdout.split('\0').filter(Boolean);
          const readOnly = ['bwrap', '--dev-bind', '/', '/', ...roots.flatMap((root) => ['--ro-bind', root, root])];
          await expect(sandbox.run([...readOnly, 'touch', join(roots[0], 'x')])).rejects.toThrow(/Read-only/);
          const confined = { ...sandbox, start: (words, options) => sandbox.start([...readOnly, ...words], options) };
          const { steps } = await playScript(probe.turn, confined, bundle, GREET);
          expect(steps).toEqual(GREETED);
          expect(steps[0].text).toContain('/venvs/');
        });
      });
    });
  }
});
