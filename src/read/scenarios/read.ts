import { validateScenario } from '../../../schemas/validators.js';
import { isObject, type JsonPath } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { parseYaml } from '../../base/text/yaml-document.js';
import { type PluginFile, readText } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Findings } from '../../model/diagnostics/findings.js';
import { laterVersion, UPGRADE_HINT } from '../../model/format-version.js';
import type { Scenario } from '../../model/scenario.js';
import type { LoadedPlugin } from '../load.js';
import { type SchemaFault, schemaFaults } from '../schema-faults.js';
import { scenarioFiles } from './files.js';
import { type NamesOfKind, partNames } from './names.js';
import { type ScenarioFault, ScenarioReader, type WrittenScenario } from './written.js';

/** YAML is slow to parse. */
const MOST_CHARACTERS = 250_000;
const QUOTE_HINT = 'Put a text in quotes when it holds ": ", or starts with a sign such as * or {.';
const START_HINT = 'Start the file with "formatVersion: 1", and list the scenarios under "scenarios".';

/** A plugin's valid scenarios. Each fault is an error among its findings. */
export function readScenarios(loaded: LoadedPlugin, adapters: readonly Adapter[]): Scenario[] {
  const { plugin, findings } = loaded;
  const files = scenarioFiles(loaded);
  if (!plugin || files.size === 0) return [];
  const namesOf = partNames(plugin, adapters);
  const filesByName = new Map<string, string>();
  return [...files].flatMap(([path, file]) => readFile(path, file, { findings, namesOf, filesByName }));
}

interface ScenarioReading {
  findings: Findings;
  namesOf: NamesOfKind;
  /** The file of each scenario so far. */
  filesByName: Map<string, string>;
}

function readFile(file: string, content: PluginFile, { findings, namesOf, filesByName }: ScenarioReading): Scenario[] {
  const refuse = (cause: string, hint: string, offset?: number) => {
    findings.report('scenario-invalid', { file, offset }, `${file} ${cause}.`, { hint });
    return [];
  };
  const read = readText(content);
  if ('fault' in read) return refuse(read.fault, 'Save it as UTF-8, and keep it small.');
  if (read.text.length > MOST_CHARACTERS)
    return refuse(`is longer than ${MOST_CHARACTERS.toLocaleString('en')} characters`, 'Split it into several files.');
  const parsed = parseYaml(read.text);
  if ('fault' in parsed) return refuse(parsed.fault.cause, parsed.fault.hint ?? QUOTE_HINT, parsed.fault.offset);
  const { value: document, offsetOf, cuts } = parsed;
  if (cuts.length > 0)
    return refuse(
      'has a text that YAML cuts short at " #"',
      'Put the text in quotes, or a space after the #.',
      cuts[0],
    );
  if (!isObject(document)) return refuse('is empty, or is not "key: value" lines', START_HINT);
  const later = laterVersion(document);
  if (later)
    return refuse(`has format ${later}, which is for a later plugport`, UPGRADE_HINT, offsetOf(['formatVersion']));

  const faults = shapeFaults(document);
  for (const { at, cause, hint } of faults) refuse(`is invalid: ${cause}`, hint ?? hintFor(at), offsetOf(at));
  if (faults.some(({ at }) => at.length < 2)) return [];

  return (document.scenarios as unknown as WrittenScenario[]).flatMap((written, index) => {
    if (faults.some(({ at }) => at[1] === String(index))) return [];
    const reader = new ScenarioReader(namesOf);
    const scenario = reader.read(written, file);
    const other = filesByName.get(scenario.name);
    const found: ScenarioFault[] = other
      ? [{ at: ['name'], cause: `${other} has a scenario of that name already`, hint: 'Rename one of them.' }]
      : reader.faults;
    filesByName.set(scenario.name, other ?? file);
    for (const { at, cause, hint, isUnknownPart } of found) {
      const place = { file, offset: offsetOf(['scenarios', index, ...at]) };
      const message = `Scenario ${quote(scenario.name)} cannot run: ${cause}.`;
      findings.report(isUnknownPart ? 'scenario-part-unknown' : 'scenario-invalid', place, message, { hint });
    }
    return found.length > 0 ? [] : [scenario];
  });
}

/** What the schema refuses, with one fault for one mistake. */
function shapeFaults(document: unknown): SchemaFault[] {
  const faults = schemaFaults(validateScenario, document);
  const keyOf = (at: JsonPath) => at.join('\0');
  const where = (keyword: string, depth?: number) =>
    new Set(faults.filter((fault) => fault.keyword === keyword).map(({ at }) => keyOf(at.slice(0, depth))));
  const [misspelt, mistyped, undecided] = [where('additionalProperties', -1), where('type'), where('oneOf')];
  return faults.flatMap((fault) => {
    const { at, keyword } = fault;
    const key = keyOf(at);
    // A misspelt key also leaves the right one missing.
    if (keyword !== 'type' && keyword !== 'additionalProperties' && (misspelt.has(key) || mistyped.has(key))) return [];
    if (keyword === 'oneOf') return [{ ...fault, ...(at.at(-1) === 'user' ? UNDECIDED_USER : UNDECIDED_STEP) }];
    if (undecided.has(key) && keyword !== 'type') return [];
    return /^min(?:Items|Properties)$/.test(keyword)
      ? [{ ...fault, cause: `${quote(at.join('.'))} is empty`, hint: 'Fill it in, or leave it out.' }]
      : [keyword === 'type' && /a string/.test(fault.cause) ? { ...fault, hint: TEXT_HINT } : fault];
  });
}

const TEXT_HINT = 'Put it in quotes, or YAML reads it as something other than text.';
const UNDECIDED_USER = {
  cause: '"user" needs either "command" or "skill"',
  hint: 'For plain words, write them straight after "user:".',
};
const UNDECIDED_STEP = {
  cause: 'a step needs exactly one of "call", "shell", "read", "write", "edit" and "skill"',
  hint: 'Start each step, and only a step, with "- ".',
};

const hintFor = (at: JsonPath) =>
  at.length < 2 ? START_HINT : 'Compare it with plugport/schemas/scenario.schema.json.';
