import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { newFolder, projectRoot } from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';

const broken = () => pluginFolder({ servers: { s: stdio({ command: './gone' }) } });

test('a clean plugin gets one line', () => {
  const { status, stdout } = cli([
    'check',
    join(projectRoot, 'examples/notes'),
    '--strict',
    '--target',
    'claude-code,gemini-cli',
  ]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: '✓ notes: 2 skills, 1 server; no problems\n' });
});

test('a finding shows its place, line and hint', () => {
  const { status, stdout } = cli(['check'], { cwd: broken() });
  expect(status).toBe(1);
  expect(stdout).toMatch(/\[command-missing\]\n {2}mcp\.json:6:18\n {2}6 \| +"command": "\.\/gone"\n.*\^\n {2}hint: /);
});

test('SARIF and annotations give the same place', () => {
  const cwd = broken();
  expect(cli(['check', '--format', 'sarif'], { cwd }).json().runs[0].results).toMatchObject([
    {
      ruleId: 'command-missing',
      locations: [{ physicalLocation: { artifactLocation: { uri: 'mcp.json' }, region: { startLine: 6 } } }],
    },
  ]);
  expect(cli(['check', '--format', 'github'], { cwd }).stdout).toMatch(/^::error file=mcp\.json,line=6,col=18,/);
});

test.each(['text', 'github', 'json', 'sarif'])("a plugin's control characters stay text in %s", (format) => {
  const cwd = pluginFolder({ files: { 'a\u001b[2J\u009b\u202e\n::error::x': '' } });
  const { stdout } = cli(['check', '--format', format], { cwd });
  expect(stdout).toContain('u001b');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(stdout).not.toMatch(/^::error::/m);
});

test('`init` writes a plugin that passes `check --strict`, and never replaces a file', () => {
  const cwd = newFolder();
  expect(cli(['init', 'My Plugin'], { cwd }).status).toBe(0);
  expect(cli(['check', 'My Plugin', '--strict', '--target', 'all'], { cwd }).stdout).toMatch(
    /^✓ my-plugin: 1 skill, 1 server/,
  );
  expect(cli(['init', 'My Plugin'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/exists already/),
  });
});

test('`targets` gives the version that was measured, and none where no client ran', () => {
  const measured = Object.fromEntries(
    cli(['targets', '--json'])
      .json()
      .targets.map(({ id, measuredOn }) => [id, measuredOn]),
  );
  expect(Object.keys(measured)).toHaveLength(22);
  expect(measured).toMatchObject({ codex: expect.stringMatching(/^\d/), kiro: null });
});
