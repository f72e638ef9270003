import { statSync } from 'node:fs';
import { validatePolicy } from '../../../schemas/validators.js';
import { isObject, type JsonObject, type JsonPath } from '../../base/text/json.js';
import { didYouMean, quote } from '../../base/text/words.js';
import { parseYaml } from '../../base/text/yaml-document.js';
import { DiskFile } from '../../base/tree/disk.js';
import { readText } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { laterVersion } from '../../model/format-version.js';
import { idsOf } from '../../model/registry.js';
import { type SchemaFault, schemaFaults } from '../../read/schema-faults.js';
import { isLegalPluginName } from '../../read/standard/manifest.js';
import { isHostRule } from './hosts.js';
import type { Policy, PolicyDocument } from './model.js';
import { isSourceRule } from './sources.js';

/** The policy that `path` names, or else `PLUGPORT_POLICY`. None is ever looked for. */
export function loadPolicy(adapters: readonly Adapter[], path = process.env.PLUGPORT_POLICY): Policy | undefined {
  if (!path) return undefined;
  const invalid = (cause: string, hint?: string, line?: number) =>
    new PlugportError('policy-invalid', `The policy ${path}${line ? `:${line}` : ''} ${cause}.`, { path, line, hint });

  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    throw invalid(stats ? 'is not a file' : 'does not exist', 'Check --policy and PLUGPORT_POLICY.');
  }
  const content = readText(new DiskFile(path));
  if ('fault' in content) throw invalid(content.fault, 'Save it as UTF-8.');

  const lineAt = (offset: number) => content.text.slice(0, offset).split('\n').length;
  const parsed = parseYaml(content.text);
  if ('fault' in parsed) {
    const { cause, offset, hint = 'Put a rule in quotes when it starts with * or holds ": ".' } = parsed.fault;
    throw invalid(cause, hint, offset === undefined ? undefined : lineAt(offset));
  }
  const document = parsed.value;
  if (!isObject(document))
    throw invalid('is empty, or is not "key: value" lines', 'Start from `plugport inspect --emit-policy`.');

  const lineOf = (at: JsonPath) => lineAt(parsed.offsetOf(at));
  const later = laterVersion(document);
  if (later) throw invalid(`has format ${later}`, 'It is for a later plugport; upgrade it.');
  const policy = document as unknown as PolicyDocument;
  const shapeFaults = schemaFaults(validatePolicy, document);
  // A misspelt key also leaves the right one missing, and the first is the better clue.
  const fault = shapeFaults.find(({ onKey }) => onKey) ?? shapeFaults[0] ?? ruleFaults(policy, adapters)[0];
  if (fault) throw invalid(`is invalid: ${fault.cause}`, fault.hint ?? hintFor(fault.at, document), lineOf(fault.at));
  return { ...policy, path, lineOf };
}

function hintFor(at: JsonPath, { formatVersion }: JsonObject): string | undefined {
  if (formatVersion === undefined) return 'Start the file with "formatVersion: 1".';

  if (at.at(-1) === 'digest') return 'Copy the whole digest from `plugport inspect`.';
  if (at.at(-1) === 'expires') return 'Write the date as YYYY-MM-DD.';
  if (at[0] === 'confine' && at.length === 3) return 'Write a list in brackets, such as [a, b], or [] for none.';
  return at.length > 2 ? 'Put the value in quotes, if YAML reads it as a number or a map.' : undefined;
}

/** Rules that have the right shape and could never match, which in a denial would be a hole. */
function ruleFaults(
  policy: PolicyDocument,
  adapters: readonly Adapter[],
): Pick<SchemaFault, 'at' | 'cause' | 'hint'>[] {
  const ids = idsOf(adapters);
  const among = (
    rules: readonly (string | undefined)[] = [],
    at: JsonPath,
    isValid: (rule: string) => boolean,
    what: string,
    hint?: (rule: string) => string | undefined,
  ) =>
    rules.flatMap((rule, index) =>
      rule === undefined || isValid(rule)
        ? []
        : [{ at: [...at, index], cause: `${quote(rule)} is not ${what}`, hint: hint?.(rule) }],
    );
  const hostHint = () => 'Write a host alone, such as example.com, "*.example.com" or localhost:8080.';
  const sourceHint = () => 'Write a host and path, such as github.com/acme, or a folder that starts with ./ or /.';
  const targetHint = (id: string) => didYouMean(id, ids) ?? 'Run `plugport targets` to list them.';
  const isDay = (day: string) => new Date(day).toJSON()?.startsWith(day) === true;
  const expiries = policy.approvals?.map(({ expires }) => expires);
  return [
    ...among(policy.targets, ['targets'], (id) => ids.includes(id), 'a target', targetHint),
    ...among(policy.allow?.hosts, ['allow', 'hosts'], isHostRule, 'a host', hostHint),
    ...among(policy.deny?.hosts, ['deny', 'hosts'], isHostRule, 'a host', hostHint),
    ...Object.entries(policy.confine ?? {}).flatMap(([name, entry]) => [
      ...among(
        [name],
        ['confine', name],
        (key) => key === '*' || isLegalPluginName(key),
        "a plugin's name, or '*'",
        () => 'Give each plugin an entry of its own.',
      ),
      ...among(
        entry?.hosts,
        ['confine', name, 'hosts'],
        (rule) => isHostRule(rule) && !/[${]/.test(rule),
        'a host',
        hostHint,
      ),
    ]),
    ...among(policy.sources, ['sources'], isSourceRule, 'a source', sourceHint),
    ...among(policy.deny?.sources, ['deny', 'sources'], isSourceRule, 'a source', sourceHint),
    ...among(expiries, ['approvals'], isDay, 'a date'),
  ];
}
