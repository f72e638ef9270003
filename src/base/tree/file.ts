import { LIMITS } from '../limits.js';
import { formatJson } from '../text/json.js';
import { compareText } from '../text/words.js';

/** A file whose contents load when asked for. */
export interface PluginFile {
  readonly executable: boolean;
  readonly size: number;
  /** Set while the file is unchanged on disk, so that it can be copied or streamed. */
  readonly diskPath?: string;
  /** Set in place of its contents: why it does not ship. */
  readonly withheld?: string;
  read(): Buffer;
}

/** Files by their `/`-separated path from a root. */
export type Files = ReadonlyMap<string, PluginFile>;

export function textFile(text: string, executable = false): PluginFile {
  const bytes = Buffer.from(text);
  return { executable, size: bytes.length, read: () => bytes };
}

export function jsonFile(value: unknown): PluginFile {
  return textFile(formatJson(value));
}

/** A file that is there, with none of its bytes. */
export function withheldFile(file: PluginFile, why: string): PluginFile {
  return {
    get executable() {
      return file.executable;
    },
    size: 0,
    withheld: why,
    read: () => Buffer.alloc(0),
  };
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export const tooLargeFault = (mostBytes: number) => `is larger than ${mostBytes / 2 ** 20} MB`;

/** The file's text without a byte order mark, or why it has none. */
export function readText(file: PluginFile, mostBytes = LIMITS.parsedFileBytes): { text: string } | { fault: string } {
  if (file.withheld) return { fault: `does not ship, so it is not read: ${file.withheld}` };
  if (file.size > mostBytes) return { fault: `${tooLargeFault(mostBytes)}; shorten or split it` };
  const bytes = file.read();
  try {
    return { text: utf8.decode(bytes) };
  } catch {
    return { fault: 'is not UTF-8 text' };
  }
}

export function textOf(file: PluginFile | undefined, mostBytes?: number): string | undefined {
  const result = file && readText(file, mostBytes);
  return result && 'text' in result ? result.text : undefined;
}

/** The text as git or a client would read it, past any bytes that are not UTF-8. */
export function lenientTextOf(file: PluginFile | undefined, mostBytes = LIMITS.parsedFileBytes): string | undefined {
  return file && file.size <= mostBytes ? new TextDecoder().decode(file.read()) : undefined;
}

export function hasByteOrderMark(file: PluginFile, text: string): boolean {
  return file.size === Buffer.byteLength(text) + 3;
}

export function sortedFiles(files: Files): [string, PluginFile][] {
  return [...files].sort(([a], [b]) => compareText(a, b));
}

/** The files below `folder`, by their path from it. */
export function filesUnder(files: Files, folder: string): Map<string, PluginFile> {
  const prefix = `${folder}/`;
  const found = new Map<string, PluginFile>();
  for (const [path, file] of files) if (path.startsWith(prefix)) found.set(path.slice(prefix.length), file);
  return found;
}

/** `a/b/c` gives `a/b/c`, `a/b`, `a`. */
export function* pathAndParents(path: string): Generator<string> {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) yield path.slice(0, end);
}

export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export function foldersOf(files: Files): Set<string> {
  const folders = new Set<string>();
  for (const path of files.keys()) {
    for (const parent of pathAndParents(parentOf(path))) {
      if (folders.has(parent)) break;
      folders.add(parent);
    }
  }
  return folders;
}
