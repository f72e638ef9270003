import { posix } from 'node:path';
import { oncePer } from '../../base/once.js';
import { firstLine } from '../../base/tree/chunks.js';
import { type Files, foldersOf } from '../../base/tree/file.js';
import { referencesOf } from '../../model/references.js';
import { type StdioServer, valuesOf } from '../../model/server.js';
import { isFolder, literalsOf, pathBelow, renderTemplate } from '../../model/template.js';

/** Programs that look for a project in their working folder, with the file that they look for. */
const PROJECT_RUNNERS: [command: RegExp, projectFile: RegExp][] = [
  [/^(?:npm|pnpm|yarn|bun)$/, /^package\.json$/],
  [/^npx$/, /^node_modules$/],
  [/^deno$/, /^deno\.jsonc?$/],
  [/^(?:uv|poetry|pdm|hatch|pipenv|pixi)$/, /^(?:pyproject\.toml|Pipfile|pixi\.toml)$/],
  [/^cargo$/, /^Cargo\.toml$/],
  [/^go$/, /^go\.mod$/],
  [/^dotnet$/, /\.[cf]sproj$/],
  [/^(?:make|just|bundle|mvn|gradle)$/, /^(?:Makefile|justfile|Gemfile|pom\.xml|build\.gradle.*)$/],
];

const foldersIn = oncePer(foldersOf);

/** Whether the server needs the plugin's folders. One that does not, such as `npx -y some-server`, starts anywhere. */
export function touchesPackage(server: StdioServer, files: Files): boolean {
  const templates = valuesOf(server).map(({ template }) => template);
  if (server.cwd || templates.some((template) => template.some((piece) => isFolder(piece)))) return true;
  const literals = templates.flatMap(literalsOf);
  if (literals.some((text) => /PLUGIN_(?:ROOT|DATA)\b|(?:^|[\s=])\.(?:\/|$)/.test(text))) return true;

  const folders = foldersIn(files);
  const isShipped = (path: string) => files.has(path) || folders.has(path);
  const command = renderTemplate(server.command);
  const asPythonModule = (path: string) =>
    /^python/.test(command) ? [`${path}.py`, path.split('.', 1)[0] as string] : [];
  const named = referencesOf(server).flatMap(({ path }) => [
    path,
    ...(command === 'node' ? [`${path}.js`] : asPythonModule(path)),
  ]);
  if (named.some(isShipped)) return true;

  const projectFile = PROJECT_RUNNERS.find(([runner]) => runner.test(command))?.[1];
  return projectFile !== undefined && [...files.keys(), ...folders].some((path) => projectFile.test(path));
}

/** Whether the server cannot run without Node, so that a Node launcher adds no requirement. */
export function needsNode({ command }: StdioServer, files: Files): boolean {
  const path = pathBelow('root', command);
  if (path === undefined) return /^(?:node|npx|npm|pnpm|pnpx|yarn|tsx|ts-node)$/.test(renderTemplate(command));
  const file = files.get(posix.normalize(path));
  return /\.[cm]?js$/.test(path) || (file !== undefined && /^#!.*\bnode\b/.test(firstLine(file)));
}
