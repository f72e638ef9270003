import { asString, asText, isObject, type Json, type JsonObject, type JsonPath, own } from '../../base/text/json.js';
import { escapeRegExp } from '../../base/text/words.js';
import type { HookFormat, NativeEvent } from '../../model/contract/hook-format.js';
import type { Part } from '../../model/plugin.js';
import type { Hook, HookFault } from '../../model/vocabulary.js';
import { unreadFields } from './document.js';
import { hookFaults, isExpression } from './hook-faults.js';
import { quickPattern } from './quick-pattern.js';
import { builtInTools } from './tools.js';

/** The fields that say what a handler calls or asks, when it runs no command. */
export const CALL_FIELDS = ['url', 'prompt', 'tool'];

/** A document's events, with or without the `hooks` wrapper. A handler that names its own event is a document too. */
export function eventTable(document: JsonObject): { at: string[]; entries: JsonObject; isHandler?: boolean } {
  const { event } = document;
  if (typeof event === 'string' && Object.values(document).every((value) => typeof value !== 'object'))
    return { at: [], entries: { [event]: [document] }, isHandler: true };
  return isObject(document.hooks) ? { at: ['hooks'], entries: document.hooks } : { at: [], entries: document };
}

/** The handlers of a hook document, whether they stand in matcher groups or alone. They are not yet named apart. */
export function readHooks(document: JsonObject, source: Part, format: HookFormat): Hook[] {
  const { at: top, entries: table, isHandler } = eventTable(document);
  const faultsAt = faultFinder(hookFaults(document, format, source.path === undefined));
  const hook = (nativeEvent: string, handler: JsonObject, written: Json | undefined, at: JsonPath): Hook => {
    const event = own(format.events, nativeEvent);
    const matcher = asString(written) || undefined;
    const script = format.handler?.read(handler, event?.is) ?? {};
    const keys = ['type', 'matcher', ...(format.handler?.keys ?? [])];
    const pattern = patternOf(matcher, format);
    const blocks = event ? canBlock(event) : format.otherBlockingEvents?.includes(nativeEvent);
    return {
      kind: 'hook',
      name: pattern ? `${nativeEvent}(${matcher})` : nativeEvent,
      dialect: source.dialect,
      file: source.file,
      source,
      at: isHandler ? [] : [...top, nativeEvent, ...at],
      nativeEvent,
      event: event?.is,
      matcher,
      pattern,
      firesFor: event && !script.condition ? occasionsOf(event, format, pattern) : [],
      type: asString(handler.type) ?? 'command',
      target: asString(CALL_FIELDS.map((key) => handler[key]).find((value) => value !== undefined && value !== null)),
      canBlock: blocks === true && !script.background,
      faults: faultsAt([...top, nativeEvent, ...at]),
      ...unreadFields(handler, keys, format.handler?.otherKeys),
      ...script,
    };
  };

  const events = Object.entries(table).filter(
    ([event, entries]) => top.length > 0 || Array.isArray(entries) || own(format.events, event),
  );
  return events.flatMap(([event, entries]) =>
    objectsOf(entries).flatMap(([at, entry]) =>
      typeof entry.hooks === 'object'
        ? objectsOf(entry.hooks).map(([inner, handler]) =>
            hook(event, handler, entry.matcher, [...at, 'hooks', ...inner]),
          )
        : [hook(event, entry, entry.matcher, at)],
    ),
  );
}

/** Finds the faults that bear on a handler: the first that voids the document, or those on the way to it. */
function faultFinder(faults: readonly HookFault[]): (at: JsonPath) => HookFault[] {
  const fatal = faults.find(({ effect }) => effect === 'voids');
  const byPlace = new Map(faults.map((fault) => [JSON.stringify(fault.at), fault]));
  return (at) => (fatal ? [fatal] : at.flatMap((_, end) => byPlace.get(JSON.stringify(at.slice(0, end + 1))) ?? []));
}

function occasionsOf(
  { is, causes = {}, only, matches, tools }: NativeEvent,
  format: HookFormat,
  pattern = '',
): string[] {
  const expression = quickPattern(pattern);
  if (!expression) return [];
  if (!is.endsWith('-tool'))
    return Object.entries(causes).flatMap(([word, cause]) => (expression.test(word) ? [cause] : []));
  if (matches && pattern) return [];
  return builtInTools(tools ?? format.tools).flatMap(([tool, names]) =>
    (only?.includes(tool) ?? true) && names.some((name) => expression.test(name)) ? [tool] : [],
  );
}

/** The objects of a list, each with the way to it. One that stands in place of the list counts too. */
function objectsOf(list: Json | undefined): [JsonPath, JsonObject][] {
  if (isObject(list)) return [[[], list]];
  return Array.isArray(list) ? list.flatMap((item, index) => (isObject(item) ? [[[index], item]] : [])) : [];
}

/** After a tool has run, a denial has nothing left to stop. */
export function canBlock({ is, answers }: NativeEvent): boolean {
  return answers?.deny !== undefined && is !== 'after-tool';
}

/** Its silence lets a tool call or a prompt through. */
export const isGuard = ({ canBlock, event }: Hook) => canBlock && (event === 'before-tool' || event === 'prompt');

function patternOf(matcher: string | undefined, { matching }: HookFormat): string | undefined {
  if (matcher === undefined || /^\*+$/.test(matcher) || matcher === '.*') return undefined;
  if (matching === 'names' && /^[\w|, -]+$/.test(matcher))
    return `^(?:${matcher.trim().replace(/(?:(?<! ) +)?[|,] */g, '|')})$`;
  if (!isExpression(matcher)) return `^${escapeRegExp(matcher)}$`;
  return matching === 'whole' ? `^(?:${matcher})$` : matcher;
}

/** Digits in quotes say what their author meant, even where the hook's own client refuses them. */
export function positiveNumber(value: Json | undefined): number | undefined {
  const number = typeof value === 'string' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) && number > 0 ? number : undefined;
}

export function stringMap(value: Json | undefined): Record<string, string> | undefined {
  if (!isObject(value)) return undefined;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, asText(item)]));
}
