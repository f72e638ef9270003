import { sentenceList } from '../../base/text/words.js';
import { foldersOf } from '../../base/tree/file.js';
import { fails } from '../../model/diagnostics/diagnostic.js';
import type { Plugin } from '../../model/plugin.js';
import { MANIFEST_FILE } from '../../model/standard.js';
import type { Reading } from '../document.js';
import type { Converted } from './convert.js';
import { isUndescribed, type LegacyClient } from './views.js';

/** Names what a conversion found and did not take, and fails one that took nothing. */
export function reportUntaken(
  { findings }: Reading,
  clients: readonly LegacyClient[],
  { source, views, ledger }: Converted,
  plugin: Plugin,
): void {
  // Beside a manifest, such folders are for those who work on the plugin.
  const isProject = !source.has(MANIFEST_FILE) && isUndescribed(views);
  const present = new Set(isProject ? [...source.keys(), ...foldersOf(source)] : []);
  const ofProject = clients.flatMap(({ adapter, format }) =>
    (format.projectParts ?? []).filter((path) => present.has(path)).map((file) => ({ file, label: adapter.label })),
  );
  for (const { file, label } of ofProject) {
    findings.report(
      'project-part',
      { file },
      `${file} is not converted: ${label} reads it in a project, not in a plugin.`,
    );
  }

  const lost = ledger.filter(({ kind, outcome, cosmetic }) => outcome === 'dropped' && !cosmetic && kind !== 'field');
  const found = [...lost.map(({ kind, name }) => `${kind} ${name}`), ...ofProject.map(({ file }) => file)];
  if (found.length === 0 || [plugin.skills, plugin.servers, plugin.parts].some((taken) => taken.length > 0)) return;
  if (fails(findings.list(), false)) return;
  const message = `The package has no part: ${sentenceList(found)} could not be taken.`;
  findings.report('nothing-converted', { file: views[0]?.file ?? MANIFEST_FILE }, message);
}
