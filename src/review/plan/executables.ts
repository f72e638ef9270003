import { posix } from 'node:path';
import { MANIFEST_FILE, SERVERS_FILE } from '../../model/standard.js';
import { asObject, filterEntries, isObject } from '../../text/json.js';
import { parseJson } from '../../text/parse-json.js';
import { firstLine } from '../../tree/chunks.js';
import { sha256 } from '../../tree/digest.js';
import type { Files, PluginFile } from '../../tree/file.js';
import { jsonFile, sortedFiles, textFile, textOf } from '../../tree/file.js';
import { insidePath } from '../../tree/tree.js';
import { overlayPath } from './client-sources.js';
import { isInert } from './inert.js';
import type { PlannedExecutable } from './model.js';

const PROSE =
  /\.(?:mdx?|mdc|markdown|txt|rst|png|jpe?g|gif|svg|webp|ico|pdf)$|(?:^|\/)(?:LICEN[CS]E|NOTICE|COPYING)[^/.]*$/i;
const DATA = /\.(?:jsonc?|ya?ml|toml|csv|html?|css|xml)$/i;
const CODE =
  /\.(?:[cm]?[jt]sx?|py[cwz]?|pth|(?:ba|z|k|fi)?sh|ps[dm]?1|bat|cmd|vbs|rb|php|pl|lua|go|rs|java|kts?|swift|dart|csx?|fsx?|c|cc|cpp|exe|dll|so|dylib|node|wasm|jar|class|whl|mcpb|dxt|vsix|tgz|zip)$/i;

/** Files that tell a package manager or a task runner what to fetch and run. */
const PROJECT_FILE =
  /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|[\w.-]+\.lockb?|\.(?:npm|yarn)rc(?:\.yml)?|bunfig\.toml|deno\.jsonc?|(?:pyproject|uv|Cargo|pixi)\.toml|requirements[\w.-]*\.txt|Pipfile|Gemfile|go\.(?:mod|sum)|[^/]+\.[cf]sproj|[Nn]u[Gg]et\.[Cc]onfig|Makefile|justfile|Dockerfile|(?:docker-)?compose\.ya?ml)$/;

export function isProse(path: string): boolean {
  return PROSE.test(path) && !PROJECT_FILE.test(path);
}

/** The files that are code, that steer a package manager, or that one of `launches` names. */
export function plannedExecutables(
  files: Files,
  launches: readonly { texts: readonly string[]; cwd?: string }[],
  configuration: ReadonlySet<string>,
): PlannedExecutable[] {
  const named = new Set(launches.flatMap(({ texts, cwd }) => texts.flatMap((text) => pathsNamed(text, cwd))));
  const counts = (path: string, file: PluginFile) => {
    const inBundle = overlayPath(path)?.path ?? path;
    if (inBundle === MANIFEST_FILE || inBundle === SERVERS_FILE) return false;
    if (named.has(inBundle) || CODE.test(path) || PROJECT_FILE.test(path)) return true;
    if (configuration.has(path)) return false;
    // Some file systems give every file a run bit, so for text only a #! line tells.
    const isText = PROSE.test(path) || DATA.test(path);
    return (file.executable && !isText) || ((file.executable || !isText) && firstLine(file).startsWith('#!'));
  };
  return sortedFiles(files)
    .filter(([path, file]) => counts(path, file))
    .map(([path, file]) => ({ path, fingerprint: sha256(withoutMetadata(path, file)) }));
}

function pathsNamed(text: string, cwd = ''): string[] {
  const fromRoot = (word: string) => word.replace(/^(?:.*\}|\$\w+)"?[/\\]?/s, '').replaceAll('\\', '/');
  const quoted = text.split(/["']/);
  return [...quoted, ...text.split(/[\s"'=;:,|&()<>]+/)].flatMap((word) => {
    const path = fromRoot(word).replace(/^\//, '');
    return [path, posix.join(fromRoot(cwd), path)].flatMap((candidate) => insidePath(candidate) ?? []);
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
