import { LIMITS } from '../../base/limits.js';
import { unique, uniqueBy } from '../../base/lists.js';
import { oncePer } from '../../base/once.js';
import { asObject, own } from '../../base/text/json.js';
import { quote, sample, sentenceList } from '../../base/text/words.js';
import { textOf, tooLargeFault } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Code } from '../../model/diagnostics/codes.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import type { Findings } from '../../model/diagnostics/findings.js';
import type { Plugin } from '../../model/plugin.js';
import { whyLeftOut } from '../checks/server-paths.js';
import { pathOf } from './invocation.js';
import { enablesTypeScript, type NodeStart, nodeStart, TYPESCRIPT_FILE } from './node-start.js';
import { programsOf, type StartedProgram } from './programs.js';
import { inlineMetadata, lockOf, type PythonStart, pythonStart, requirementsOf } from './python-start.js';
import type { UnmetImport } from './unmet-import.js';

interface ProgramChecking {
  plugin: Plugin;
  adapters: readonly Adapter[];
  findings: Findings;
  /** The ids of the clients that will get the plugin. By default, those of its settings. */
  targets?: readonly string[];
}

interface StartFault {
  code: Code;
  place: Place;
  /** Follows the program's name. */
  clause: string;
  hint?: string;
}

const INSTALLS = {
  node: /\b(?:npm|pnpm|yarn|bun)\b['",\s[]+(?:install|ci|i)\b/,
  python: /\bpip3?\b['",\s]+install\b/,
};

/** Finds each server and hook that cannot start from what ships. A parser is loaded only for a script to read. */
export async function checkPrograms(checking: ProgramChecking): Promise<void> {
  const { plugin, adapters, findings } = checking;
  const programs = programsOf(plugin, adapters);
  const isInstalledByPlugin = oncePer((command: RegExp) => programs.some((program) => installs(program, command)));
  const seen = new Set<string>();
  for (const program of programs) {
    const [node, python] = [nodeStart(program), pythonStart(program)];
    const key = JSON.stringify([program.server, node ?? python]);
    if (seen.has(key)) continue;
    seen.add(key);
    const faults = node
      ? await nodeFaults(checking, program, node, () => isInstalledByPlugin(INSTALLS.node))
      : python && (await pythonFaults(program, python, () => isInstalledByPlugin(INSTALLS.python)));
    for (const { code, place, clause, hint } of faults ?? []) {
      const inOverlay = `${program.overlay}/${place.file}`;
      const file = plugin.files.has(inOverlay) ? inOverlay : place.file;
      findings.report(code, { ...place, file }, `${program.subject} ${clause}.`, { hint });
    }
  }
}

/** What `checkPrograms` has found, for a release to record. */
export function startFaultsIn(findings: Findings): { code: string; message: string }[] {
  const codes: Code[] = ['import-unresolved', 'typescript-entry', 'python-lock-missing'];
  return findings.list().flatMap(({ code, message }) => (codes.includes(code) ? { code, message } : []));
}

/** Whether a command, or a script that it names, runs a package manager. Advice to run one is no such thing. */
function installs(program: StartedProgram, command: RegExp): boolean {
  const scripts = unique(program.words).map((word) => textOf(program.files.get(pathOf(program, word) ?? '')) ?? '');
  const isAdvice = (line: string) => /^\s*(?:#|\/\/|\*|echo\b)|\b(?:print|console\.|stderr|[Rr]un:? )/.test(line);
  const lines = [program.words.join(' '), ...scripts.flatMap((text) => (command.test(text) ? text.split('\n') : []))];
  return lines.some((line) => command.test(line) && !isAdvice(line));
}

async function nodeFaults(
  { plugin, adapters, targets = plugin.settings.targets ?? ['all'] }: ProgramChecking,
  { files, env, place, server }: StartedProgram,
  start: NodeStart,
  isInstalledByPlugin: () => boolean,
): Promise<StartFault[]> {
  const hint =
    server === undefined
      ? 'Ship the hook as one JavaScript file, as `esbuild --bundle --platform=node` writes it.'
      : /\.plugport\.[cm]js$/.test(start.entry)
        ? 'Import it in the script, since a flag of node is not bundled.'
        : `Add "bundle": [${quote(server)}] to extensions["dev.plugport"] of plugin.json, so that it ships as one JavaScript file.`;
  const faults: StartFault[] = [];
  if (TYPESCRIPT_FILE.test(start.entry) && !start.isTranspiled && !start.flags.some(enablesTypeScript)) {
    const clause = `gives ${start.entry} to node, which reads no TypeScript before version 22.18`;
    faults.push({ code: 'typescript-entry', place, clause, hint });
  }

  const { packageManifest, unmetNodeImports } = await import('./node-imports.js');
  const { unmet, tooLarge } = await unmetNodeImports(files, start, place);
  faults.push(...tooLarge.map(unfollowed));
  for (const { name, path, place } of unmet) {
    if (path === undefined) continue;
    const leftOut = whyLeftOut(plugin, path) ?? {
      clause: 'which is no file of the plugin',
      hint: path.startsWith('..') ? hint : 'Build or add the file. An ES module must be named with its ending.',
    };
    faults.push({
      code: 'import-unresolved',
      place,
      clause: `imports ${quote(name)}, ${leftOut.clause}`,
      hint: leftOut.hint,
    });
  }

  const packages = unmet.filter(({ path }) => path === undefined);
  if (packages.length === 0 || env.NODE_PATH !== undefined || isInstalledByPlugin()) return faults;
  const { dependencies } = packageManifest(files, '');
  const installers = packages.every(({ name }) => own(asObject(dependencies), name))
    ? adapters.filter(({ installsPackagesFrom }) => installsPackagesFrom?.some((lock) => files.has(lock)))
    : [];
  if (targets.length > 0 && targets.every((target) => installers.some(({ id }) => id === target))) return faults;
  const labels = sentenceList(installers.map(({ label }) => label));
  const cause = labels ? `which only ${labels} installs` : 'which nothing ships or installs';
  return [...faults, lackOf(packages, cause, hint)];
}

async function pythonFaults(
  { files, env, place, server, words }: StartedProgram,
  { entry, uv }: PythonStart,
  isInstalledByPlugin: () => boolean,
): Promise<StartFault[]> {
  const faults: StartFault[] = [];
  if (uv?.isProject && server !== undefined && !files.has(lockOf(uv)))
    faults.push({ code: 'python-lock-missing', place, clause: `runs a uv project, and ${lockOf(uv)} does not ship` });

  const hasOwnEnvironment = uv
    ? uv.isProject || uv.flags.some(({ name }) => /^(?:-w|--with)/.test(name)) || requirementsOf(uv, files).length > 0
    : isPythonFromVariable(words[0] ?? '') || /\$\{(?!PLUGIN_ROOT)/.test(env.PYTHONPATH ?? '');
  if (entry === undefined || hasOwnEnvironment) return faults;
  const { unmet, tooLarge } = (await import('./python-imports.js')).unmetPythonImports(files, entry);
  faults.push(...tooLarge.map(unfollowed));
  if (unmet.length === 0 || isInstalledByPlugin()) return faults;
  const steps = [
    (inlineMetadata(files, entry) === undefined || uv?.declaredIn) &&
      `Declare its packages with \`uv add --script ${entry} NAME\`.`,
    !uv?.declaredIn && 'Start it with `uv run --script`.',
  ];
  return [
    ...faults,
    lackOf(unmet, 'which Python does not come with and nothing installs', steps.filter(Boolean).join(' ')),
  ];
}

const isPythonFromVariable = (word: string) =>
  word.startsWith('$') && word.includes('python', word.lastIndexOf('/') + 1);

function unfollowed(file: string): StartFault {
  const clause = `runs ${file}, which ${tooLargeFault(LIMITS.searchedBytes)} or has too many imports, so they are not checked`;
  return { code: 'check-incomplete', place: { file }, clause };
}

function lackOf(packages: readonly UnmetImport[], cause: string, hint: string): StartFault {
  const names = uniqueBy(packages, ({ name }) => name).map(({ name }) => quote(name));
  const { place } = packages[0] as UnmetImport;
  return { code: 'import-unresolved', place, clause: `imports ${sample(names, 5)}, ${cause}`, hint };
}
