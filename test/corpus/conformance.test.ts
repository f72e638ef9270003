import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mapValues } from '../../src/base/text/json.js';
import { folderWith, Link, newFolder } from '../support/folders.js';
import { checked } from '../support/library.js';
import { codesOf } from '../support/plugins.js';
import { describeShared, shared } from '../support/shared.js';

const suite = (suffix) => join(shared, 'spec/conformance', `agent-plugins-conformance${suffix}`);
const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 'error');

describeShared('the official conformance plugins', () => {
  test('the runner has one skill', async () => {
    expect(await checked(suite(''))).toMatchObject({ skills: ['run-conformance'], servers: [], diagnostics: [] });
  });

  test('-core has two skills and all twelve servers', async () => {
    const plugin = await checked(suite('-core'));
    expect(plugin.skills).toEqual([expect.stringContaining('alpha'), expect.stringContaining('beta')]);
    expect(plugin.servers).toHaveLength(12);
    expect(errorsOf(plugin)).toEqual([]);
  });

  test('-recovery keeps one skill of two and one server of 27', async () => {
    const copy = newFolder();
    cpSync(suite('-recovery'), copy, { recursive: true });
    const links = {
      'escape-link': '..',
      'escape-command-posix': 'escape-command-intermediate-posix',
      'escape-command-intermediate-posix': '/usr/bin/env',
      'escape-command-windows.exe': 'escape-command-intermediate-windows.exe',
      'escape-command-intermediate-windows.exe': '/Windows/System32/cmd.exe',
    };
    const plugin = await checked(
      folderWith(
        mapValues(links, (target) => new Link(target)),
        copy,
      ),
    );
    expect([plugin.skills.length, plugin.servers.length]).toEqual([1, 1]);
    expect(codesOf(plugin)).toEqual(
      expect.arrayContaining(['manifest-unknown-field', 'extensions-not-object', 'skill-frontmatter']),
    );
    const skipped = plugin.diagnostics.flatMap(({ message }) => /^Server "(.*)" is skipped/.exec(message)?.[1] ?? []);
    expect(new Set(skipped).size).toBe(26);
  });

  test('-invalid-mcp keeps its skill', async () => {
    const plugin = await checked(suite('-invalid-mcp'));
    expect(plugin).toMatchObject({ servers: [], diagnostics: [{ code: 'json-syntax', file: 'mcp.json' }] });
    expect(plugin.skills).toHaveLength(1);
  });
});
