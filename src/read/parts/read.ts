import { LIMITS } from '../../base/limits.js';
import { asObject, asString, isObject, type JsonObject, unlessEmpty } from '../../base/text/json.js';
import { longValueIn } from '../../base/text/long-values.js';
import { parseJson } from '../../base/text/parse-json.js';
import { quote } from '../../base/text/words.js';
import { readText, textFile } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { ownFields } from '../../model/contract/own-files.js';
import type { PartFormats } from '../../model/contract/part-formats.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import { anyOf, placeholdersFor } from '../../model/placeholders.js';
import type { Part, Plugin } from '../../model/plugin.js';
import { adapterFor } from '../../model/registry.js';
import type { NeutralPart, NeutralParts, PartDocument, UnreadablePart } from '../../model/vocabulary.js';
import { readPromptText } from '../prompt-text.js';
import { parsePartDocument } from './document.js';
import { readAgent, readCommand, readRule } from './read-documents.js';
import { readHooks } from './read-hooks.js';

const cache = new WeakMap<Plugin, NeutralParts>();

/**
 * A plugin's commands, agents, hook handlers and rules in the neutral vocabulary, in the order of the adapters.
 * A file that serves two dialects is listed for each.
 */
export function neutralParts(plugin: Plugin, adapters: readonly Adapter[]): NeutralParts {
  const cached = cache.get(plugin);
  if (cached) return cached;
  const root = anyOf(placeholdersFor('root', adapters));
  const read = plugin.parts.flatMap((source) => {
    const adapter = adapterFor(adapters, source.dialect);
    return adapter ? readPart(plugin, source, adapter, root) : [];
  });
  const readable = read.filter((part) => 'kind' in part);
  const parts: NeutralParts = {
    commands: namedAlike(namedApart(readable.filter((part) => part.kind === 'command'))),
    agents: namedAlike(namedApart(readable.filter((part) => part.kind === 'agent'))),
    hooks: namedApart(readable.filter((part) => part.kind === 'hook')),
    rules: namedAlike(namedApart(readable.filter((part) => part.kind === 'rule'))),
    unreadable: read.filter((part) => 'cause' in part),
  };
  cache.set(plugin, parts);
  return parts;
}

function readPart(plugin: Plugin, source: Part, adapter: Adapter, root: RegExp): (NeutralPart | UnreadablePart)[] {
  const formats = adapter.dialect?.formats ?? {};
  if (!(source.kind in formats)) return [];
  if (source.path === undefined) {
    const held = ownFields(plugin, adapter)[source.field ?? ''];
    if (source.kind === 'rule' && formats.rule) {
      const body = formats.rule.inWords?.(source.field ?? '', held, plugin.manifest.name) ?? held;
      if (typeof body === 'string')
        return [readRule({ plugin, source, document: { fields: {}, body }, root }, formats.rule)];
    }
    return [held]
      .flat()
      .filter(isObject)
      .flatMap((value) => readInline(plugin, source, value, formats, root));
  }
  const file = plugin.files.get(source.file);
  if (!file) return [{ source, cause: 'does not ship' }];
  const content = source.kind === 'hook' ? readText(file, LIMITS.definitionBytes) : readPromptText(file);
  if ('fault' in content) return [{ source, cause: content.fault }];
  const { command, agent, hook, rule } = formats;

  if (source.kind === 'hook' && hook) {
    const parsed = parseJson(content.text);
    if ('fault' in parsed)
      return [{ source, cause: `is not valid JSON: ${parsed.fault.cause}`, offset: parsed.fault.offset }];
    const long = longValueIn(parsed.value);
    if (long) return [{ source, cause: long.cause }];
    return isObject(parsed.value) ? readHooks(parsed.value, source, hook) : [{ source, cause: 'is not a JSON object' }];
  }
  const promptKey = source.kind === 'agent' ? agent?.loose?.promptKey : undefined;
  const document =
    source.kind === 'rule' && !rule?.read
      ? { fields: {}, body: content.text.replaceAll('\r\n', '\n') }
      : parsePartDocument(source.file, content.text, [command?.keys?.argumentHint ?? []].flat(), promptKey);
  if ('cause' in document) return [{ source, cause: document.cause }];
  const reading = { plugin, source, document, root };
  if (source.kind === 'command' && command) return [readCommand(reading, command)];
  if (source.kind === 'agent' && agent) {
    if (!hasStrayRestriction(document)) return [readAgent(reading, agent)];
    return [{ source, cause: 'lists its tools outside its frontmatter, which a first line of "---" must open' }];
  }
  return rule ? [readRule(reading, rule)] : [];
}

/** Fields that no fence marks as frontmatter are only part of the prompt. Those in a later code block are an example. */
function hasStrayRestriction({ fields, body }: PartDocument): boolean {
  const [start = ''] = body.replace(/^\s*```/, '').split('```', 1);
  return !unlessEmpty(fields) && /^(?:name|description):/m.test(start) && /^(?:disallowedT|t)ools:/m.test(start);
}

/** A manifest may hold a hook document, or commands by name. */
function readInline(
  plugin: Plugin,
  source: Part,
  value: JsonObject,
  { command, hook }: PartFormats,
  root: RegExp,
): (NeutralPart | UnreadablePart)[] {
  if (source.kind === 'hook' && hook) return readHooks(value, source, hook);
  if (source.kind !== 'command' || !command) return [];
  return Object.entries(value).map(([name, entry]) => {
    const { content, source: path, ...fields } = asObject(entry);
    const file =
      typeof content === 'string' ? textFile(content) : plugin.files.get(insidePath(asString(path) ?? '') ?? '');
    const read = file ? readPromptText(file) : { fault: 'has no "content" or "source" file' };
    const parsed = 'fault' in read ? { cause: read.fault } : parsePartDocument('', read.text);
    if ('cause' in parsed) return { source, cause: `declares the command ${quote(name)}, which ${parsed.cause}` };
    const document = { ...parsed, fields: { ...parsed.fields, ...fields } };
    return { ...readCommand({ plugin, source, document, root }, command), name };
  });
}

/** Numbers the parts that share a name within one dialect. `a.md` beside `a.mdc` is one part, written for two readers. */
function namedApart<T extends NeutralPart>(parts: readonly T[]): T[] {
  const taken = new Set<string>();
  const suffixes = new Map<string, number>();
  const twins = new Map<string, string>();
  return parts.map((part) => {
    const key = (name: string) => `${part.dialect} ${name}`;
    let [name, suffix] = [part.name, suffixes.get(key(part.name)) ?? 1];
    const stem = key(`${part.name} ${part.file.replace(/\.\w+$/, '')}`);
    const twin = part.kind === 'hook' ? undefined : twins.get(stem);
    while (!twin && taken.has(key(name))) name = `${part.name}-${++suffix}`;
    name = twin ?? name;
    twins.set(stem, name);
    suffixes.set(key(part.name), suffix);
    taken.add(key(name));
    return name === part.name || part.kind === 'hook' ? { ...part, name } : { ...part, name, ownName: part.name };
  });
}

/** One client names a part by its file, and another by a field or a folder. It is still one part, under its first name. */
function namedAlike<T extends NeutralPart>(parts: readonly T[]): T[] {
  const firstByMark = new Map<string, T>();
  const taken = new Set(parts.map(({ dialect, name }) => `${dialect} ${name}`));
  return parts.map((part) => {
    const { dialect, source } = part;
    const marks = source.path === undefined ? [] : [`file ${source.file}`, `stem ${source.name}`];
    const [first] = marks.flatMap((mark) => firstByMark.get(mark) ?? []);
    const isRenamed = first && !taken.has(`${dialect} ${first.name}`);
    const named = isRenamed ? { ...part, name: first.name, ownName: part.name } : part;
    taken.add(`${dialect} ${named.name}`);
    for (const mark of marks) if (!firstByMark.has(mark)) firstByMark.set(mark, named);
    return named;
  });
}

export function allParts({ commands, agents, hooks, rules }: NeutralParts): NeutralPart[] {
  return [...commands, ...agents, ...hooks, ...rules];
}

/** Where a part is written. */
export function placeOf(part: NeutralPart): Place {
  return part.kind === 'hook' && part.source.path !== undefined
    ? { file: part.file, at: part.at }
    : { file: part.file };
}
