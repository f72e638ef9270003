import { LIMITS } from '../../base/limits.js';
import { isObject, own } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { textOf } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { HookFormat } from '../../model/contract/hook-format.js';
import { ownFields } from '../../model/contract/own-files.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import type { Part } from '../../model/plugin.js';
import { adapterFor } from '../../model/registry.js';
import { overlayFolder } from '../../model/settings.js';
import type { Hook, HookFault } from '../../model/vocabulary.js';
import { reportDuplicateKeys } from '../document.js';
import { peekJson } from '../formats.js';
import { describeFault, hookFaults } from '../parts/hook-faults.js';
import { neutralParts, placeOf } from '../parts/read.js';
import { readHooks } from '../parts/read-hooks.js';
import { builtInTools } from '../parts/tools.js';
import { skillDialects } from '../skills/dialects.js';
import type { Check, Checking } from './check.js';
import { scriptFaults } from './hook-scripts.js';

/** Each hook must load in the client that it is written for, match something there, and reach its script. */
export const checkHooks: Check = (checking) => {
  const { plugin, adapters } = checking;
  const { hooks } = neutralParts(plugin, adapters);
  for (const adapter of adapters) {
    const format = adapter.dialect?.formats?.hook;
    if (!format) continue;
    for (const source of plugin.parts.filter(({ kind, dialect }) => kind === 'hook' && dialect === adapter.id))
      checkDocuments(checking, adapter, format, source);

    for (const hook of hooks.filter(({ dialect }) => dialect === adapter.id))
      checkHandler(checking, adapter, format, hook, placeOf(hook));
  }
};

/** Likewise the hooks in a skill's frontmatter. */
export const checkSkillHooks: Check = (checking) => {
  const { plugin, adapters, findings } = checking;
  const { host, keys } = skillDialects(adapters);
  const [adapter, format] = [adapterFor(adapters, host?.id), host?.hook];
  const [key] = [...keys].find(([, setting]) => setting === 'hooks') ?? [];
  if (!adapter || !format || !key) return;
  for (const { name, file, frontmatter } of plugin.skills.filter((skill) => isObject(skill.frontmatter[key]))) {
    const [document, place] = [{ hooks: frontmatter[key] }, { file, at: [key] }];
    for (const fault of hookFaults(document, format, true))
      findings.report(codeOf(fault), place, describeFault(adapter.label, fault));
    for (const hook of readHooks(document, { kind: 'hook', name, dialect: adapter.id, file }, format))
      checkHandler(checking, adapter, format, hook, place);
  }
};

const codeOf = ({ effect }: HookFault) => (effect === 'misread' ? 'hook-misread' : 'hook-invalid');

function checkHandler(checking: Checking, { label }: Adapter, format: HookFormat, hook: Hook, place: Place): void {
  const { findings, adapters } = checking;
  if (hook.faults.length > 0) return;
  const name = `The hook ${hook.name}`;
  if (namesOnlyForeignTools(hook, format, adapters))
    findings.report('hook-misread', place, `${name} never fires: ${label} has no such tool.`);
  for (const { cause, hint } of scriptFaults(checking, hook, format))
    findings.report('hook-script-unreachable', place, `${name} fails in ${label}: ${cause}.`, { hint });
}

function checkDocuments(checking: Checking, adapter: Adapter, format: HookFormat, { file, path, field = '' }: Part) {
  const { plugin, tree, findings } = checking;
  const isInline = path === undefined;
  const documents = (isInline ? [ownFields(plugin, adapter)[field]].flat() : [peekJson(tree, file)]).filter(isObject);
  for (const fault of documents.flatMap((document) => hookFaults(document, format, isInline))) {
    const place = isInline ? { file } : { file, at: fault.at };
    findings.report(codeOf(fault), place, describeFault(adapter.label, fault));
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
    reportDuplicateKeys(checking, file, parseJson(textOf(plugin.files.get(file), LIMITS.definitionBytes) ?? ''));
};
