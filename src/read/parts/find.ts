import { asStrings, isObject, type JsonObject } from '../../base/text/json.js';
import type { Files, PluginFile } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { ownFields, ownPaths, type Package } from '../../model/contract/own-files.js';
import type { NativePart, Part, PartKind } from '../../model/plugin.js';
import { MANIFEST_FILE } from '../../model/standard.js';

/** Where a client looks for one kind of part. */
export interface PartRule {
  kind: PartKind;
  /** Default files or folders. */
  defaults: readonly string[];
  /** The first default that exists hides the others. */
  firstOnly?: boolean;
  /** The manifest field that declares other paths, or the part inline. */
  field?: string;
  /** Declared paths load beside the defaults rather than instead of them. */
  adds?: boolean;
  /** Which files in a folder count, by their path from it. The match is left off the part's name. */
  ending: RegExp;
  /** Looks into subfolders too, and joins their names with `:`. */
  nested?: boolean;
}

const NAMED_BY_FILE: readonly PartKind[] = ['hook', 'lsp', 'app', 'asset'];

/** A dialect's `parts`, from its table of rules. */
export function partsByRules(rules: readonly PartRule[]) {
  return (own: Files, fields: JsonObject, all: Files): NativePart[] =>
    rules.flatMap((rule) => {
      const value = rule.field === undefined ? undefined : fields[rule.field];
      const declared = asStrings(value).flatMap((path) => insidePath(path) ?? []);
      const isInline = [value].flat().some(isObject);
      const useDefaults = value === undefined || rule.adds;
      const byConvention = (useDefaults ? rule.defaults : []).flatMap((location) => partsAt(rule, location, own));
      const found = [
        ...(rule.firstOnly ? byConvention.slice(0, 1) : byConvention),
        ...declared
          .flatMap((location) => [...partsAt(rule, location, own), ...partsAt(rule, location, all)])
          .map((part) => ({ ...part, field: rule.field })),
      ];
      const distinct = [...new Map(found.map((part) => [part.path, part])).values()];
      return isInline
        ? [...distinct, { kind: rule.kind, name: `${rule.field} (inline)`, field: rule.field }]
        : distinct;
    });
}

function partsAt({ kind, ending, nested }: PartRule, location: string, files: Files): NativePart[] {
  const part = (path: string, below: string) => ({
    kind,
    path,
    name: NAMED_BY_FILE.includes(kind) ? path : below.replace(ending, '').replaceAll('/', ':'),
  });
  if (files.has(location)) return [part(location, location.slice(location.lastIndexOf('/') + 1))];
  const prefix = location === '' ? '' : `${location}/`;
  const found: NativePart[] = [];
  for (const path of files.keys()) {
    const below = path.startsWith(prefix) && path.slice(prefix.length);
    if (below && ending.test(below) && (nested || !below.includes('/'))) found.push(part(path, below));
  }
  return found;
}

/** The parts outside the standard, found by each client's own rules among the files written for it. */
export function readParts(source: Package, adapters: readonly Adapter[]): Part[] {
  return adapters.flatMap((adapter) => {
    if (!adapter.dialect || adapter.aliasOf) return [];
    const paths = ownPaths(source, adapter);
    const view = new Map([...paths].map(([path, file]) => [path, source.files.get(file) as PluginFile]));
    return adapter.dialect.parts(view, ownFields(source, adapter), source.files).map((part) => ({
      ...part,
      dialect: adapter.id,
      file: part.path === undefined ? MANIFEST_FILE : (paths.get(part.path) ?? part.path),
    }));
  });
}
