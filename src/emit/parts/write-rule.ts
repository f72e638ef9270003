import { quote, sentenceList } from '../../base/text/words.js';
import { textOf } from '../../base/tree/file.js';
import type { RuleFormat } from '../../model/contract/part-formats.js';
import { degraded, translated } from '../../model/ledger.js';
import { ROOT_PLACEHOLDER } from '../../model/standard.js';
import type { Rule } from '../../model/vocabulary.js';
import { formatPartDocument } from '../../read/parts/document.js';
import { outsideCode } from '../../read/parts/imports.js';
import { type Fate, waived } from './account.js';
import type { Bridge } from './bridge.js';
import type { PartOutput } from './part-output.js';
import { summaryOf, writePrompt } from './write-prompt.js';
import { writeSkill } from './write-skill.js';

export function writeRule(output: PartOutput, bridge: Bridge, rule: Rule): Fate {
  const fate = place(output, bridge, rule);
  if (rule.missingImports.length > 0) {
    fate.changes.push(degraded(`It imports ${sentenceList(rule.missingImports)}, which the package does not hold.`));
  }
  return fate;
}

function place(output: PartOutput, bridge: Bridge, rule: Rule): Fate {
  const format = output.formats.rule;
  if (rule.prompt.length === 0) return waived('It is empty.');
  if (format?.files?.scopes.includes(rule.scope)) return asFile(output, format, format.files, rule);
  if (rule.scope !== 'always' || !format?.context) return asSkill(output, rule);
  const { context } = format;
  return 'file' in context
    ? inContextFile(output, format, context, rule)
    : throughHook(output, bridge, context.hookCharacters, rule);
}

function asFile(output: PartOutput, format: RuleFormat, files: NonNullable<RuleFormat['files']>, rule: Rule): Fate {
  const { draft } = output;
  const name = output.claim('rule', rule.name.replace(/[^\w.-]+|^\.+/g, '-') || 'rule', files.file);
  const path = output.path(files.file(name));
  const { text, changes } = writePrompt(rule.prompt, { draft, syntax: format.syntax, path });
  const fields = files.fields?.({ ...rule, description: summaryOf(rule) }) ?? {};
  output.put('rule', name, path, formatPartDocument(path, fields, text), format.declaredBy);
  return { changes, as: { kind: 'rule', name } };
}

function inContextFile(
  output: PartOutput,
  format: RuleFormat,
  context: { file: string; caveat?: string; maxBytes?: number },
  rule: Rule,
): Fate {
  const { draft } = output;
  const { syntax, imports, declaredBy } = format;
  const path = output.path(context.file);
  const { text, changes } = writePrompt(rule.prompt, { draft, syntax, path });
  // Imports are inlined already, so what still looks like one is text.
  const plain = imports ? outsideCode(text, (prose) => prose.replace(new RegExp(imports, 'g'), '`$&`')) : text;
  const before = textOf(draft.files.get(path));
  const whole = `${before ? `${before.trimEnd()}\n\n` : ''}${plain}\n`;
  if (Buffer.byteLength(whole) > (context.maxBytes ?? Infinity)) {
    const fate = asSkill(output, rule);
    const limit = `${draft.label} ignores rules of more than ${context.maxBytes?.toLocaleString('en')} bytes in all.`;
    return { ...fate, changes: [degraded(limit), ...fate.changes] };
  }
  output.put('rule', rule.name, path, whole, declaredBy);
  return {
    changes: [translated(`Its text is in ${path}.`), ...changes, ...(context.caveat ? [degraded(context.caveat)] : [])],
  };
}

function throughHook(output: PartOutput, bridge: Bridge, limit: number, rule: Rule): Fate {
  const { text, changes } = writePrompt(rule.prompt, {
    draft: output.draft,
    syntax: { root: ROOT_PLACEHOLDER },
    path: rule.file,
  });
  for (const piece of inPieces(text, limit)) bridge.addContext(rule.name, piece);
  return {
    changes: [translated('A session-start hook gives its text to the model.'), ...bridge.conditions(), ...changes],
  };
}

/** Cuts at the last paragraph, line or word that fits. */
function* inPieces(text: string, limit: number): Generator<string> {
  let rest = text;
  while (rest.length > limit) {
    const ends = ['\n\n', '\n', ' '].map((gap) => rest.lastIndexOf(gap, limit));
    const end = ends.find((index) => index > limit / 2) ?? limit - (rest.slice(0, limit).isWellFormed() ? 0 : 1);
    yield rest.slice(0, end);
    rest = rest.slice(end).replace(/^\n+|^ /, '');
  }
  yield rest;
}

function asSkill(output: PartOutput, rule: Rule): Fate {
  const { label, plugin } = output.draft;
  const twin = plugin.skills.find(({ text }) =>
    text.replaceAll('\r\n', '\n').trimEnd().endsWith(`\n${rule.document.body.trim()}`),
  );
  if (twin && rule.scope !== 'always') {
    return {
      changes: [translated(`The skill ${quote(twin.name)} has its text.`)],
      as: { kind: 'skill', name: twin.name },
    };
  }
  const { scope, globs } = rule;
  const occasion = {
    always: 'Read this before any task. ',
    files: `Read this before working on files that match ${globs.join(', ')}. `,
    relevant: '',
    manual: '',
  }[scope];
  const { name, changes, as } = writeSkill(output, rule, {
    description: occasion + summaryOf(rule),
    userOnly: scope === 'manual',
  });
  const skill = `it is the skill ${quote(name)}`;
  const change = occasion
    ? degraded(
        `${label} has no rules that apply ${scope === 'files' ? 'by file' : 'always'} here, so ${skill}, which the model may not read.`,
      )
    : translated(`It is read on demand, so ${skill}.`);
  return { changes: [change, ...changes], as };
}
