import { unique } from '../../base/lists.js';
import { own } from '../../base/text/json.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { builtInTools } from '../../read/parts/tools.js';
import { AGENT_TOOL, type Capability } from '../capabilities.js';
import { fits, includesTool } from '../wildcards.js';
import { hostFits } from './hosts.js';

/** What would end one shell command and start another, or send its output somewhere. */
const SHELL_OPERATOR = /[;&|<>`\n]|\$\(/;

/** Whether a rule under `allow` grants the capability. */
export function grants(rule: string, { kind, value, within }: Capability): boolean {
  if (rule === '*') return true;
  if (kind === 'hosts') return hostFits(rule, value);
  if (kind === 'tools') return includesTool(rule, value);
  if (kind === 'commands') return fits(rule, value, SHELL_OPERATOR);
  return [value, ...within].some((name) => fits(rule, name));
}

/** Whether a rule under `deny` hits the capability. Where a grant is read narrowly, a denial is read widely. */
export function denies(rule: string, capability: Capability, adapters: readonly Adapter[]): boolean {
  const { kind, value, within } = capability;
  if (kind === 'hosts') return hostFits(rule, value);
  if (kind === 'tools') return deniesTool(rule, value, adapters);
  const names =
    kind === 'commands'
      ? partsOfCommand(value)
      : kind === 'hooks'
        ? [...within, ...neutralEvents(within, adapters)]
        : within;
  return [value, ...names].some((name) => fits(rule.toLowerCase(), name.toLowerCase()));
}

/** Each simple command of a line, with and without its program's folder, and each word. */
function partsOfCommand(line: string): string[] {
  const withoutFolder = (text: string) => text.replace(/^\S*[/\\]/, '');
  const commands = line.split(/[;&|()`\n"']+/).map((command) => command.trim());
  return [...commands, ...commands.flatMap((command) => command.split(/\s+/))].flatMap((text) => [
    text,
    withoutFolder(text),
  ]);
}

function neutralEvents(names: readonly string[], adapters: readonly Adapter[]): string[] {
  return adapters.flatMap(({ dialect }) =>
    names.flatMap((name) => own(dialect?.formats?.hook?.events, name)?.is ?? []),
  );
}

/** A denial also hits a wider tool that includes it, and the same tool under any client's name. */
function deniesTool(rule: string, tool: string, adapters: readonly Adapter[]): boolean {
  const prefix = tool.startsWith(AGENT_TOOL) ? AGENT_TOOL : '';
  if (rule !== '*' && rule.startsWith(AGENT_TOOL) !== (prefix !== '')) return false;
  const [denied, used] = [rule, tool].map((text) => text.replace(AGENT_TOOL, '')) as [string, string];
  const overlaps = (a: string, b: string) => includesTool(a, b) || includesTool(b, a);
  return spellings(denied, adapters).some((a) => spellings(used, adapters).some((b) => overlaps(a, b)));
}

/** The tool as written, and with each neutral word for it in place of its name. */
function spellings(written: string, adapters: readonly Adapter[]): string[] {
  const name = written.replace(/\(.*/s, '');
  const tables = adapters.flatMap(({ dialect }) => dialect?.formats?.agent?.tools ?? []);
  const neutralNames = tables.flatMap(builtInTools).flatMap(([tool, names]) => (names.includes(name) ? [tool] : []));
  return unique([name, ...neutralNames]).map((each) => each + written.slice(name.length));
}
