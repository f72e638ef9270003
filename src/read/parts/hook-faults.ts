import { asObject, asString, isObject, type Json, type JsonObject, type JsonPath, own } from '../../base/text/json.js';
import { didYouMean, quote, sentenceList } from '../../base/text/words.js';
import type { FaultLevel, HookFormat, HookLoading, ValueRule } from '../../model/contract/hook-format.js';
import type { HookFault } from '../../model/vocabulary.js';
import { quickPattern } from './quick-pattern.js';
import { builtInTools, watchedTools } from './tools.js';

const rule = (wanted: string, accepts: ValueRule['accepts']): ValueRule => ({ wanted, accepts });

export const VALUE = {
  text: rule('text', (value) => typeof value === 'string'),
  texts: rule('a list of texts', (value) => Array.isArray(value) && value.every((item) => typeof item === 'string')),
  flag: rule('true or false', (value) => typeof value === 'boolean'),
  positive: rule('a number above 0', (value) => typeof value === 'number' && value > 0),
  whole: rule('a whole number', (value) => Number.isInteger(value) && Number(value) >= 0),
  oneOf: (...words: string[]) =>
    rule(sentenceList(words.map(quote), 'or'), (value) => words.some((word) => word === value)),
};

/** In a manifest, the events need no `hooks` around them. */
export function hookFaults(document: JsonObject, format: HookFormat, isInline: boolean): HookFault[] {
  const { loading } = format;
  if (!loading || loading.isForeign?.(document)) return [];
  const known = [...Object.keys(format.events), ...(format.otherBlockingEvents ?? []), ...loading.otherEvents];
  const voids = (cause: string): HookFault[] => [{ at: [], cause, effect: 'voids' }];

  const isWrapped = isObject(document.hooks);
  if (!isWrapped && document.hooks !== undefined) return voids('"hooks" must be an object with a list for each event.');
  if (!isWrapped && !isInline && !loading.takesBareEvents)
    return known.some((event) => Object.hasOwn(document, event)) ? voids('The events must stand inside "hooks".') : [];
  const refusal = isWrapped ? loading.refuses?.(document) : undefined;

  const faults = Object.entries(isWrapped ? asObject(document.hooks) : document).flatMap(([event, entries]) => {
    const at = isWrapped ? ['hooks', event] : [event];
    if (known.includes(event)) return eventFaults(format, loading, event, entries, at);
    if (![entries].flat().some(isObject)) return [];
    const cause = [`There is no event ${quote(event)}.`, didYouMean(event, known)].filter(Boolean).join(' ');
    return [{ at, cause, effect: loading.voidsAll(event, 'event') ? 'voids' : 'misread' } as const];
  });
  return refusal ? [...voids(refusal), ...faults] : faults;
}

function eventFaults(
  format: HookFormat,
  loading: HookLoading,
  event: string,
  entries: Json | undefined,
  eventAt: JsonPath,
): HookFault[] {
  const refused = (level: FaultLevel, at: JsonPath, cause: string): HookFault[] => [
    { at, cause, effect: loading.voidsAll(event, level) ? 'voids' : 'skipped' },
  ];
  const handlerFaults = (handler: Json, matcher: Json | undefined, at: JsonPath): HookFault[] => {
    if (!isObject(handler)) return refused('handler', at, `A handler of ${event} must be an object.`);
    const refusal = typeFault(loading, handler) ?? valueFault(loading, { ...handler, matcher });
    if (refusal) return refused('handler', at, refusal);
    const written = asString(matcher) ?? '';
    const cause = permissionRuleFault(format, written) ?? misreading(loading, event, handler, written);
    return cause ? [{ at, cause, effect: 'misread' }] : [];
  };

  if (!Array.isArray(entries)) return refused('list', eventAt, `${event} must be a list, in [ and ].`);
  return entries.flatMap((entry, index) => {
    const at = [...eventAt, index];
    const { hooks, matcher } = asObject(entry);
    if (Array.isArray(hooks))
      return hooks.flatMap((handler, inner) => handlerFaults(handler, matcher, [...at, 'hooks', inner]));
    if (loading.takesLoneHandlers) return handlerFaults(entry, matcher, at);
    return refused('group', at, `An entry of ${event} must hold its handlers in a list named "hooks".`);
  });
}

function typeFault({ types, defaultType }: HookLoading, handler: JsonObject): string | undefined {
  const type = handler.type ?? defaultType;
  const needed = typeof type === 'string' ? own(types, type) : undefined;
  if (!needed) return `A handler's "type" must be ${sentenceList(Object.keys(types).map(quote), 'or')}.`;
  const hasOne = needed.length === 0 || needed.some((key) => typeof handler[key] === 'string');
  return hasOne ? undefined : `A handler of type "${type}" needs text in ${sentenceList(needed.map(quote), 'or')}.`;
}

function valueFault({ values = {} }: HookLoading, fields: JsonObject): string | undefined {
  const [key, broken] =
    Object.entries(values).find(([each, { accepts }]) => (fields[each] ?? null) !== null && !accepts(fields[each])) ??
    [];
  return broken && `"${key}" must be ${broken.wanted}.`;
}

function misreading(loading: HookLoading, event: string, handler: JsonObject, matcher: string): string | undefined {
  const { argsBeside, misreads } = loading;
  if (handler.args !== undefined && !(argsBeside && handler[argsBeside] !== undefined))
    return 'The command is started without its "args". Write them into it.';
  if (!/^\**$/.test(matcher) && !isExpression(matcher))
    return `The matcher ${quote(matcher)} is no regular expression, so it matches nothing.`;
  return misreads?.(event, handler, matcher);
}

/** `Bash(rm *)` reads as an expression for a tool named "Bashrm". `Bash(Output)` and `Bash(.*)` are meant as one. */
function permissionRuleFault(format: HookFormat, matcher: string): string | undefined {
  const [, written = '', tool = ''] = /(?:^|\|) *((\w+)\((?![A-Z_][\w|]*\))[^()]+\))(?= *(?:$|\|))/.exec(matcher) ?? [];
  if (!tool || !builtInTools(watchedTools(format)).some(([, names]) => names.includes(tool))) return undefined;
  if (isExpression(matcher) && (quickPattern(matcher)?.test(tool) ?? true)) return undefined;
  const key = format.loading?.conditionKey;
  const rest = key ? `give the handler "${key}": ${quote(written)}` : 'let the script test the arguments';
  return `A matcher tests only the tool's name, so ${quote(written)} never fires. Match "${tool}", and ${rest}.`;
}

export function isExpression(text: string): boolean {
  try {
    new RegExp(text);
    return true;
  } catch {
    return false;
  }
}

/** What a client does about a fault, and the fault. */
export function describeFault(label: string, { cause, effect }: HookFault): string {
  const outcome = {
    voids: 'loads none of the hooks that are declared together here',
    skipped: 'skips this hook',
    misread: 'will not run this hook as it is meant',
  };
  return `${label} ${outcome[effect]}. ${cause}`;
}
