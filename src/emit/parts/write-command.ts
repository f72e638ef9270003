import type { JsonObject } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import type { CommandFormat } from '../../model/contract/part-formats.js';
import { degraded, translated } from '../../model/ledger.js';
import type { Command } from '../../model/vocabulary.js';
import { formatPartDocument } from '../../read/parts/document.js';
import { type Fate, formatsOf } from './account.js';
import { type PartOutput, renaming } from './part-output.js';
import { summaryOf, writePrompt } from './write-prompt.js';
import { hasSkill, reportClash, writeSkill } from './write-skill.js';

export function writeCommand(output: PartOutput, command: Command): Fate {
  const { draft, formats } = output;
  const fate = formats.command ? asCommand(output, formats.command, command) : asSkill(output, command);
  // A grant is not translated: one client's tool is never quite another's.
  if (command.allowedTools.length > 0)
    fate.changes.push(translated(`Its tools are not approved in advance in ${draft.label}.`));
  return fate;
}

function asCommand(output: PartOutput, format: CommandFormat, command: Command): Fate {
  const { draft } = output;
  const { keys = {}, syntax } = format;
  const steps = command.name.split(':').map((step) => step.replace(/[^\w.-]+|^\.+/g, '-') || 'command');
  const wanted = steps.join(format.nested ? ':' : '-');
  const clashes = format.sharesSkillNames && hasSkill(draft.plugin, wanted);
  const name = output.claim('command', clashes ? `${wanted}-command` : wanted, format.file);
  const path = output.path(format.file(name));

  const from = formatsOf(draft, command.dialect)?.command?.syntax;
  const { text, changes } = writePrompt(command.prompt, { draft, syntax, path, from });
  const fields: JsonObject = { description: summaryOf(command) };
  if (keys.argumentHint) fields[keys.argumentHint] = command.argumentHint;
  if (keys.userOnly && command.userOnly) fields[keys.userOnly] = true;
  if (!keys.argumentHint && command.argumentHint) changes.push(translated(`${draft.label} shows no argument hint.`));

  output.put('command', name, path, formatPartDocument(path, fields, text), format.declaredBy);
  changes.push(...(clashes ? [reportClash(draft, command, name)] : renaming(draft, command.name, name)));
  return { changes, as: { kind: 'command', name } };
}

function asSkill(output: PartOutput, command: Command): Fate {
  const { draft, formats } = output;
  const hint = command.argumentHint ? ` Arguments: ${command.argumentHint}` : '';
  const { name, changes, as } = writeSkill(output, command, {
    description: summaryOf(command) + hint,
    userOnly: command.userOnly,
  });
  const invocation = formats.skill?.invocation?.(draft.name, name);
  const how = invocation ? `invoked as ${invocation}` : 'which the user asks for by name';
  return {
    as,
    changes: [degraded(`${draft.label} has no commands here, so it is the skill ${quote(name)}, ${how}.`), ...changes],
  };
}
