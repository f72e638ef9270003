import { isLoopback } from '../../base/text/links.js';
import { quote } from '../../base/text/words.js';
import { type FileTree, insidePath, REFUSALS } from '../../base/tree/tree.js';
import type { Code } from '../../model/diagnostics/codes.js';
import {
  DATA_PLACEHOLDER,
  type RemoteEntry,
  ROOT_PLACEHOLDER,
  type ServerEntry,
  type StdioEntry,
} from '../../model/standard.js';
import type { SchemaFault } from '../schema-faults.js';

export type ServerFault = Omit<SchemaFault, 'keyword'> & { code: Code };

/** The standard's rules that a schema cannot express, for an entry of the right shape. */
export function serverFaults(entry: ServerEntry, tree: FileTree): ServerFault[] {
  return [...(entry.type === 'stdio' ? stdioFaults(entry, tree) : remoteFaults(entry))];
}

export function isReservedVariable(name: string): boolean {
  return name === 'PLUGIN_ROOT' || name === 'PLUGIN_DATA';
}

export function isHeaderName(name: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name);
}

function* stdioFaults({ command, cwd, env = {} }: StdioEntry, tree: FileTree): Generator<ServerFault> {
  const commandCause = commandFault(command, tree);
  if (commandCause) {
    const relative = command.replace(/^\$\{\w*ROOT\}\//, './');
    const hint =
      relative === command ? undefined : `Write ${quote(relative)}: placeholders do not expand in "command".`;
    yield { code: 'server-command', at: ['command'], cause: `its command ${commandCause}`, hint };
  }
  const cwdCause = cwd === undefined ? undefined : cwdFault(cwd, tree);
  if (cwdCause) yield { code: 'server-cwd', at: ['cwd'], cause: `its cwd ${cwdCause}` };
  for (const name of Object.keys(env).filter(isReservedVariable)) {
    yield { code: 'server-reserved-env', at: ['env', name], onKey: true, cause: `its env sets the reserved ${name}` };
  }
}

function commandFault(command: string, tree: FileTree): string | undefined {
  if (command.includes('\0')) return 'holds a NUL character';
  if (command.startsWith('./')) return containmentFault(command, tree);
  if (/\s/.test(command)) return 'is a shell command line, not one program';
  return /[/\\]/.test(command) ? `${quote(command)} is a path that does not start with ./` : undefined;
}

function cwdFault(cwd: string, tree: FileTree): string | undefined {
  const below = (folder: string) =>
    cwd === folder || cwd.startsWith(`${folder}/`) ? `.${cwd.slice(folder.length)}` : undefined;
  const inData = below(DATA_PLACEHOLDER);
  if (inData !== undefined) return leavesLexically(inData) ? `${quote(cwd)} leads outside the data folder` : undefined;
  const inRoot = cwd.startsWith('./') ? cwd : below(ROOT_PLACEHOLDER);
  if (inRoot !== undefined) return containmentFault(inRoot, tree);
  return `${quote(cwd)} does not start with ./, ${ROOT_PLACEHOLDER} or ${DATA_PLACEHOLDER}`;
}

// A backslash separates folders on Windows, so `..\` is an escape too.
function leavesLexically(path: string): boolean {
  return insidePath(path.replaceAll('\\', '/')) === undefined;
}

function containmentFault(path: string, tree: FileTree): string | undefined {
  const entry = tree.entry(path);
  if (entry.kind === 'refused') return `${quote(path)} ${REFUSALS[entry.refusal]}`;
  return leavesLexically(path) ? `${quote(path)} ${REFUSALS.outside}` : undefined;
}

function* remoteFaults({ url, headers = {} }: RemoteEntry): Generator<ServerFault> {
  const urlCause = urlFault(url);
  if (urlCause) yield { code: 'server-url', at: ['url'], cause: `its url ${urlCause}` };
  const seen = new Set<string>();
  for (const [name, value] of Object.entries(headers)) {
    const at = ['headers', name];
    const fault = (cause: string): ServerFault => ({ code: 'server-header', at, onKey: true, cause });
    if (!isHeaderName(name)) yield fault(`${quote(name)} is not a legal header name`);
    else if (seen.has(name.toLowerCase())) yield fault(`header ${quote(name)} is given twice, in different case`);
    else if (/[^\t\x20-\x7e\x80-\xff]/.test(value))
      yield fault(`header ${quote(name)} holds a character that HTTP forbids`);
    seen.add(name.toLowerCase());
  }
}

function urlFault(text: string): string | undefined {
  // The URL parser forgives missing slashes, backslashes and white space; other clients' parsers do not.
  const authority = /^https?:\/\/([^/?#\\\s]+)(?:[/?#][^\p{Cc}]*)?$/iu.exec(text)?.[1];
  if (authority === undefined || !URL.canParse(text)) return 'is not an absolute http or https URL';
  if (authority.includes('@')) return 'holds a user name or password';
  if (text.includes('#')) return 'has a #fragment';
  const url = new URL(text);
  return url.protocol === 'http:' && !isLoopback(url) ? 'uses plain HTTP for a host that is not loopback' : undefined;
}
