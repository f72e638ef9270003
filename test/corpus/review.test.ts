import { lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import * as plugport from '../../src/index.js';
import { broken, compared, inspected } from '../review/plugins.js';
import { copyCorpus } from '../support/corpus.js';
import { newFolder, pathsIn, projectRoot, textIn } from '../support/folders.js';
import { describeShared } from '../support/shared.js';

const MANIFEST = /(?:^|\/)(?:plugin|gemini-extension|marketplace)\.json$/;

/** Rewords every description in the plugin's manifests and skills, and raises every version. */
function reword(folder) {
  for (const path of pathsIn(folder).filter((each) => lstatSync(join(folder, each)).isFile())) {
    const isSkill = /(?:^|\/)(?:SKILL|POWER)\.md$/.test(path);
    if (!isSkill && !MANIFEST.test(path)) continue;
    const text = textIn(folder, path);
    const reworded = isSkill
      ? text.replace(/^(description: *["']?)\w/m, '$1Z')
      : text.replace(/("description": *")/g, '$1New. ').replace(/("version": *")/g, '$19');
    writeFileSync(join(folder, path), reworded);
  }
}

describeShared('reviewing the corpus', () => {
  let plugins = [];
  beforeAll(async () => {
    plugins = copyCorpus();
    for (const plugin of plugins) {
      const report = await inspected(plugin.folder, { emitPolicy: true });
      Object.assign(plugin, { plan: report.plugins[0].plan, policy: report.emittedPolicy });
    }
  });

  test('every plugin passes the policy emitted for it', async () => {
    expect(plugins).toHaveLength(211);
    for (const { id, folder, policy } of plugins) expect.soft(await broken(folder, policy), id).toEqual([]);
  });

  test('no plugin that has servers or hooks passes an empty policy', async () => {
    const active = plugins.filter(({ servers, plan }) => servers > 0 || plan.hooks.length > 0);
    expect(active.length).toBeGreaterThan(100);
    for (const { id, folder } of active) expect.soft(await broken(folder, {}), id).not.toEqual([]);
  });

  test('ordinary plugins stay quiet, at the rate that the manual gives', () => {
    const flagged = plugins.filter(({ plan }) => plan.findings.length > 0);
    const findings = flagged.flatMap(({ folder, plan }) => plan.findings.map((found) => ({ ...found, folder })));
    for (const { folder, file, line, message } of findings) {
      expect(textIn(folder, file).split('\n')[line - 1]).toContain(
        JSON.parse(/".*"/.exec(message)[0]).replace(/\.{3}$/, ''),
      );
    }
    expect(textIn(projectRoot, 'docs/guides/reviewing.md').replaceAll('\n', ' ')).toContain(
      `${flagged.length} of ${plugins.length} real plugins have a finding, ${findings.length} in all`,
    );
  });

  test('converting a legacy plugin widens nothing', async () => {
    for (const { id, folder } of plugins.filter(({ formats }) => !formats.includes('portable'))) {
      const out = join(newFolder(), 'out');
      await plugport.convert({ source: folder, out });
      const { changes } = await compared(folder, out);
      expect
        .soft(
          changes
            .filter(({ widens }) => widens)
            .map(({ kind, name, details }) => `${kind} ${name} ${JSON.stringify(details).slice(0, 150)}`),
          id,
        )
        .toEqual([]);
    }
  });

  test('new descriptions and versions widen nothing and pass the old policy, and break a pinned digest', async () => {
    const copies = copyCorpus();
    for (const repository of new Set(copies.map((copy) => copy.repository))) reword(repository);
    let changed = 0;
    for (const [index, { id, folder, policy }] of plugins.entries()) {
      const copy = copies[index].folder;
      const { changes } = await compared(folder, copy);
      expect
        .soft(
          changes.filter(({ widens }) => widens),
          id,
        )
        .toEqual([]);
      if (changes.length === 0) continue;
      changed++;
      expect.soft(await broken(copy, policy.replace(/^# (?=approvals| )/gm, '')), id).toEqual(['approvals[0].digest']);
    }
    expect(changed).toBeGreaterThan(200);
  });
});
