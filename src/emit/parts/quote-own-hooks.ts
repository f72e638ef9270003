import { isObject, type Json } from '../../base/text/json.js';
import { parseJson } from '../../base/text/parse-json.js';
import { type PluginFile, textOf } from '../../base/tree/file.js';
import type { Draft } from '../../model/contract/draft.js';
import { folderSpellings } from '../../model/contract/hook-format.js';
import { type Change, degraded, dropped, type LedgerEntry, ledgerEntry, translated } from '../../model/ledger.js';
import type { Part } from '../../model/plugin.js';
import type { NeutralPart } from '../../model/vocabulary.js';
import { describeFault } from '../../read/parts/hook-faults.js';
import { quotePaths } from '../../read/parts/shell.js';
import { formatsOf } from './account.js';

const QUOTED = "The plugin's folder is put in quotes in its command, since the path may hold a space.";
const UNQUOTED = "Its command fails where the plugin's path holds a space. Put the path in double quotes.";

/** A part as the bundle holds it, and how that differs from what its author meant. */
export type Fitted = { part: NeutralPart; changes: Change[] };

/**
 * Quotes the plugin's folder in the commands of a placed hook document, which must still hold all its handlers.
 * The result tells how each part of it fares in its own client.
 */
export function fitOwnHooks(
  draft: Draft,
  source: Part,
  placedAt: string | undefined,
  parts: readonly NeutralPart[],
): (part: NeutralPart) => Fitted {
  const format = formatsOf(draft, source.dialect)?.hook;
  const spellings = format ? folderSpellings(format) : [];
  const quoted = new Map<Json | undefined, string>();
  for (const part of parts) {
    if (part.kind !== 'hook' || part.command === undefined || part.args) continue;
    const command = quotePaths(part.command, spellings);
    if (command !== part.command) quoted.set(part.command, command);
  }
  if (quoted.size > 0) replaceCommands(draft, source, placedAt, quoted);

  return (part) => {
    if (part.kind !== 'hook') return { part, changes: [] };
    const command = part.args ? undefined : quoted.get(part.command);
    const faults = part.faults.map((fault) =>
      (fault.effect === 'misread' ? degraded : dropped)(describeFault(draft.label, fault)),
    );
    return command
      ? { part: { ...part, command }, changes: [...faults, translated(QUOTED)] }
      : { part, changes: faults };
  };
}

function replaceCommands(
  draft: Draft,
  { path, field = '' }: Part,
  placedAt: string | undefined,
  commands: ReadonlyMap<Json | undefined, string>,
): void {
  function replace(this: Json, _key: string, value: Json) {
    return isObject(this) && this.args === undefined ? (commands.get(value) ?? value) : value;
  }
  if (placedAt) draft.putJson(placedAt, JSON.parse(textOf(draft.files.get(placedAt)) ?? '', replace));
  else if (path === undefined) draft.fields[field] = JSON.parse(JSON.stringify(draft.fields[field]), replace);
  draft.patched = true;
}

/** Whether a bundle's file is the author's, but for the quotes that were added to its commands. */
export function differsOnlyInQuotes(written: PluginFile, placed: PluginFile): boolean {
  const [before, after] = [written, placed].map((file) => {
    const parsed = parseJson(textOf(file) ?? '');
    return 'value' in parsed ? JSON.stringify(parsed.value).replaceAll('\\"', '') : undefined;
  });
  return before !== undefined && before === after;
}

/** A ledger entry for a client that reads the author's own file, without those quotes. */
export function withoutQuotes(entry: LedgerEntry): LedgerEntry {
  if (entry.kind !== 'hook' || !entry.reason?.includes(QUOTED)) return entry;
  return ledgerEntry('hook', entry.name, [degraded(entry.reason.replace(QUOTED, UNQUOTED))]);
}
