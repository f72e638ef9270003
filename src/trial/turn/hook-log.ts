import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatJson, isObject, type Json, type JsonObject } from '../../base/text/json.js';
import { parseObject } from '../../base/text/json-output.js';
import { shellWord } from '../../base/text/words.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { WatchedHook } from '../../model/contract/turn.js';

/** Where a bridge writes down each run of a script. */
export const HOOK_LOG_VARIABLE = 'PLUGPORT_HOOK_LOG';

export interface HookRun {
  hook: string;
  /** Missing, as is `failure`, when it was not seen to end. */
  status?: number;
  failure?: string;
  stdout?: string;
  stderr?: string;
  /** What a bridge made of its answer. */
  verdict?: { deny?: string; halt?: string; context?: string };
}

/** The folder in which a turn's hooks leave their traces. */
export const hookRecords = ({ home }: Sandbox) => join(home, 'hook-runs');

/** What a turn's hooks leave in a folder: the bridge's log, and a few files for each run of a hook in the client's own dialect. */
export const bridgeLog = (records: string) => join(records, 'bridge.log');

/**
 * Few clients report a hook that fired, so each command of the scratch copy gets a wrapper that does.
 * Gives the names of the hooks that now report.
 */
export function markOwnHooks(folder: string, hooks: readonly WatchedHook[], records: string): Set<string> {
  mkdirSync(records, { recursive: true });
  const marked = hooks.filter(({ own }, index) => {
    if (own?.command === undefined || process.platform === 'win32') return false;
    const wrapped = recording(own.command, `${shellWord(join(records, String(index)))}.$$`);
    return own.files.some((path) => replaceCommand(join(folder, path), own, wrapped));
  });
  return new Set(marked.map(({ name }) => name));
}

/**
 * The client still gets the command's output and exit code. The first line runs even if the command does not parse,
 * and the subshell keeps an `exec`, `exit` or `trap` from skipping the last.
 */
function recording(command: string, record: string): string {
  return [
    `exec 9>&2 2>${record}.stderr; replay() { command -p cat ${record}.stderr >&9; }; trap replay EXIT`,
    `{ ( ${command}`,
    `) 9>&-; echo $? >${record}.exit; } | command -p tee ${record}.stdout 9>&-`,
    `set -- $(command -p cat ${record}.exit); echo $1 >${record}.status; exit $1`,
  ].join('\n');
}

/** Goes by the command, since a bundle may hold a handler elsewhere than its source does. */
function replaceCommand(file: string, { event, command }: NonNullable<WatchedHook['own']>, wrapped: string): boolean {
  const document = existsSync(file) && parseObject<JsonObject>(new TextDecoder().decode(readFileSync(file)));
  if (!document) return false;
  const entries = objectsIn(document).flatMap((each) => (each.event === event ? [each] : objectsIn(each[event])));
  for (const handler of entries) {
    const key = ['bash', 'command'].find((each) => handler[each] === command);
    if (!key || handler.args !== undefined) continue;
    handler[key] = wrapped;
    writeFileSync(file, formatJson(document));
    return true;
  }
  return false;
}

function objectsIn(value: Json | undefined): JsonObject[] {
  if (isObject(value)) return [value, ...Object.values(value).flatMap(objectsIn)];
  return Array.isArray(value) ? value.flatMap(objectsIn) : [];
}

export function readHookRuns(records: string, hooks: readonly WatchedHook[]): HookRun[] {
  const textOf = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  const bridged = textOf(bridgeLog(records))
    .split('\n')
    .flatMap((line) => parseObject<HookRun>(line) ?? []);
  const own = readdirSync(records).flatMap((name) => {
    const [index, pid, ending] = name.split('.');
    const hook = hooks[Number(index)]?.name;
    if (hook === undefined || ending !== 'stderr') return [];
    const [status, stdout, stderr] = ['status', 'stdout', ending].map((each) =>
      textOf(join(records, `${index}.${pid}.${each}`)),
    );
    return [{ hook, status: status ? Number(status) : undefined, stdout, stderr }];
  });
  return [...bridged, ...own];
}
