import { describe, expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { pluginFolder, remote, stdio } from '../support/plugins.js';
import { changed, hookFile, OVERLAY, policyFile } from './plugins.js';

const widen = (plugin) => Object.assign(plugin.servers, { more: remote({ url: 'https://evil.test' }) });

test('`inspect` prints the plan', () => {
  const { status, stdout } = cli(['inspect'], { cwd: changed() });
  expect(status).toBe(0);
  for (const line of [
    /^ {2}digest +v1-[\da-f]{64}$/m,
    /fetches +npm @acme\/search@1\.2\.3 {2}pinned/,
    /sent as +header Authorization of api, at example\.com/,
    /PreToolUse\(Bash\) {2}can block/,
    /scripts +scripts\/chart\.py/,
    /✓ demo: no findings\n$/,
  ]) {
    expect(stdout).toMatch(line);
  }
});

test('an emitted policy passes, and by flag or variable it fails a wider version and names the rule', () => {
  const [old, next] = [changed(), changed(widen)];
  const policy = policyFile(cli(['inspect', old, '--emit-policy']).stdout);
  expect(cli(['inspect', old, '--policy', policy])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/; passes /),
  });
  for (const result of [
    cli(['inspect', next, '--policy', policy]),
    cli(['inspect', next], { env: { PLUGPORT_POLICY: policy } }),
  ]) {
    expect(result.status).toBe(1);
    expect(result.stdout).toMatch(/"evil\.test", which is not granted \(rule allow\.hosts, .*policy\.yaml:13\)/);
  }
  expect(cli(['inspect', old], { env: { PLUGPORT_POLICY: `${policy}.gone` } })).toMatchObject({
    status: 2,
    stdout: '',
  });
});

test('`diff` exits 1 on a widening only when asked to, and its JSON has the changes', () => {
  const [old, next] = [changed(), changed(widen)];
  expect(cli(['diff', old, next])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/\+ host evil\.test {2}widens/),
  });
  const gated = cli(['diff', old, next, '--fail-on', 'widening', '--format', 'json']);
  expect(gated.status).toBe(1);
  expect(gated.json().changes).toContainEqual(
    expect.objectContaining({ kind: 'server', name: 'more', change: 'added', widens: true }),
  );
  expect(cli(['diff', next, old, '--fail-on', 'widening']).status).toBe(0);
  expect(cli(['diff', old, next, '--fail-on', 'wideing']).status).toBe(2);
});

describe("a plugin's text stays text", () => {
  const HOSTILE = '\u001b[2J\u009b\u202e\r<img src=x>|@all ``` [a](b)';
  const hostile = () =>
    pluginFolder({
      manifest: { license: HOSTILE, version: HOSTILE },
      settings: { inputs: { A: { default: HOSTILE } }, overrides: { kiro: { fields: { [HOSTILE]: HOSTILE } } } },
      servers: { [HOSTILE]: stdio({ args: [HOSTILE, `${HOSTILE}\n::error::x`], env: { [HOSTILE]: HOSTILE } }) },
      files: {
        [`${HOSTILE}.sh`]: `${HOSTILE}\n\`\`\`\n</details>\n`,
        [`${OVERLAY}/hooks/hooks.json`]: hookFile({ [HOSTILE]: [{ matcher: HOSTILE, command: HOSTILE }] }),
      },
    });

  test.each([
    ['inspect', () => ['inspect', hostile(), '--policy', policyFile({})]],
    ['inspect --json', () => ['inspect', hostile(), '--json']],
    ['inspect --emit-policy', () => ['inspect', hostile(), '--emit-policy']],
    ['diff', () => ['diff', pluginFolder(), hostile()]],
    ['diff --format markdown', () => ['diff', pluginFolder(), hostile(), '--format', 'markdown']],
  ])('in %s', (_title, args) => {
    const { stdout, stderr } = cli(args());
    expect(stdout).toContain('u001b');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(stdout).not.toMatch(/^\s*::error::/m);
  });

  test('in Markdown, where it makes no tag, link, mention or column', () => {
    const { stdout } = cli(['diff', pluginFolder(), hostile(), '--format', 'markdown']);
    const outsideFences = stdout.replace(/^(`{3,})diff\n[\s\S]*?\n\1$/gm, '');
    expect(stdout).toContain('````diff');
    expect(outsideFences).not.toMatch(/<img|@all|\[a\]|`/);
    const rows = outsideFences.split('\n').filter((line) => line.startsWith('|'));
    expect(new Set(rows.map((row) => row.split('|').length))).toEqual(new Set([6]));
  });
});
