import { posix } from 'node:path';
import { type Files, filesUnder } from '../base/tree/file.js';
import { insidePath } from '../base/tree/tree.js';
import { type Server, type ServerValue, type StdioServer, valuesOf } from './server.js';
import { isFolder, pathBelow, renderTemplate } from './template.js';

/** A path in the package that a server's text names. */
export interface Reference extends ServerValue {
  path: string;
  /** It starts at the plugin's folder and is the whole value; otherwise it may be just a word. */
  certain: boolean;
}

export function referencesOf(server: Server): Reference[] {
  if (server.transport !== 'stdio') return [];
  const cwd = server.cwd ? pathBelow('root', server.cwd) : '';
  return valuesOf(server).flatMap((value) => {
    const { template, field } = value;
    const reference = (text: string, certain: boolean): Reference[] => {
      const path = insidePath(text);
      return path ? [{ path, certain, ...value }] : [];
    };
    return template.flatMap((piece, index) => {
      if (typeof piece !== 'string') return [];
      if (isFolder(template[index - 1], 'root') && piece.startsWith('/')) {
        const isLast = index === template.length - 1;
        const [word = ''] = piece.slice(1).split(SEPARATORS);
        return [
          ...reference(piece.slice(1), isLast && !/[\s:;,*?"'|$]/.test(piece)),
          ...(word === piece.slice(1) ? [] : reference(word, false)),
        ];
      }
      if (index > 0 || field === 'command' || cwd === undefined) return [];
      const words = new Set([piece, ...piece.split(SEPARATORS)].filter((word) => word !== '' && !word.startsWith('/')));
      return [...words].flatMap((word) => reference(posix.join(cwd, word), false));
    });
  });
}

const SEPARATORS = /[\s=:;,"']+/;

/** What a server is run from. Other names, such as `tsconfig.json`, may well mean the project's file. */
const PROGRAM = /\.(?:[cm]?[jt]s|py|(?:ba|z)?sh|ps1|rb|php|go|dart|jar|dll)$/;
const FOLDER_FLAG = /^(?:--(?:directory|project|prefix|cwd)|cd)$/;

/** The plugin's code that a server names by a relative path, which leads nowhere from a project. */
export function codeByRelativePath(server: StdioServer, source: Files): string | undefined {
  const words = server.args.flatMap((arg) => renderTemplate(arg).split(/[\s="';&|]+/)).filter(Boolean);
  // After a change of folder, only that folder is taken from the project.
  const flag = words.findIndex((word) => FOLDER_FLAG.test(word));
  return (flag < 0 ? words : words.slice(0, flag + 2))
    .map((word) => (word.startsWith('/') ? undefined : insidePath(word)))
    .find((inside, index) => {
      if (!inside) return false;
      return flag >= 0 && index > flag
        ? filesUnder(source, inside).size > 0
        : PROGRAM.test(inside) && source.has(inside);
    });
}
