import type { Part } from '../model/plugin.js';
import { asObject, asString, asText, isObject, type Json, type JsonObject, type JsonPath, own } from '../text/json.js';
import { escapeRegExp } from '../text/words.js';
import { unreadFields } from './document.js';
import type { HookFormat, NativeEvent } from './hook-format.js';
import { quickPattern } from './quick-pattern.js';
import { builtInTools } from './tools.js';
import type { Hook } from './vocabulary.js';

/** The handlers of a hook document, whether they stand in matcher groups or alone. They are not yet named apart. */
export function readHooks(document: JsonObject, source: Part, format: HookFormat): Hook[] {
  const top = isObject(document.hooks) ? ['hooks'] : [];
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
      at: [...top, nativeEvent, ...at],
      nativeEvent,
      event: event?.is,
      matcher,
      pattern,
      firesFor: event && !script.condition ? occasionsOf(event, format, pattern) : [],
      type: asString(handler.type) ?? 'command',
      target: asString(handler.url ?? handler.prompt ?? handler.tool),
      canBlock: blocks === true && !script.background,
      ...unreadFields(handler, keys, format.handler?.otherKeys),
      ...script,
    };
  };

  return Object.entries(top.length > 0 ? asObject(document.hooks) : document).flatMap(([event, entries]) =>
    objectsOf(entries).flatMap(([index, entry]) =>
      Array.isArray(entry.hooks)
        ? objectsOf(entry.hooks).map(([inner, handler]) => hook(event, handler, entry.matcher, [index, 'hooks', inner]))
        : [hook(event, entry, entry.matcher, [index])],
    ),
  );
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

function objectsOf(list: Json | undefined): [number, JsonObject][] {
  return Array.isArray(list) ? list.flatMap((item, index) => (isObject(item) ? [[index, item]] : [])) : [];
}

/** After a tool has run, a denial has nothing left to stop. */
export function canBlock({ is, answers }: NativeEvent): boolean {
  return answers?.deny !== undefined && is !== 'after-tool';
}

function patternOf(matcher: string | undefined, { matching }: HookFormat): string | undefined {
  if (matcher === undefined || matcher === '*' || matcher === '.*') return undefined;
  if (matching === 'names' && /^[\w|, -]+$/.test(matcher)) return `^(?:${matcher.trim().replace(/ *[|,] */g, '|')})$`;
  try {
    new RegExp(matcher);
  } catch {
    return `^${escapeRegExp(matcher)}$`;
  }
  return matching === 'whole' ? `^(?:${matcher})$` : matcher;
}

export function positiveNumber(value: Json | undefined): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined;
}

export function stringMap(value: Json | undefined): Record<string, string> | undefined {
  if (!isObject(value)) return undefined;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, asText(item)]));
}
