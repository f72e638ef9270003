import { requirePackage } from '../../base/require-package.js';
import { asObject, asStrings, type JsonObject } from '../../base/text/json.js';
import { type Files, pathAndParents, textOf } from '../../base/tree/file.js';
import { childPath } from '../../base/tree/tree.js';
import { type Invocation, leadingFlags, pathOf, programName, type WrittenFlag, withInterpreter } from './invocation.js';

/** A command that runs Python. */
export interface PythonStart {
  /** The plugin's file that it starts with, if its text shows one. */
  entry?: string;
  uv?: UvRun;
}

export interface UvRun {
  flags: WrittenFlag[];
  /** How many words follow `run`. */
  wordsAfterRun: number;
  /** The file from which uv makes the environment: the script itself, or a project's `pyproject.toml`. */
  declaredIn?: string;
  isProject: boolean;
}

export const PROJECT_FILE = 'pyproject.toml';

const PYTHON = /^(?:python[\d.]*|py)$/;
const UV_VALUED =
  /^(?:-[pwifC]|--(?:python|(?:default-|extra-)?index(?:-url|-strategy)?|directory|project|package|env-file|with(?:-\w+)?|(?:no-)?extra|(?:no-|only-)?group|prerelease|resolution|find-links|cache-dir|config-file|color|link-mode|exclude-newer|python-preference))$/;

export function pythonStart(invocation: Invocation): PythonStart | undefined {
  const [program, ...words] = withInterpreter(invocation);
  if (PYTHON.test(programName(program))) return { entry: entryOf(invocation, words) };
  const global = leadingFlags(words, UV_VALUED);
  if (programName(program) !== 'uv' || global.rest[0] !== 'run') return undefined;

  const { flags: own, rest } = leadingFlags(global.rest.slice(1), UV_VALUED);
  const flags = [...global.flags, ...own];
  const flag = (...names: string[]) => flags.find(({ name }) => names.includes(name));
  const moved = (from: Invocation, to?: WrittenFlag) => (to ? { ...from, cwd: pathOf(from, to.value ?? '') } : from);
  const here = moved(invocation, flag('--directory'));
  const throughPython = PYTHON.test(rest[0] ?? '');
  const entry = entryOf(here, throughPython ? rest.slice(1) : flag('-m', '--module') ? ['-m', ...rest] : rest);

  // `uv run python script.py` does not read the script's own list.
  const isScript = entry !== undefined && !throughPython && inlineMetadata(here.files, entry) !== undefined;
  const folder = isScript || flag('--no-project') ? undefined : moved(here, flag('--project')).cwd;
  const project = (folder === undefined ? [] : [...pathAndParents(folder), ''])
    .map((each) => childPath(each, PROJECT_FILE))
    .find((path) => here.files.has(path));
  const declaredIn = isScript ? entry : project;
  return { entry, uv: { flags, wordsAfterRun: global.rest.length - 1, declaredIn, isProject: project !== undefined } };
}

function entryOf(invocation: Invocation, words: readonly string[]): string | undefined {
  const { flags, rest } = leadingFlags(words, /^-[cmWX]$/);
  if (flags.some(({ name }) => name === '-c')) return undefined;
  const module = flags.find(({ name }) => name === '-m')?.value?.replaceAll('.', '/');
  const candidates = module ? [`${module}.py`, `${module}/__main__.py`] : rest.slice(0, 1);
  return candidates.map((word) => pathOf(invocation, word)).find((path) => path && invocation.files.has(path));
}

/** The TOML of a script's `# /// script` block (PEP 723). */
export function inlineMetadata(files: Files, script: string): string | undefined {
  const block = /^# \/\/\/ script\r?\n((?:#(?! \/\/\/ script\r?\n)(?: .*)?\r?\n)*?)# \/\/\/$/m.exec(
    textOf(files.get(script)) ?? '',
  );
  return block?.[1]?.replace(/^# ?/gm, '');
}

export const lockOf = ({ declaredIn = '', isProject }: UvRun) =>
  isProject ? `${declaredIn.slice(0, -PROJECT_FILE.length)}uv.lock` : `${declaredIn}.lock`;

/** What uv installs for a run, each at the version of the lock file if that gives one. */
export function requirementsOf(run: UvRun, files: Files): string[] {
  if (run.declaredIn === undefined) return [];
  const declared = run.isProject
    ? asObject(parseToml(textOf(files.get(run.declaredIn))).project)
    : parseToml(inlineMetadata(files, run.declaredIn));
  const { package: locked } = parseToml(textOf(files.get(lockOf(run))));
  return asStrings(declared.dependencies).map((requirement) => {
    const [named = '', name = ''] = /^([\w.-]+)(?:\[[^\]]*\])?/.exec(requirement) ?? [];
    const normal = name.toLowerCase().replace(/[-_.]+/g, '-');
    const [only, ...others] = [locked]
      .flat()
      .map(asObject)
      .filter((each) => each.name === normal);
    const isSettled = only && others.length === 0 && asObject(only.source).registry !== undefined;
    return isSettled ? `${named}==${only.version}` : requirement.replace(/;.*|\s+/g, '');
  });
}

/** A file that is no TOML declares nothing, and uv says what is wrong with it. */
function parseToml(text = ''): JsonObject {
  try {
    return requirePackage<typeof import('smol-toml')>('smol-toml').parse(text) as JsonObject;
  } catch {
    return {};
  }
}
