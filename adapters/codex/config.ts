import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import { escapeRegExp, type JsonObject } from '../../src/adapter/data.js';
import { leftAlone, SettingsFile, valueAt, writeAtomically } from '../../src/adapter/installing.js';

/** Codex keeps the comments and order of its configuration, but not a byte order mark or its line ends. */
export async function keepingForm(file: string, edit: () => Promise<unknown>): Promise<void> {
  const before = existsSync(file) ? readFileSync(file, 'utf8') : '';
  try {
    await edit();
  } finally {
    const after = existsSync(file) ? readFileSync(file, 'utf8') : '';
    let text = before.startsWith('\ufeff') ? after.replace(/^\ufeff?/, '\ufeff') : after;
    if (/[^\n\ufeff]$/.test(before)) text = text.replace(/\r?\n$/, '');
    if (before.includes('\r\n') && !/(?<!\r)\n/.test(before)) text = text.replace(/\r?\n/g, '\r\n');
    if (text !== after) writeAtomically(file, text);
  }
}

/** `plugin add` always enables, and no command disables. */
export function disablePlugin(file: string, id: string): void {
  const config = new SettingsFile(file);
  const entry = new RegExp(
    `(["']${escapeRegExp(id)}["'](?:(?!\\n\\s*\\[)[^])*?(?:^|[{,.])\\s*enabled\\s*=\\s*)true`,
    'm',
  );
  const text = (config.text ?? '').replace(entry, '$1false');
  if (valueAt(parse(text, { integersAsBigInt: 'asNeeded' }) as JsonObject, ['plugins', id, 'enabled']) !== false) {
    throw leftAlone(file, `writes the table of ${id} in a way that plugport cannot edit safely`);
  }
  config.write(text);
}
