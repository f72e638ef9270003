import { applyEdits, type FormattingOptions, modify } from 'jsonc-parser';
import { lineBreakOf } from '../base/text/frontmatter.js';
import { asObject, isObject, isSameJson, type Json, type JsonObject, type JsonPath, own } from '../base/text/json.js';
import { looseValue } from '../base/text/parse-json.js';
import { type Files, hasByteOrderMark, jsonFile, type PluginFile, textFile, textOf } from '../base/tree/file.js';

/** A JSON file that holds `wanted`. Only what differs is rewritten, so comments, order and layout survive. */
export function editedJson(file: PluginFile | undefined, wanted: unknown): PluginFile {
  const text = textOf(file) ?? '';
  const old = looseValue(text);
  if (!file || old === undefined) return jsonFile(wanted);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: lineBreakOf(text) };
  const edited = edit(text, [], old, JSON.parse(JSON.stringify(wanted)), formattingOptions);
  return edited === text ? file : textFile((hasByteOrderMark(file, text) ? '\ufeff' : '') + edited, file.executable);
}

function edit(
  text: string,
  at: JsonPath,
  old: Json | undefined,
  wanted: Json | undefined,
  formattingOptions: FormattingOptions,
): string {
  if (old !== undefined && wanted !== undefined && isSameJson(old, wanted)) return text;
  const into = (edited: string, key: string | number, from: Json | undefined, to: Json | undefined) =>
    edit(edited, [...at, key], from, to, formattingOptions);
  if (isObject(old) && isObject(wanted)) {
    const keys = [...new Set([...Object.keys(wanted), ...Object.keys(old)])];
    return keys.reduce((edited, key) => into(edited, key, own(old, key), own(wanted, key)), text);
  }
  if (Array.isArray(old) && Array.isArray(wanted) && wanted.length >= old.length) {
    return wanted.reduce<string>((edited, item, index) => into(edited, index, old[index], item), text);
  }
  // Formatting would spread to the rest of the line, which a changed word does not need.
  const isWord = old !== undefined && wanted !== undefined && typeof wanted !== 'object';
  return applyEdits(text, modify(text, [...at], wanted, isWord ? {} : { formattingOptions }));
}

/** The object in a client's JSON file. */
export function jsonObjectIn(file: PluginFile | undefined): JsonObject {
  return asObject(looseValue(textOf(file) ?? ''));
}

/** The object in the first of these files that a bundle has. */
export function firstJsonOf(files: Files, paths: readonly string[] = []): JsonObject {
  return jsonObjectIn(paths.map((path) => files.get(path)).find(Boolean));
}
