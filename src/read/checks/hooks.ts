import { isObject, own } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { textOf } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { HookFormat } from '../../model/contract/hook-format.js';
import { ownFields } from '../../model/contract/own-files.js';
import type { Part } from '../../model/plugin.js';
import { overlayFolder } from '../../model/settings.js';
import type { Hook } from '../../model/vocabulary.js';
import { reportDuplicateKeys } from '../document.js';
import { peekJson } from '../formats.js';
import { describeFault, hookFaults } from '../parts/hook-faults.js';
import { neutralParts, placeOf } from '../parts/read.js';
import { builtInTools } from '../parts/tools.js';
import type { Check, Checking } from './check.js';
import { scriptFaults } from './hook-scripts.js';

/** Each hook must load in the client that it is written for, match something there, and reach its script. */
export const checkHooks: Check = (checking) => {
  const { plugin, adapters, findings } = checking;
  const { hooks } = neutralParts(plugin, adapters);
  for (const adapter of adapters) {
    const format = adapter.dialect?.formats?.hook;
    if (!format) continue;
    for (const source of plugin.parts.filter(({ kind, dialect }) => kind === 'hook' && dialect === adapter.id))
      checkDocuments(checking, adapter, format, source);

    for (const hook of hooks.filter(({ dialect, faults }) => dialect === adapter.id && faults.length === 0)) {
      const name = `The hook ${hook.name}`;
      const place = placeOf(hook);
      if (namesOnlyForeignTools(hook, format, adapters))
        findings.report('hook-misread', place, `${name} never fires: ${adapter.label} has no such tool.`);
      for (const { cause, hint } of scriptFaults(checking, hook, format))
        findings.report('hook-script-unreachable', place, `${name} fails in ${adapter.label}: ${cause}.`, { hint });
    }
  }
};

function checkDocuments(checking: Checking, adapter: Adapter, format: HookFormat, { file, path, field = '' }: Part) {
  const { plugin, tree, findings } = checking;
  const isInline = path === undefined;
  const documents = (isInline ? [ownFields(plugin, adapter)[field]].flat() : [peekJson(tree, file)]).filter(isObject);
  for (const fault of documents.flatMap((document) => hookFaults(document, format, isInline))) {
    const place = isInline ? { file } : { file, at: fault.at };
    const code = fault.effect === 'misread' ? 'hook-misread' : 'hook-invalid';
    findings.report(code, place, describeFault(adapter.label, fault));
  }
}

/** A matcher that was copied from another client's file, such as `Bash` where the tool is `Shell`. */
function namesOnlyForeignTools(hook: Hook, format: HookFormat, adapters: readonly Adapter[]): boolean {
  const { event, matcher, condition, firesFor, nativeEvent } = hook;
  const isOpen = format.loading?.takesForeignToolNames || own(format.events, nativeEvent)?.only || condition;
  if (!event?.endsWith('-tool') || !matcher || firesFor.length > 0 || isOpen) return false;
  const names = adapters.flatMap(({ dialect }) => {
    const tools = dialect?.formats?.hook?.tools;
    return tools ? builtInTools(tools).flatMap(([, each]) => each) : [];
  });
  const more = Object.values(format.moreTools ?? {}).flat();
  return matcher.split('|').every((branch) => names.includes(branch) && !more.includes(branch));
}

/** Of a key that stands twice in a client's own JSON file, every client takes only the last. */
export const checkDuplicateKeys: Check = (checking) => {
  const { plugin, adapters } = checking;
  const parts = plugin.parts.flatMap(({ file, path }) => (path === undefined ? [] : [file]));
  const manifests = adapters.flatMap(
    ({ id, dialect }) => dialect?.manifests.map((path) => `${overlayFolder(id)}/${path}`) ?? [],
  );
  for (const file of new Set([...parts, ...manifests].filter((path) => path.endsWith('.json'))))
    reportDuplicateKeys(checking, file, parseJson(textOf(plugin.files.get(file)) ?? ''));
};
