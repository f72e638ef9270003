import { validateSettings } from '../../../schemas/validators.js';
import { filterEntries, mapValues } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import type { Files } from '../../base/tree/file.js';
import { type Place, within } from '../../model/diagnostics/diagnostic.js';
import { suggestTarget } from '../../model/select-targets.js';
import { NAMESPACE, type Settings } from '../../model/settings.js';
import { MANIFEST_FILE, type Manifest } from '../../model/standard.js';
import type { Reading } from '../document.js';
import { schemaFaults } from '../schema-faults.js';

export const SETTINGS_PLACE: Place = { file: MANIFEST_FILE, at: ['extensions', NAMESPACE] };

/** The valid settings. Each other one is reported and not applied. */
export function readSettings({ findings }: Reading, manifest: Manifest, targets: readonly string[]): Settings {
  const written = manifest.extensions?.[NAMESPACE] ?? {};
  const faults = schemaFaults(validateSettings, written);
  for (const { at, onKey, cause, hint } of faults) {
    const place = { ...within(SETTINGS_PLACE, ...at), onKey };
    const newer = at[0] === 'formatVersion' ? 'These settings are for a later plugport; upgrade it.' : undefined;
    findings.report('settings-invalid', place, `In the plugport settings, ${cause}.`, { hint: newer ?? hint });
  }
  const settings: Settings = filterEntries(written, (key) => !faults.some(({ at }) => at[0] === key));

  const isTarget = (id: string, ...at: (string | number)[]) => {
    if (targets.includes(id)) return true;
    const hint = suggestTarget(id, targets) ?? 'Run `plugport targets` to list them.';
    const message = `The plugport settings name an unknown target ${quote(id)}.`;
    findings.report('settings-invalid', within(SETTINGS_PLACE, ...at), message, { hint });
    return false;
  };
  return {
    ...settings,
    targets: settings.targets?.filter((id, index) => id === 'all' || isTarget(id, 'targets', index)),
    overrides: settings.overrides && filterEntries(settings.overrides, (id) => isTarget(id, 'overrides', id)),
  };
}

/** Replaces each folder in a target's `own` list by the files in it. */
export function withOwnFoldersListed(settings: Settings, files: Files): Settings {
  const listed = (path: string) =>
    path.endsWith('/') ? [...files.keys()].filter((file) => file.startsWith(path)) : [path];
  const overrides =
    settings.overrides &&
    mapValues(settings.overrides, (override) => ({ ...override, own: override.own?.flatMap(listed) }));
  return { ...settings, overrides };
}
