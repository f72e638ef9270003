import type { Files } from '../../base/tree/file.js';
import type { Server } from '../../model/server.js';
import { invocationOf } from '../../read/programs/invocation.js';
import { pythonStart, requirementsOf } from '../../read/programs/python-start.js';
import type { FetchedPackage } from './model.js';

type PackageRegistry = FetchedPackage['registry'];

/** A program that downloads what it is told to run or install. */
interface Fetcher {
  /** Matches its words, up to where its own arguments begin. */
  start: RegExp;
  registry: PackageRegistry;
  /** Which plain arguments are packages. */
  takes: 'first' | 'all' | 'none';
  /** Flags that name the package instead. */
  instead?: RegExp;
  /** Flags that name one more. */
  beside?: RegExp;
  /** Other flags that are followed by a value. */
  valued?: RegExp;
}

const NPM_VALUED = /^(?:--(?:registry|cache|prefix|loglevel|call|workspace|node-options|userconfig|cwd)|-[cw])$/;
const PYTHON_VALUED =
  /^(?:--(?:python|(?:default-|extra-)?index(?:-url)?|directory|project|env-file|with-\w+|target|extra|group|prerelease|pip-args|constraints?|requirement|find-links)|-[pirtcf])$/;
const CONTAINER_VALUED =
  /^-(?!(?:[ditPq]+|-(?:rm|init|interactive|tty|detach|privileged|read-only|quiet|publish-all|no-healthcheck))$)/;

const FETCHERS: readonly Fetcher[] = [
  {
    start: /^(?:npx|pnpx|bunx|(?:pnpm|yarn) dlx|npm (?:exec|x)|bun x) /,
    registry: 'npm',
    takes: 'first',
    instead: /^(?:-p|--package)$/,
    valued: NPM_VALUED,
  },
  { start: /^(?:npm|pnpm|yarn|bun) (?:install|i|add) /, registry: 'npm', takes: 'all', valued: NPM_VALUED },
  {
    start: /^(?:uvx|uv tool run|pipx run) /,
    registry: 'pypi',
    takes: 'first',
    instead: /^--(?:from|spec)$/,
    beside: /^(?:-w|--with)$/,
    valued: PYTHON_VALUED,
  },
  { start: /^uv run /, registry: 'pypi', takes: 'none', beside: /^(?:-w|--with)$/, valued: PYTHON_VALUED },
  { start: /^(?:pip3?|pipx|uv tool) install /, registry: 'pypi', takes: 'all', valued: PYTHON_VALUED },
  { start: /^(?:docker|podman) (?:container )?run /, registry: 'container', takes: 'first', valued: CONTAINER_VALUED },
  { start: /^go (?:run|install) /, registry: 'go', takes: 'first' },
  { start: /^(?:dnx|dotnet tool exec) /, registry: 'nuget', takes: 'first', valued: /^--(?:add-)?source$/ },
];

const EXACT_VERSION = /.@v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;
const PINS: Record<PackageRegistry, RegExp> = {
  npm: EXACT_VERSION,
  jsr: EXACT_VERSION,
  go: EXACT_VERSION,
  nuget: EXACT_VERSION,
  pypi: /^[^:<>,]+(?:==|@)\d[\w.+!]*$/,
  // A tag can be moved.
  container: /@sha256:[\da-f]{64}$/,
};
const COMMIT = /[@#][\da-f]{40}(?:$|[#&])/;
const LOCAL = /^(?:[./~]|\$\{?\w*(?:ROOT|DATA|Path)\b|file:)/;

/** The packages that a command line downloads when it runs, as far as its text shows. */
export function packagesIn(words: readonly string[]): FetchedPackage[] {
  const found: [PackageRegistry, string][] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const [, scheme, spec] = /^(npm|jsr):(.+)/.exec(word) ?? [];
    if (spec) found.push([scheme as PackageRegistry, spec]);

    const program = word.slice(word.lastIndexOf('/') + 1).replace(/\.(?:exe|cmd)$/i, '');
    const head = `${[program, ...words.slice(index + 1, index + 3)].join(' ')} `;
    const fetcher = FETCHERS.find(({ start }) => start.test(head));
    if (!fetcher) continue;
    const start = index + (fetcher.start.exec(head)?.[0].match(/ /g)?.length ?? 1);
    const { specs, end } = specsFor(fetcher, words, start);
    for (const each of specs) found.push([fetcher.registry, each]);
    index = end - 1;
  }
  return found
    .filter(([registry, spec]) => !LOCAL.test(spec) && (registry !== 'go' || spec.includes('@')))
    .map(([registry, spec]) => fetched(registry, spec));
}

/** The packages that uv downloads for a server, since its script or project declares them. */
export function declaredPackages(server: Server, files: Files): FetchedPackage[] {
  const uv = server.transport === 'stdio' ? pythonStart(invocationOf(server, files))?.uv : undefined;
  return uv ? requirementsOf(uv, files).map((spec) => fetched('pypi', spec)) : [];
}

function fetched(registry: PackageRegistry, spec: string): FetchedPackage {
  return { registry, spec, pinned: PINS[registry].test(spec) || COMMIT.test(spec) };
}

function specsFor({ takes, instead, beside, valued }: Fetcher, words: readonly string[], start: number) {
  const specs: string[] = [];
  let isNamed = takes === 'none';
  let end = start;
  for (; end < words.length; end++) {
    const word = words[end] as string;
    if (!word.startsWith('-')) {
      if (!isNamed && !/[<>]/.test(word.slice(0, 2))) specs.push(word);
      if (takes === 'all') continue;
      break;
    }
    const [flag = '', inline] = word.split(/=(.*)/s);
    const namesPackage = instead?.test(flag) || beside?.test(flag);
    if (!namesPackage && !valued?.test(flag)) continue;
    const value = inline ?? words[++end];
    if (namesPackage && value) specs.push(value);
    isNamed ||= instead?.test(flag) === true;
  }
  return { specs, end };
}
