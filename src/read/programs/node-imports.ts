import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { ImportKind, Message } from 'esbuild';
import { LIMITS, LONGEST_PATH } from '../../base/limits.js';
import { unique } from '../../base/lists.js';
import { asObject, own } from '../../base/text/json.js';
import { looseValue } from '../../base/text/parse-json.js';
import { type Files, foldersOf, parentOf, pathAndParents, textOf } from '../../base/tree/file.js';
import { childPath } from '../../base/tree/tree.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import { type NodeStart, packageOf, preloadOf, TYPESCRIPT_FILE, withPlainRequire } from './node-start.js';
import type { FollowedImports, UnmetImport } from './unmet-import.js';

interface NodeImport {
  specifier: string;
  kind?: ImportKind;
  place: Place;
  /** It stands in a function or a branch, which may never run. */
  isLate?: boolean;
}

/** Matches more than imports. It only spares a script that names nothing but built-in modules from being parsed. */
const MAYBE_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?['"`]([^'"`\n]*)/g;
const LONGEST_HANDWRITTEN_LINE = 500;
/** esbuild quotes the whole line of each import that fails. */
const MOST_QUOTED_CHARACTERS = 50_000_000;

/** The imports that will fail, in a script and in the plugin's files that it leads to. `origin` is its command. */
export async function unmetNodeImports(files: Files, start: NodeStart, origin: Place): Promise<FollowedImports> {
  const entry = [start.entry, `${start.entry}.js`, `${start.entry}/index.js`].find((path) => files.has(path));
  if (entry === undefined) return { unmet: [], tooLarge: [] };
  const folders = foldersOf(files);
  const preloads = start.flags
    .flatMap((flag) => preloadOf(flag) ?? [])
    .filter((specifier) => packageOf(specifier) && !isBuiltin(specifier))
    .map((specifier): NodeImport => ({ specifier, place: origin }));
  const unmet: UnmetImport[] = [];
  const tooLarge: string[] = [];
  const reached = new Set([entry]);
  // Iterating over a set also visits what is added on the way.
  for (const file of reached) {
    const imports = await importsOf(files, file);
    if (!imports) {
      tooLarge.push(file);
      continue;
    }
    const above = [...pathAndParents(parentOf(file)), ''];
    const manifests = above.map((folder) => packageManifest(files, folder));
    const isTranspiled = start.isTranspiled || TYPESCRIPT_FILE.test(file);
    for (const found of [...(file === entry ? preloads : []), ...imports]) {
      const { specifier, place, isLate } = found;
      if (specifier.startsWith('.')) {
        const path = posix.join(parentOf(file), specifier).replace(/\/$/, '');
        const isExact = !isTranspiled && found.kind !== 'require-call';
        const target = (isExact ? [path] : spellingsOf(path)).find((each) => files.has(each));
        if (target && !/\.(?:json|node)$/.test(target)) reached.add(target);
        if (!target && !isLate) unmet.push({ name: specifier, place, path });
        continue;
      }
      const name = packageOf(specifier);
      const isThere = (folder: string) => folders.has(childPath(folder, `node_modules/${name}`));
      if (!name || above.some(isThere) || manifests.some((manifest) => manifest.name === name)) continue;
      // Any other name may be an optional package, or an alias from tsconfig.json.
      const isDeclared = manifests.some(({ dependencies }) => own(asObject(dependencies), name));
      if (isDeclared || !(isLate || (start.isTranspiled && place !== origin))) unmet.push({ name, place });
    }
  }
  return { unmet, tooLarge };
}

export function packageManifest(files: Files, folder: string) {
  return asObject(looseValue(textOf(files.get(childPath(folder, 'package.json'))) ?? ''));
}

function spellingsOf(path: string): string[] {
  const endings = [
    '',
    '.js',
    '.json',
    '.node',
    '.ts',
    '.tsx',
    '/index.js',
    '/index.json',
    '/index.ts',
    '/package.json',
  ];
  return [...endings.map((ending) => posix.normalize(path + ending)), path.replace(/js(?=x?$)/, 'ts')];
}

/** esbuild is given no folder to look in, so it fails on just the imports that nothing guards. None past a limit. */
async function importsOf(files: Files, file: string): Promise<NodeImport[] | undefined> {
  if ((files.get(file)?.size ?? 0) > LIMITS.searchedBytes) return undefined;
  const contents = withPlainRequire(textOf(files.get(file)) ?? '');
  const named = unique(Array.from(contents.matchAll(MAYBE_IMPORT), ([, specifier = '']) => specifier));
  const { length: count } = named.filter((specifier) => !isBuiltin(specifier));
  if (count === 0) return [];
  const lines = contents.split('\n');
  const longestLine = lines.reduce((most, { length }) => Math.max(most, length), 0);
  if (count > LIMITS.namesPerText || count * longestLine > MOST_QUOTED_CHARACTERS) return undefined;
  const kinds = new Map<string, ImportKind>();
  const { errors } = await (await import('esbuild'))
    .build({
      stdin: { contents, loader: TYPESCRIPT_FILE.test(file) ? (file.endsWith('x') ? 'tsx' : 'ts') : 'js' },
      bundle: true,
      platform: 'node',
      write: false,
      logLevel: 'silent',
      tsconfigRaw: {},
      plugins: [
        {
          name: 'kinds',
          setup: ({ onResolve }) => onResolve({ filter: /^\./ }, ({ path, kind }) => void kinds.set(path, kind)),
        },
      ],
    })
    .catch((failure) => ('errors' in failure ? (failure as { errors: Message[] }) : Promise.reject(failure)));
  const lineStarts = [0];
  for (const { length } of lines) lineStarts.push((lineStarts.at(-1) ?? 0) + length + 1);
  return errors.flatMap(({ text, location }) => {
    const specifier = /^Could not resolve "([^"\\]+)"$/.exec(text)?.[1];
    if (!specifier || specifier.length > LONGEST_PATH || !location || isBuiltin(specifier)) return [];
    const line = lines[location.line - 1] ?? '';
    const before = Buffer.from(line).toString('utf8', 0, location.column);
    const offset = (lineStarts[location.line - 1] ?? 0) + before.length;
    const isCall = /\(\s*$|^\s*$/.test(before.slice(-80));
    const isLate =
      isCall && (line.length > LONGEST_HANDWRITTEN_LINE || /^\s|=>|\b(?:if|function)\b|[?&|]/.test(before));
    return [{ specifier, kind: kinds.get(specifier), place: { file, offset }, isLate }];
  });
}
