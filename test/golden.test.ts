import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as plugport from '../src/index.js';
import { contentsOf, newFolder, pathsIn, projectRoot, textIn } from './support/folders.js';
import { built, converted } from './support/library.js';

// `npm run refresh` rewrites golden/*/expected.
const golden = join(projectRoot, 'golden');

/** Files that plugport copies into bundles from its own source, which other tests run. `protocols.mjs` is generated. */
const RUNTIME = /^\.plugport\/.*(?<!\/protocols)\.mjs$/;

/** The ledger, then each file: its text if it is new, else where it comes from. */
function describeBundle({ mode, layout, ledger }, folder, source) {
  const [contents, original] = [contentsOf(folder), contentsOf(source)];
  const entries = ledger.map(
    ({ outcome, kind, name, reason }) => `${outcome} ${kind} ${name}${reason ? `: ${reason}` : ''}\n`,
  );
  const files = Object.keys(contents).map((path) => {
    const origin = [path, ...Object.keys(original)].find((candidate) => original[candidate] === contents[path]);
    const heading = `\n--- ${path}${contents[path].startsWith('x ') ? ' (executable)' : ''}`;
    if (origin) return `${heading}: ${origin === path ? 'unchanged' : `from ${origin}`}\n`;
    return RUNTIME.test(path) ? `${heading}: runtime\n` : `${heading}\n${textIn(folder, path)}`;
  });
  return `${mode}, ${layout} layout\n\n${entries.join('')}${files.join('')}`;
}

const casesWith = (input) => readdirSync(golden).filter((name) => existsSync(join(golden, name, input)));

describe.each(casesWith('legacy'))('golden/%s', (name) => {
  const source = join(golden, name, 'legacy');
  const expected = (file) => join(golden, name, 'expected', `${file}.txt`);

  test("the package, and its own client's bundle, are as pinned", async () => {
    const plugin = await converted(source);
    await expect.soft(describeBundle(plugin, plugin.folder, source)).toMatchFileSnapshot(expected('converted'));
    for (const id of plugin.from) {
      const bundle = await built(id, plugin.folder);
      await expect.soft(describeBundle(bundle, bundle.folder, source)).toMatchFileSnapshot(expected(id));
    }
  });
});

describe.each(casesWith('source'))('golden/%s', (name) => {
  const source = join(golden, name, 'source');

  test('the package is as pinned, and passes a strict check', async () => {
    const plugin = await converted(source, { from: name === 'import-project' ? 'project' : undefined });
    const expected = join(golden, name, 'expected', 'converted.txt');
    await expect(describeBundle(plugin, plugin.folder, source)).toMatchFileSnapshot(expected);
    const checked = await plugport.check({ source: plugin.folder, strict: true });
    expect([checked.ok, checked.plugins[0].diagnostics]).toEqual([true, []]);
  });
});

describe.each(casesWith('plugin'))('golden/%s', (name) => {
  const source = join(golden, name, 'plugin');
  const expected = (file) => join(golden, name, 'expected', `${file}.txt`);

  test('every bundle is as pinned', async () => {
    const out = newFolder();
    const { plugins } = await plugport.build({ source, out, targets: ['all', 'kimi-code', 'kilo', 'droid'] });
    for (const [id, target] of Object.entries(plugins[0].targets)) {
      await expect.soft(describeBundle(target, resolve(target.path), source)).toMatchFileSnapshot(expected(id));
    }
    const catalogs = pathsIn(out).filter((path) => path.endsWith('marketplace.json'));
    await expect(catalogs.map((path) => `--- ${path}\n${textIn(out, path)}`).join('\n')).toMatchFileSnapshot(
      expected('catalogs'),
    );
  });
});
