import { posix } from 'node:path';
import { unique } from '../../base/lists.js';
import { asObject, filterEntries, isObject } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { firstLine } from '../../base/tree/chunks.js';
import { sha256 } from '../../base/tree/digest.js';
import { type Files, jsonFile, type PluginFile, sortedFiles, textFile, textOf } from '../../base/tree/file.js';
import { childPath, insidePath } from '../../base/tree/tree.js';
import { MANIFEST_FILE, SERVERS_FILE } from '../../model/standard.js';
import { inBundle, isCode, isData, isProse } from '../paths.js';
import { isInert } from './inert.js';
import type { PlannedExecutable } from './model.js';

/** The files that are code, that steer a package manager, or that one of `launches` names. */
export function plannedExecutables(
  files: Files,
  launches: readonly { texts: readonly string[]; cwd?: string }[],
  configuration: ReadonlySet<string>,
): PlannedExecutable[] {
  const named = new Set(launches.flatMap(({ texts, cwd }) => texts.flatMap((text) => pathsNamed(text, cwd))));
  const counts = (path: string, file: PluginFile) => {
    const placed = inBundle(path);
    if (placed === MANIFEST_FILE || placed === SERVERS_FILE) return false;
    if (named.has(placed) || isCode(path)) return true;
    if (configuration.has(path)) return false;
    // Some file systems give every file a run bit, so for text only a #! line tells.
    const isText = isProse(path) || isData(path);
    return (file.executable && !isText) || ((file.executable || !isText) && firstLine(file).startsWith('#!'));
  };
  return sortedFiles(files)
    .filter(([path, file]) => counts(path, file))
    .map(([path, file]) => ({ path, fingerprint: sha256(withoutMetadata(path, file)) }));
}

function pathsNamed(text: string, cwd = ''): string[] {
  const fromRoot = (word: string) => word.replace(/^(?:.*\}|\$\w+)"?[/\\]?/s, '').replaceAll('\\', '/');
  const quoted = text.split(/["']/);
  return unique([...quoted, ...text.split(/[\s"'=;:,|&()<>]+/)]).flatMap((word) => {
    const path = fromRoot(word).replace(/^\//, '');
    return [path, childPath(fromRoot(cwd), path)].flatMap((candidate) => insidePath(candidate) ?? []);
  });
}

/** A project file without its own version and description, which change with every release. */
function withoutMetadata(path: string, file: PluginFile): PluginFile {
  const name = posix.basename(path);
  if (/^(?:pyproject|Cargo)\.toml$/.test(name)) {
    const text = textOf(file);
    return text
      ? textFile(text.replace(/^version *= *"[\w.+-]*"/m, '').replace(/^description *= *"[^"\n]+"/m, ''))
      : file;
  }
  const parsed = /^package(?:-lock)?\.json$/.test(name) ? parseJson(textOf(file) ?? '') : undefined;
  if (!parsed || !('value' in parsed) || !isObject(parsed.value)) return file;
  const essential = (fields: unknown) => filterEntries(asObject(fields), (key) => !isInert(key));
  const packages = asObject(parsed.value.packages);
  return jsonFile({ ...essential(parsed.value), packages: { ...packages, '': essential(packages['']) } });
}
