import { NAMESPACE } from '../model/settings.js';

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

export function isData(path: string): boolean {
  return DATA.test(path);
}

export function isCode(path: string): boolean {
  return CODE.test(path) || PROJECT_FILE.test(path);
}

/** For a file in an overlay: its target, and its path in that target's bundle. */
export function overlayPath(file: string): { target: string; path: string } | undefined {
  if (!file.startsWith(`${NAMESPACE}/`)) return undefined;
  const [, target, ...rest] = file.split('/');
  return target && rest.length > 0 ? { target, path: rest.join('/') } : undefined;
}

/** Where a file of the package lies in a bundle that has it. */
export function inBundle(file: string): string {
  return overlayPath(file)?.path ?? file;
}
