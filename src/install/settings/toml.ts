// Edits whole tables of a TOML file, which is all that any client needs there.

import { requirePackage } from '../../base/require-package.js';
import { asObject, type Json } from '../../base/text/json.js';
import { escapeRegExp } from '../../base/text/words.js';
import { valueAt } from './edit.js';
import type { Syntax } from './syntax.js';

const toml = () => requirePackage<typeof import('smol-toml')>('smol-toml');

function parse(text: string): ReturnType<Syntax['parse']> {
  try {
    // No setting that plugport reads is a number too large for JSON.
    const asJson = (_: string, value: unknown) => (typeof value === 'bigint' ? String(value) : value);
    return { value: JSON.parse(JSON.stringify(toml().parse(text, { integersAsBigInt: 'asNeeded' }), asJson)) };
  } catch (error) {
    const { message, line = 1 } = error as Error & { line?: number };
    const offset = text.split('\n', line).join('\n').length;
    return {
      fault: {
        cause: message
          .split('\n', 1)
          .join('')
          .replace(/^.*?: /, ''),
        offset,
      },
    };
  }
}

export const tomlSyntax: Syntax = {
  parse,
  blankAt: () => undefined,
  insert(text, at, key = '', value) {
    const tables = [...at, key].reduceRight<Json>((inner, step) => ({ [step]: inner }), value);
    const added = `${text && '\n'}${toml().stringify(tables)}`;
    return text + (text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added);
  },
  cut(text, at, member) {
    const header = [...at, String(member)].map((step) => `["']?${escapeRegExp(step)}["']?`).join('\\.');
    const found = new RegExp(`(^|\\r?\\n)\\[${header}\\][^\\n]*(?:\\n[ \\t]*\\w[^\\n]*)*\\n?`).exec(text);
    if (!found) return text;
    const end = found.index + found[0].length;
    const [before, after] = [text.slice(0, found.index), text.slice(end)];
    // What follows must still start a line. The first table in a file came with no line break before it.
    if (before === '') return after.replace(/^\r?\n/, '');
    return before + (/^$|^\r?\n/.test(after) || before.endsWith('\n') ? '' : found[1]) + after;
  },
  isEmpty(text, at) {
    const parsed = parse(text);
    return 'value' in parsed && Object.keys(asObject(valueAt(parsed.value, at))).length === 0;
  },
  cutRoot: (text) => text,
};
