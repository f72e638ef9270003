import { posix } from 'node:path';
import { own } from '../../base/text/json.js';
import { shellWord } from '../../base/text/words.js';
import { firstLine } from '../../base/tree/chunks.js';
import { parentOf, pathAndParents } from '../../base/tree/file.js';
import { exists, insidePath } from '../../base/tree/tree.js';
import { folderSpellings, type HookFormat } from '../../model/contract/hook-format.js';
import { placeholdersFor } from '../../model/placeholders.js';
import { overlayFolder } from '../../model/settings.js';
import type { Hook } from '../../model/vocabulary.js';
import { simpleCommands } from '../parts/shell.js';
import { skillDialects } from '../skills/dialects.js';
import type { Checking } from './check.js';
import { whyLeftOut } from './server-paths.js';

interface ScriptFault {
  cause: string;
  hint?: string;
}

/** A file that a command starts, by itself or through an interpreter. */
interface HookProgram {
  word: string;
  isProgram: boolean;
}

const INTERPRETER = /^(?:(?:ba|z|da)?sh|node|bun|deno|tsx|uv|py|python[\d.]*|ruby|perl|php|pwsh|powershell|source|\.)$/;
const SCRIPT_ENDING = /\.(?:[cm]?[jt]s|(?:ba|z)?sh|py|rb|pl|php|ps1)$/;
export const BEFORE_PROGRAM = /^(?:\w+=|(?:if|then|else|do|exec|env|nohup|[!{])$)/;
const CODE_FOLLOWS = /^-(?:[a-z]?c|[emp]|-eval|Command)$/;

/** The words of each command that a hook runs. */
export function commandsOfHook(hook: Hook): string[][] {
  if (hook.type !== 'command' || hook.command === undefined) return [];
  const text = hook.command.replaceAll('${/}', '/').replaceAll('${pathSeparator}', '/');
  return hook.args ? [[text, ...hook.args]] : simpleCommands(text);
}

/** Why the shell will not reach the scripts that a hook starts. */
export function scriptFaults(checking: Checking, hook: Hook, format: HookFormat): ScriptFault[] {
  const commands = commandsOfHook(hook);
  const programs = commands.map((words) => words.find((word) => !BEFORE_PROGRAM.test(word)));
  // A command that looks before it starts something expects that it may be missing.
  if (programs.some((program) => program === 'test' || program?.startsWith('['))) return [];
  const staysPut = hook.cwd === undefined && !programs.includes('cd');

  const scripts = commands.flatMap((words) => scriptIn(words) ?? []);
  const faults = scripts.flatMap((script) => faultOf(checking, hook, format, script, staysPut) ?? []);
  return [...new Map(faults.map((fault) => [fault.cause, fault])).values()];
}

function scriptIn(words: readonly string[]): HookProgram | undefined {
  const [program = '', ...rest] = words.slice(words.findIndex((word) => !BEFORE_PROGRAM.test(word)));
  if (!INTERPRETER.test(program.slice(program.lastIndexOf('/') + 1)))
    return program.includes('/') ? { word: program, isProgram: true } : undefined;
  const word = rest.find((each) => CODE_FOLLOWS.test(each) || SCRIPT_ENDING.test(each) || /^\$\{\w+\}\//.test(each));
  return word === undefined || word.startsWith('-') ? undefined : { word, isProgram: false };
}

function faultOf(
  checking: Checking,
  hook: Hook,
  format: HookFormat,
  { word, isProgram }: HookProgram,
  staysPut: boolean,
): ScriptFault | undefined {
  const [, variable, below = word] = /^(\$\{\w+\})\/(.*)$/s.exec(word) ?? [];
  const root = format.document?.root;
  const fromRoot = (path: string) => `Write "${root}/${path}".`;
  if (/^\/(?:Users|home)\//.test(word))
    return { cause: `${word} exists on one machine only`, hint: `Put it in the plugin, and name it from "${root}".` };
  const path = /^[/~]|[$*?`]/.test(below) ? undefined : insidePath(below);
  if (!path) return undefined;

  if (variable) {
    if (folderSpellings(format, ['root']).includes(variable)) return fileFault(checking, hook, path, isProgram);
    const name = variable.slice(2, -1);
    const isOwn = own(hook.env, name) !== undefined || hook.command?.includes(`${name}=`);
    if (!isOwn && skillDialects(checking.adapters).values.get(variable) === 'folder')
      return { cause: `${variable} is empty in a hook`, hint: fromRoot(posix.join(parentOf(hook.file), path)) };
    const isForeign = !isOwn && placeholdersFor('root', checking.adapters).includes(variable);
    return isForeign ? { cause: `${variable} is empty there`, hint: fromRoot(path) } : undefined;
  }
  const event = own(format.events, hook.nativeEvent);
  if (!staysPut || (!event && Object.values(format.events).some(({ startsIn }) => startsIn))) return undefined;
  if (event?.startsIn === 'root') return fileFault(checking, hook, path, isProgram);

  const cause = `it looks for ${word} in the user's project`;
  if (fileOf(checking, hook, path)) return { cause: `${cause}, not in the plugin`, hint: fromRoot(path) };
  // A project's own tools, such as ./gradlew, are started like this on purpose.
  if (!SCRIPT_ENDING.test(path) || path.startsWith('node_modules/')) return undefined;
  const hint = `Put it in the plugin and write "${root}/${path}", or test that the project has it.`;
  return { cause: `${cause}, and the plugin has no such file either`, hint };
}

const homesOf = ({ dialect }: Hook, path: string) => [`${overlayFolder(dialect)}/${path}`, path];

function fileOf({ plugin }: Checking, hook: Hook, path: string) {
  return homesOf(hook, path).flatMap((home) => plugin.files.get(home) ?? [])[0];
}

function fileFault(checking: Checking, hook: Hook, path: string, isProgram: boolean): ScriptFault | undefined {
  const { plugin, tree } = checking;
  const file = fileOf(checking, hook, path);
  if (!file) {
    // The client installs a plugin's packages itself.
    if ([...pathAndParents(path)].includes('node_modules')) return undefined;
    const home = homesOf(hook, path).find((each) => exists(tree, each));
    if (home === undefined) return { cause: `the plugin has no ${path}`, hint: 'Add the file, or correct the path.' };
    const leftOut = whyLeftOut(plugin, home);
    return leftOut && { cause: `it needs ${path}, ${leftOut.clause}`, hint: leftOut.hint };
  }
  if (!isProgram) return undefined;
  if (/^#!.*\r$/.test(firstLine(file)))
    return { cause: `${path} has a #! line that ends in CRLF`, hint: 'Save it with LF line endings.' };
  // Windows does not tell whether a file is executable.
  if (file.executable || process.platform === 'win32') return undefined;
  const home = homesOf(hook, path).find((each) => plugin.files.has(each)) ?? path;
  return { cause: `${path} is not executable`, hint: `Run: chmod +x ${shellWord(home)}` };
}
