import { createInterface } from 'node:readline';
import type { RunningProcess } from '../../base/process/process.js';

/** Waits for a line of a server's output that matches, and gives the pattern's first group. */
export function announcement(server: RunningProcess, pattern: RegExp): Promise<string> {
  return new Promise((resolve, reject) => {
    createInterface(server.stdout).on('line', (line) => {
      const announced = pattern.exec(line)?.[1];
      if (announced) resolve(announced);
    });
    server.finished.then(() => reject(new Error('The client ended before it listened.')), reject);
  });
}
