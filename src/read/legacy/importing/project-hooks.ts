import { asObject, isObject, type Json, type JsonObject, type JsonPath, own } from '../../../base/text/json.js';
import { shellWord } from '../../../base/text/words.js';
import { jsonFile } from '../../../base/tree/file.js';
import { insidePath } from '../../../base/tree/tree.js';
import type { HookFormat } from '../../../model/contract/hook-format.js';
import { type Change, cosmeticLoss, degraded, translated } from '../../../model/ledger.js';
import { overlayFolder } from '../../../model/settings.js';
import type { Hook } from '../../../model/vocabulary.js';
import { readHooks } from '../../parts/read-hooks.js';
import { ShellText } from '../../parts/shell.js';
import type { Gathering, ProjectClient } from './gathering.js';
import { Lifter } from './lift.js';
import type { ProjectFiles } from './project-files.js';
import { mapText } from './server-list.js';

/** Joins one client's hooks into its hook file of the plugin. `switchedOff` names those to leave out. */
export function gatherHooks(
  gathering: Gathering,
  files: ProjectFiles,
  { adapter }: ProjectClient,
  sources: ReadonlyMap<string, JsonObject>,
  switchedOff: readonly string[],
): void {
  const format = adapter.dialect?.formats?.hook;
  if (!format?.document) return;
  const events = new Map<string, Json[]>();
  for (const [source, table] of sources) {
    const isOn = (item: Json) => {
      const off = switchedOff.find((name) => name === (asObject(item).name ?? asObject(item).command));
      if (off)
        gathering.ledger.push(
          cosmeticLoss('field', `${source}: hooks`, 'A hook that the settings switch off is left out.'),
        );
      return !off;
    };
    const enabled = JSON.parse(JSON.stringify(table), (_, value) =>
      Array.isArray(value) ? value.filter(isOn) : value,
    );
    for (const [event, entries] of Object.entries<Json>(enabled))
      events.set(event, [...(events.get(event) ?? []), ...[entries].flat()]);
  }

  const { file: path, header } = format.document;
  const file = `${overlayFolder(adapter.id)}/${path}`;
  const document = { ...header, hooks: Object.fromEntries(events) };
  const hooks = readHooks(document, { kind: 'hook', name: path, path, dialect: adapter.id, file }, format);
  for (const hook of hooks) {
    const changes = [translated(`It is kept for ${adapter.label} at ${file}. It is not portable.`)];
    const handler = handlerAt(document, hook.at);
    relocate(files, format, hook, handler, changes);
    withoutKeys(gathering, hook, handler, changes);
    gathering.parts.push({ file, at: hook.at, changes });
  }
  const [only, ...others] = sources.keys();
  if (hooks.length > 0) gathering.put(others.length === 0 && only ? only : file, file, jsonFile(document));
}

function handlerAt(document: Json, at: JsonPath): JsonObject {
  return asObject(at.reduce((value: unknown, step) => (value as Record<string, unknown>)[step], document));
}

/** Has the handler find its scripts in the plugin, and start in the project as it did. */
function relocate(files: ProjectFiles, format: HookFormat, hook: Hook, handler: JsonObject, changes: Change[]): void {
  const base = insidePath(hook.cwd ?? '');
  const style = { spell: (path: string) => `${format.document?.root}/${path}`, base };
  const project = Object.keys(format.variables).find((name) => format.variables[name] === 'project');
  const movesOut = own(format.events, hook.nativeEvent)?.startsIn === 'root' && base !== undefined;
  const below = base ? `/${shellWord(base)}` : '';

  if (hook.args) {
    const words = [hook.command ?? '', ...hook.args];
    const word = (text: string, index: number) => {
      const before = `${words.slice(0, index).join(' ')} `.trimStart();
      return files.rewrite(before + text, style, changes).slice(files.rewrite(before, style, []).length);
    };
    const moved = words.map(word);
    for (const key of Object.keys(handler)) if (handler[key] === hook.command) handler[key] = moved[0];
    handler.args = moved.slice(1);
    if (movesOut) changes.push(degraded("It starts in the plugin's folder, not in the user's project."));
    return;
  }
  for (const [key, text] of Object.entries(handler)) {
    if (typeof text !== 'string' || (text !== hook.command && text !== hook.windowsCommand)) continue;
    const isWindows = text === hook.windowsCommand && (text !== hook.command || /^powershell$/.test(key));
    const rewritten = files.rewrite(text, { ...style, isShell: true }, changes);
    // To PowerShell a path in quotes is only text, unless it is called.
    const command = isWindows ? rewritten.replace(/^(?=")/, '& ') : rewritten;
    const enter = isWindows
      ? `Set-Location "$env:${project}${base ? `/${base.replace(/[`"$]/g, '`$&')}` : ''}"; `
      : `cd "$${project}"${below} || exit 1; `;
    handler[key] = movesOut ? enter + command : command;
  }
  if (!movesOut || hook.type !== 'command') return;
  if (hook.cwd !== undefined) delete handler.cwd;
  changes.push(
    translated("It changes to the user's project first, since a plugin's hooks start in the plugin's folder."),
  );
}

/** A hook gets the user's environment, so a variable takes a key's place. */
function withoutKeys({ values, context }: Gathering, hook: Hook, handler: JsonObject, changes: Change[]): void {
  const lifter = new Lifter(values, 'hook', true);
  const before = JSON.stringify(handler);
  for (const [key, value] of Object.entries(handler)) {
    if (isObject(value)) handler[key] = lifter.entry({ headers: value }).headers;
    else handler[key] = mapText(value, (text) => expanding(text, lifter.text(text, key)));
  }
  if (JSON.stringify(handler) === before) return;
  const note =
    'holds what looks like a key. It is not copied: a variable stands in its place, which the user must set.';
  context.findings.report('key-removed', { file: hook.file }, `Hook ${hook.name} ${note}`);
  changes.push(degraded(`It ${note}`));
}

/** Takes each new variable out of single quotes. */
function expanding(original: string, lifted: string): string {
  const known = new Set(original.match(/\$\{\w+\}/g));
  const before = new ShellText();
  return lifted.replace(/\$\{\w+\}/g, (variable, offset) => {
    before.append(lifted.slice(before.text.length, offset));
    return !known.has(variable) && before.openQuote === "'" ? `'"${variable}"'` : variable;
  });
}
