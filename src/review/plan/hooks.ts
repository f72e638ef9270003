import { unique } from '../../base/lists.js';
import { asObject, asString, asStrings, filterEntries, type JsonObject } from '../../base/text/json.js';
import type { HookFormat } from '../../model/contract/hook-format.js';
import type { Part } from '../../model/plugin.js';
import { adapterFor } from '../../model/registry.js';
import { CALL_FIELDS, readHooks } from '../../read/parts/read-hooks.js';
import type { ClientSyntax } from './client-syntax.js';
import type { Planned, PlannedHook } from './model.js';
import { commandLine, hostsOf, reachOf } from './reach.js';
import { masked } from './servers.js';

/** For a client whose hook format is unknown: every handler still shows. */
const UNKNOWN_FORMAT = {
  events: {},
  matching: 'search',
  handler: { keys: ['command'], read: ({ command }: JsonObject) => ({ command: asString(command) }) },
} as unknown as HookFormat;

/** Each handler of a hook document, with its fields that the plan has no word for. */
export function hooksIn(
  document: JsonObject,
  { file, at = [], target }: Omit<Planned, 'name'>,
  syntax: ClientSyntax,
): { hook: PlannedHook; rest: JsonObject }[] {
  const format = adapterFor(syntax.adapters, target)?.dialect?.formats?.hook ?? UNKNOWN_FORMAT;
  const source: Part = { kind: 'hook', name: file, dialect: target ?? '', file };
  return readHooks(document, source, format).map((hook) => {
    const { command, args, windowsCommand, env = {}, condition } = hook;
    const line = command !== undefined && args ? commandLine([command, ...args]) : command;
    const commands = unique([line, windowsCommand].filter((text) => text !== undefined));
    const handler = asObject(hook.at.reduce<unknown>((value, step) => (value as JsonObject)[step], document));
    const { packages, hosts } = reachOf(commands, Object.values(env));
    const called = CALL_FIELDS.find((key) => handler[key] !== undefined && handler[key] === hook.target);
    return {
      hook: {
        name: condition ? `${hook.name} if ${condition.tool}(${condition.glob ?? '*'})` : hook.name,
        file,
        at: [...at, ...hook.at],
        target,
        event: hook.nativeEvent,
        type: hook.type,
        commands,
        calls: hook.target,
        cwd: hook.cwd,
        env: masked(env),
        canBlock: hook.canBlock,
        packages,
        hosts: unique([...hosts, ...asStrings(handler.url).flatMap(hostsOf)]),
      },
      rest: filterEntries(handler, (key, value) => {
        // A handler may spell its command in several ways, and clients differ in which they take.
        const isOtherCommand = syntax.holds('commands', key) && value !== command && value !== windowsCommand;
        return isOtherCommand || (hook.otherFields.includes(key) && key !== called);
      }),
    };
  });
}

/** What a hook does, on one line. */
export function hookAction({ type, commands, calls }: PlannedHook): string {
  return commands[0] ?? `${type} ${calls ?? ''}`.trim();
}
