import { unique } from '../../base/lists.js';
import { isSameJson } from '../../base/text/json.js';
import type { Plugin } from '../../model/plugin.js';
import { NAMESPACE } from '../../model/settings.js';
import { MANIFEST_FILE, METADATA_FIELDS, SERVERS_FILE } from '../../model/standard.js';
import type { CapabilityPlan } from '../plan/model.js';
import { neutral, valueChange } from './details.js';
import type { PluginChange } from './model.js';
import { contentChange } from './text.js';

export interface Side {
  plugin: Plugin;
  plan: CapabilityPlan;
}

/** Every file that differs and that no change in `told` accounts for. Code that is new or changed always shows. */
export function fileChanges(
  old: Side | undefined,
  next: Side | undefined,
  told: readonly PluginChange[],
): PluginChange[] {
  const accounted = new Set(told.map(({ file }) => file));
  const fingerprints = (side?: Side) =>
    new Map(side?.plan.executables.map(({ path, fingerprint }) => [path, fingerprint]));
  const [oldCode, newCode] = [fingerprints(old), fingerprints(next)];
  const paths = unique([old, next].flatMap((side) => [...(side?.plugin.files.keys() ?? [])])).sort();

  const changes = paths.flatMap((path): PluginChange[] => {
    const [before, after] = [old?.plugin.files.get(path), next?.plugin.files.get(path)];
    const isCode = after ? newCode.has(path) : oldCode.has(path);
    const isPortableJson = path === MANIFEST_FILE || path === SERVERS_FILE;
    const isGenerated = isPortableJson && (after ?? before)?.diskPath === undefined;
    if (!isCode && (accounted.has(path) || (isGenerated && told.length > 0))) return [];
    const named = { kind: isCode ? 'executable' : 'file', name: path, file: path } as const;
    if (!after) return [{ ...named, change: 'removed', widens: false, details: [] }];

    const content = contentChange(before, after);
    if (!content) return [];
    const widens = isCode && (oldCode.get(path) !== newCode.get(path) || (after.executable && !before?.executable));
    // These may hold a credential, and what they mean is told by part.
    const patch = isPortableJson ? undefined : content.patch;
    return [{ ...named, change: before ? 'changed' : 'added', widens, details: content.details, patch }];
  });
  return [...changes.filter(({ kind }) => kind === 'executable'), ...changes.filter(({ kind }) => kind === 'file')];
}

/** Metadata, and the settings that say where and how the plugin is built. */
export function fieldChanges(old: Plugin, next: Plugin): PluginChange[] {
  const fieldsOf = ({ manifest, settings }: Plugin) => {
    const { inputs: _inputs, servers: _servers, overrides: _overrides, ...building } = settings;
    return new Map<string, unknown>([
      ...(['name', ...METADATA_FIELDS] as const).map((field) => [field, manifest[field]] as const),
      ...Object.entries(building).map(([key, value]) => [`${NAMESPACE}.${key}`, value] as const),
    ]);
  };
  const [before, after] = [fieldsOf(old), fieldsOf(next)];
  return unique([...before.keys(), ...after.keys()]).flatMap((name): PluginChange[] => {
    if (isSameJson(before.get(name), after.get(name))) return [];
    const [was, is] = [JSON.stringify(before.get(name)), JSON.stringify(after.get(name))];
    const details = valueChange('is', was, is).map(({ text }) => neutral(text));
    return [
      {
        kind: 'field',
        name,
        change: was && is ? 'changed' : is ? 'added' : 'removed',
        widens: false,
        file: MANIFEST_FILE,
        details,
      },
    ];
  });
}
