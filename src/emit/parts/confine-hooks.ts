import { filterEntries, isObject, type Json, type JsonObject, mapValues } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { shellWord } from '../../base/text/words.js';
import { textOf } from '../../base/tree/file.js';
import { COULD_NOT_START } from '../../model/confinement.js';
import type { Draft } from '../../model/contract/draft.js';
import type { HookFormat, Surrounding } from '../../model/contract/hook-format.js';
import { PROJECT } from '../../model/language-server.js';
import type { Part } from '../../model/plugin.js';
import type { LaunchSpec } from '../../model/server.js';
import { DATA, joinPieces, type Piece, ROOT, type Template } from '../../model/template.js';
import type { Hook } from '../../model/vocabulary.js';
import { isGuard, positiveNumber, readHooks } from '../../read/parts/read-hooks.js';
import { confine } from '../confined.js';
import { fallbackDataPath } from '../servers/launchers.js';
import { BRIDGE_VARIABLES, scriptOf } from './hook-script.js';

/** The exit code with which a hook denies, in every client that has hooks of its own. */
const DENIAL = 2;

const PIECES: Record<Surrounding, Piece> = {
  root: ROOT,
  data: DATA,
  project: { input: PROJECT },
  session: { input: BRIDGE_VARIABLES.session },
  separator: '/',
};

/** Hands a hook's script to the wrapper, and gives the path to start. `byBridge` is for a translated hook. */
export function confineHook(draft: Draft, hook: Hook, format: HookFormat, byBridge: boolean): string {
  const { owner } = draft.context;
  const variableFor = (meaning: Surrounding) =>
    byBridge
      ? BRIDGE_VARIABLES[meaning]
      : Object.keys(format.variables).find((name) => format.variables[name] === meaning);
  // A client that borrows another's dialect starts hooks in a folder of its own choice.
  const startsInRoot = format.events[hook.nativeEvent]?.startsIn === 'root' && (byBridge || hook.dialect === owner.id);
  return confine(draft, {
    kind: 'hook',
    name: hook.name,
    ...specOf(draft, hook, format, startsInRoot),
    data: { variable: variableFor('data'), path: fallbackDataPath(owner.id, draft.plugin.manifest.name) },
    projectVariable: variableFor('project'),
    // The bridge turns a failure to start into the denial that its client takes.
    failsWith: isGuard(hook) && !byBridge ? DENIAL : COULD_NOT_START,
  });
}

function specOf(draft: Draft, hook: Hook, format: HookFormat, startsInRoot: boolean): LaunchSpec {
  const { command = '', args, cwd, env = {}, inputs: given = [] } = scriptOf(draft, hook, format).script;
  const inputs: LaunchSpec['inputs'] = {
    [BRIDGE_VARIABLES.session]: {},
    ...Object.fromEntries(given.map(({ name, ...input }) => [name, input])),
  };
  const variables = new Map<string | undefined, Piece>([
    ...Object.entries(BRIDGE_VARIABLES).map(([meaning, name]) => [name, PIECES[meaning as Surrounding]] as const),
    ...Object.entries(format.variables).map(([name, meaning]) => [name, PIECES[meaning]] as const),
    ...given.map(({ name, variable }) => [variable, { input: name }] as const),
  ]);
  const template = (text: string): Template =>
    joinPieces(
      text.split(/\$\{(\w+)\}/).map((word, index) => (index % 2 ? (variables.get(word) ?? { input: word }) : word)),
    );
  const base = startsInRoot ? ROOT : PIECES.project;
  const isAbsolute = cwd !== undefined && /^[/$]/.test(cwd);
  return {
    command: args ? template(command) : ['bash'],
    args: args ? args.map(template) : [['-c'], [command]],
    env: { ...Object.fromEntries([...variables].map(([name, piece]) => [name, [piece]])), ...mapValues(env, template) },
    cwd: isAbsolute ? template(cwd) : cwd ? [base, ...template(`/${cwd}`)] : startsInRoot ? [ROOT] : undefined,
    inputs,
  };
}

/**
 * Makes each handler of a placed hook document start the wrapper, with none of its own variables or folders, which would
 * act on the wrapper. The result gives the command that now stands for a hook's.
 */
export function confineOwnHooks(
  draft: Draft,
  source: Part,
  placedAt: string | undefined,
  format: HookFormat,
): (hook: Hook) => string | undefined {
  const { path, field = '' } = source;
  const parsed = placedAt ? parseJson(textOf(draft.files.get(placedAt)) ?? '') : undefined;
  const inline = path === undefined ? structuredClone(draft.fields[field]) : undefined;
  const whole = parsed && 'value' in parsed ? parsed.value : inline;
  const commands = new Map<string, string>();
  const keyOf = ({ nativeEvent, matcher, command, args }: Hook) =>
    JSON.stringify([nativeEvent, matcher, command, args]);

  for (const document of [whole].flat().filter(isObject)) {
    for (const hook of readHooks(document, source, format).filter(({ command }) => command !== undefined)) {
      const command = `sh ${shellWord(confineHook(draft, hook, format, false))}`;
      const handler = hook.at.reduce((value, step) => value[step] as JsonObject, document);
      for (const key of Object.keys(filterEntries(handler, (key, value) => saysHowToStart(format, key, value))))
        delete handler[key];
      handler.command = command;
      commands.set(keyOf(hook), command);
    }
  }
  if (commands.size > 0 && placedAt) draft.putJson(placedAt, whole);
  else if (commands.size > 0) draft.fields[field] = whole;
  return (hook) => commands.get(keyOf(hook));
}

function saysHowToStart({ handler, loading }: HookFormat, key: string, value: Json | undefined): boolean {
  const isSetting = typeof value === 'boolean' || positiveNumber(value) !== undefined;
  return handler?.keys.includes(key) === true && !isSetting && key !== 'event' && key !== loading?.conditionKey;
}
