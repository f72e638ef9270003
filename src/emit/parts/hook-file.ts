import { asObject, filterEntries, formatJson, isObject, type JsonObject } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { textOf } from '../../base/tree/file.js';
import type { DeclaredHook, HookDocument, HookFormat, NativeEvent } from '../../model/contract/hook-format.js';
import type { PartOutput } from './part-output.js';

/** Adds hooks to the one hook document that the client reads, after any that the author wrote there. */
export function declareHooks(
  output: PartOutput,
  { events }: HookFormat,
  format: HookDocument,
  declared: readonly DeclaredHook[],
): void {
  const { draft } = output;
  const { field } = format;
  const entryOf = ({ event, ...handler }: DeclaredHook) =>
    format.entry({ ...handler, event: (events[event] as NativeEvent).is, eventName: event });
  if (field && format.isList) {
    draft.fields[field] = [draft.fields[field] ?? [], declared.map(entryOf)].flat();
    return;
  }
  const extend = (document: JsonObject): JsonObject => {
    const { hooks: _, ...bare } = document;
    const isWrapped = isObject(document.hooks);
    const hooks = isWrapped
      ? { ...asObject(document.hooks) }
      : filterEntries(bare, (_name, value) => Array.isArray(value));
    for (const hook of declared) hooks[hook.event] = [hooks[hook.event] ?? [], entryOf(hook)].flat();
    return { ...format.header, ...(isWrapped && bare), hooks };
  };

  const ownParts = draft.parts.filter(({ kind }) => kind === 'hook');
  const inline = field && ownParts.some(({ path }) => path === undefined) ? draft.fields[field] : undefined;
  if (field && isObject(inline)) {
    draft.fields[field] = extend(inline);
    return;
  }
  // Where a manifest's field replaces the default file, the client reads only the author's.
  const ownPath = field && ownParts.find(({ placedAt }) => placedAt)?.placedAt;
  const path = ownPath ?? output.path(format.file);
  const parsed = parseJson(textOf(draft.files.get(path)) ?? '');
  output.put('hook', path, path, formatJson(extend('value' in parsed ? asObject(parsed.value) : {})));
  if (field && !ownPath && draft.fields[field] !== undefined) draft.fields[field] = `./${path}`;
}
