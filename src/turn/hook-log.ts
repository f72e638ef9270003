import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseObject } from '../probe/json-output.js';
import type { Json } from '../text/json.js';
import { asObject, formatJson } from '../text/json.js';
import { shellWord } from '../text/words.js';
import type { PlannedHook } from './plan.js';

/** Where a bridge writes down each run of a script. Hooks in the client's own dialect are made to do likewise. */
export const HOOK_LOG_VARIABLE = 'PLUGPORT_HOOK_LOG';

export interface HookRun {
  hook: string;
  status?: number;
  failure?: string;
  stderr?: string;
}

/**
 * Few clients report a hook that fired, so each command of the scratch copy gets a prefix that does.
 * Gives the names of the hooks that now report.
 */
export function markOwnHooks(folder: string, hooks: readonly PlannedHook[], log: string): Set<string> {
  const marked = new Set<string>();
  for (const [index, { name, own }] of hooks.entries()) {
    if (!own || process.platform === 'win32') continue;
    const file = join(folder, own.path);
    const document: Json = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    const handler = asObject(own.at.reduce<unknown>((parent, step) => Object(parent)[step], document));
    const key = ['bash', 'command'].find((each) => typeof handler[each] === 'string');
    if (!key || handler.args !== undefined) continue;
    const note = (more: string) => `echo ${index}${more} >> ${shellWord(log)}`;
    handler[key] = `${note('')}; trap ${shellWord(note(' $?'))} EXIT; ${handler[key]}`;
    writeFileSync(file, formatJson(document));
    marked.add(name);
  }
  return marked;
}

export function readHookLog(log: string, hooks: readonly PlannedHook[]): HookRun[] {
  const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n') : [];
  return lines.flatMap((line) => {
    const [, index, status] = /^(\d+)(?: (\d+))?$/.exec(line) ?? [];
    const hook = hooks[Number(index)]?.name;
    return hook === undefined
      ? (parseObject<HookRun>(line) ?? [])
      : { hook, status: status === undefined ? undefined : Number(status) };
  });
}
