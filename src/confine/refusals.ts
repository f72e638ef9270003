// The log of what the wrapper has refused, one JSON object on each line.

import { appendFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { parseObject } from '../base/text/json-output.js';

export interface RefusedRequest {
  /** `address` is a private one that a granted name led to, and `listing` a tool that was only hidden. */
  kind: 'host' | 'address' | 'tool' | 'listing';
  name: string;
  /** The part that asked, such as `server db`. */
  by: string;
}

export type NoteRefusal = (kind: RefusedRequest['kind'], name: string) => void;

/** A plugin must not be able to fill the disk through its log. */
const MOST_BYTES = 2 ** 18;

export function refusalLog(file: string, by: string): NoteRefusal {
  let noted: Set<string> | undefined;
  return (kind, name) => {
    const line = JSON.stringify({ formatVersion: 1, kind, name: name.slice(0, 300), by });
    try {
      noted ??= new Set(linesIn(file));
      if (noted.has(line) || (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES) return;
      noted.add(line);
      appendFileSync(file, `${line}\n`);
    } catch (error) {
      console.error(
        `plugport refused the ${kind} ${JSON.stringify(name)}, and cannot note that: ${(error as Error).message}`,
      );
    }
  };
}

export function readRefusals(file: string): RefusedRequest[] {
  return linesIn(file).flatMap((line) => parseObject<RefusedRequest>(line) ?? []);
}

const linesIn = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []);
