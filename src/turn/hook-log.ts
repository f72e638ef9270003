import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseObject } from '../probe/json-output.js';
import type { Json, JsonObject } from '../text/json.js';
import { formatJson, isObject } from '../text/json.js';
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
  const marked = hooks.filter(({ own }, index) => {
    if (own?.command === undefined || process.platform === 'win32') return false;
    const note = (more: string) => `echo ${index}${more} >> ${shellWord(log)}`;
    const prefix = `${note('')}; trap ${shellWord(note(' $?'))} EXIT; `;
    return own.files.some((path) => addPrefix(join(folder, path), own, prefix));
  });
  return new Set(marked.map(({ name }) => name));
}

/** Goes by the command, since a bundle may hold a handler elsewhere than its source does. */
function addPrefix(file: string, { event, command }: NonNullable<PlannedHook['own']>, prefix: string): boolean {
  const document = existsSync(file) && parseObject<JsonObject>(new TextDecoder().decode(readFileSync(file)));
  if (!document) return false;
  const entries = objectsIn(document).flatMap((each) => objectsIn(each[event]));
  for (const handler of entries) {
    const key = ['bash', 'command'].find((each) => handler[each] === command);
    if (!key || handler.args !== undefined) continue;
    handler[key] = prefix + command;
    writeFileSync(file, formatJson(document));
    return true;
  }
  return false;
}

function objectsIn(value: Json | undefined): JsonObject[] {
  if (isObject(value)) return [value, ...Object.values(value).flatMap(objectsIn)];
  return Array.isArray(value) ? value.flatMap(objectsIn) : [];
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
