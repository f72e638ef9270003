import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import type { RunningProcess } from '../../base/process/process.js';

/** Waits for output that matches, and gives the pattern's first group. What a `screen` shows need not end in a line break. */
export function announcement(
  peer: RunningProcess,
  pattern: RegExp,
  form: 'lines' | 'screen' = 'lines',
): Promise<string> {
  return new Promise((resolve, reject) => {
    const read = (text: string) => {
      const announced = pattern.exec(text)?.[1];
      if (announced) resolve(announced);
    };
    if (form === 'lines') createInterface(peer.stdout).on('line', read);
    else peer.stdout.on('data', (drawn) => read(stripVTControlCharacters(String(drawn))));
    peer.finished.then(() => reject(new Error('The client ended before it answered.')), reject);
  });
}
