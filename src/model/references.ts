import { posix } from 'node:path';
import { insidePath } from '../base/tree/tree.js';
import { type Server, type ServerValue, valuesOf } from './server.js';
import { isFolder, pathBelow } from './template.js';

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
      return path ? [{ ...value, path, certain }] : [];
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
