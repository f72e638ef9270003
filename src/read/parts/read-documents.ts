import { posix } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { asString, type JsonObject } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { tooLargeFault } from '../../base/tree/file.js';
import type { AgentFormat, CommandFormat, RuleFormat } from '../../model/contract/part-formats.js';
import type { Part, Plugin } from '../../model/plugin.js';
import type { Agent, Command, PartDocument, Rule, UnreadablePart } from '../../model/vocabulary.js';
import { marksFault } from '../prompt-text.js';
import { unreadFields } from './document.js';
import { inlineImports } from './imports.js';
import { parsePrompt } from './read-prompt.js';
import { listedItems, readTool } from './tools.js';

export interface DocumentReading {
  plugin: Plugin;
  source: Part;
  document: PartDocument;
  root: RegExp;
}

function named(
  { source, document }: DocumentReading,
  keys: readonly (string | undefined)[],
  otherKeys?: readonly string[],
) {
  const { fields } = document;
  return {
    document,
    name: source.name,
    dialect: source.dialect,
    file: source.file,
    source,
    description: asString(fields.description)?.trim() || undefined,
    ...unreadFields(fields, ['name', 'description', ...keys], otherKeys),
  };
}

const fieldOf = (fields: JsonObject, key: string | undefined) => (key === undefined ? undefined : fields[key]);

export function readCommand(reading: DocumentReading, { keys = {}, otherKeys, syntax, tools }: CommandFormat): Command {
  const { plugin, document, root } = reading;
  const field = (key: string | undefined) => fieldOf(document.fields, key);
  const argumentNames = listedItems(field(keys.argumentNames));
  const prompt = parsePrompt(document.body.trim(), { syntax, root, argumentNames });
  return {
    kind: 'command',
    ...named(reading, Object.values(keys), otherKeys),
    argumentHint: asString(field(keys.argumentHint)),
    userOnly: keys.userOnly === undefined || field(keys.userOnly) === true,
    allowedTools: tools ? listedItems(field(keys.allowedTools)).map((item) => readTool(item, tools, plugin)) : [],
    shellInclusions: prompt.flatMap((piece) =>
      typeof piece === 'object' && piece.is === 'shell' ? piece.written : [],
    ),
    prompt,
  };
}

export function readAgent(reading: DocumentReading, format: AgentFormat): Agent {
  const { plugin, source, document, root } = reading;
  const { fields } = document;
  const { keys = {}, readOnly = [] } = format;
  const references = (key: string | undefined) =>
    listedItems(fieldOf(fields, key)).map((item) => readTool(item, format.tools, plugin));
  // A client whose agents need a guard has no list of tools.
  const toolsKey = format.loose?.guard ? undefined : 'tools';
  const [tools, listed] = [references(toolsKey), fieldOf(fields, toolsKey)];
  const isUnset = format.blankGrantsNone ? listed === undefined : (listed ?? '') === '';
  const isUnrestricted = isUnset || tools.some(({ written }) => written === '*');
  const maxTurns = fieldOf(fields, keys.maxTurns);
  const model = asString(fields.model);
  return {
    kind: 'agent',
    ...named(reading, [toolsKey, 'model', ...Object.values(keys), ...readOnly.flatMap(Object.keys)], format.otherKeys),
    name: (!format.namedByFile && asString(fields.name)?.trim()) || source.name,
    tools: isUnrestricted ? undefined : tools,
    deniedTools: references(keys.deniedTools),
    readOnly: readOnly.some((marks) => Object.entries(marks).every(([key, value]) => fields[key] === value)),
    model: model === 'inherit' ? undefined : model,
    maxTurns: Number.isInteger(maxTurns) && Number(maxTurns) > 0 ? Number(maxTurns) : undefined,
    prompt: parsePrompt(document.body.trim(), { syntax: {}, root }),
  };
}

export function readRule(reading: DocumentReading, format: RuleFormat): Rule | UnreadablePart {
  const { plugin, source, document, root } = reading;
  const { scope, globs = [] } = format.read?.(document.fields) ?? { scope: 'always' };
  // An overlay's file imports from where it lies in the bundle.
  const folders = [source.file, source.path ?? source.file].map(posix.dirname);
  const { text, missing, tooLarge } = inlineImports(document.body, format.imports, folders, plugin.files, [
    source.file,
  ]);
  if (tooLarge[0])
    return {
      source,
      cause: `${tooLargeFault(LIMITS.definitionBytes)} with its import ${quote(tooLarge[0])}; import less`,
    };
  const cause = marksFault(text);
  if (cause) return { source, cause };
  return {
    kind: 'rule',
    ...named(reading, Object.keys(document.fields)),
    scope,
    globs,
    prompt: parsePrompt(text.trim(), { syntax: {}, root }),
    missingImports: missing,
  };
}

/** The fields that look like a limit on an agent's tools, and that its client does not read. */
export function ignoredRestrictions({ otherFields, tools }: Agent): string[] {
  const limit = tools ? /^disallowed[-_]?tools$/i : /^(?:(?:dis)?allowed[-_]?)?tools?$/i;
  return otherFields.filter((key) => limit.test(key));
}
