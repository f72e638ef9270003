import { filterEntries, isSameJson, type JsonObject, mapValues, unlessEmpty } from '../../../base/text/json.js';
import { jsonFile, type PluginFile, textFile } from '../../../base/tree/file.js';
import { degraded, type LedgerEntry, ledgerEntry } from '../../../model/ledger.js';
import type { Plugin } from '../../../model/plugin.js';
import { type InputSetting, NAMESPACE } from '../../../model/settings.js';
import { MANIFEST_FILE } from '../../../model/standard.js';
import { allParts, neutralParts } from '../../parts/read.js';
import { Conversion } from '../conversion.js';
import { type Converted, leaveOutOtherFormats, withSettings } from '../convert.js';
import { convertMetadata } from '../manifest.js';
import { searchableText } from '../mentions.js';
import { convertSkills } from '../skills.js';
import type { Gathering } from './gathering.js';
import { keysIn } from './keys.js';
import { importServers } from './servers.js';

/** Makes a portable package of what was gathered. */
export function packageOf(gathering: Gathering, folderName: string): Converted {
  const { context, metadata, values, files: source, leftOut } = gathering;
  const inputs = { ...gathering.settings.inputs, ...declaredInputs(gathering) };
  const portable = { ...metadata, extensions: { [NAMESPACE]: { ...gathering.settings, inputs } } } as JsonObject;
  const conversion = new Conversion({ ...context, purpose: 'package', views: [], portable, source });
  const { files, settings } = conversion;

  const fields = convertMetadata(conversion, folderName);
  const origins = importServers(conversion, gathering.servers);
  leaveOutOtherFormats(conversion);
  convertSkills(conversion, String(fields.name), new Set());

  // An input of a definition that was passed over has nothing to fill.
  const texts = [
    JSON.stringify([settings.servers, settings.overrides]),
    ...gathering.parts.map(({ file }) => searchableText(files.get(file) as PluginFile)),
  ];
  const isUsed = (name: string, { fills }: InputSetting) =>
    !values.inputs.has(name) || fills !== undefined || texts.some((text) => text.includes(`\${${name}}`));
  settings.inputs = unlessEmpty(filterEntries(settings.inputs ?? {}, isUsed));
  const manifest = withSettings(fields, conversion);
  files.set(MANIFEST_FILE, jsonFile(manifest));

  const ledger = [
    ...conversion.ledger,
    ...gathering.ledger,
    ...inputEntries(gathering, Object.keys(settings.inputs ?? {})),
  ];
  const movedFrom = new Map([...gathering.movedFrom, ...conversion.movedFrom]);
  return {
    files,
    source,
    manifest,
    ledger,
    leftOut,
    origins,
    movedFrom,
    views: [],
    claims: [],
    serverLists: new Map(),
  };
}

export function declaredInputs({ values }: Gathering): Record<string, InputSetting> {
  return mapValues(Object.fromEntries(values.inputs), ({ input }) => input);
}

export function inputEntries({ values }: Gathering, names: readonly string[]): LedgerEntry[] {
  return [...values.inputs].flatMap(([name, { changes }]) =>
    names.includes(name) ? [ledgerEntry('input', name, changes)] : [],
  );
}

/** The ledger's entries for the commands, agents, hooks and rules, by the names that they have in the package. */
export function partEntries({ parts, context }: Gathering, plugin: Plugin): LedgerEntry[] {
  if (parts.length === 0) return [];
  return allParts(neutralParts(plugin, context.adapters)).flatMap((part) => {
    const gathered = parts.find(
      ({ file, at }) => file === part.file && (part.kind !== 'hook' || isSameJson(at, part.at)),
    );
    return gathered ? [ledgerEntry(part.kind, part.name, gathered.changes)] : [];
  });
}

/**
 * Takes out of the package's text each key that became an input. With `byShape`, any other that is a key by its shape
 * goes too.
 */
export function removeKeys(
  { values, context }: Gathering,
  { files, ledger, movedFrom }: Converted,
  byShape: boolean,
): void {
  // A password such as `postgres` is also a word.
  const known = [...values.keys].filter(([key]) => key.length >= 8 && /\d/.test(key) && /[a-z]/i.test(key));
  for (const [path, file] of known.length > 0 || byShape ? files : []) {
    const text = searchableText(file);
    const keys = [...known, ...(byShape ? keysIn(text) : []).map((key) => [key, 'REMOVED_KEY'] as const)];
    const cleared = keys.reduce((current, [key, name]) => current.replaceAll(key, () => `\${${name}}`), text);
    if (cleared === text) continue;
    files.set(path, textFile(cleared, file.executable));
    const note = 'holds what looks like a key. It is not copied, and a variable stands in its place.';
    context.findings.report(
      'key-removed',
      { file: movedFrom.get(path) ?? path },
      `${movedFrom.get(path) ?? path} ${note}`,
    );
    ledger.push(ledgerEntry('file', path, [degraded(`It ${note}`)]));
  }
}
