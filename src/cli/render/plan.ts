import { posix } from 'node:path';
import { unique } from '../../base/lists.js';
import { printable } from '../../base/text/printable.js';
import type { Diagnostic } from '../../model/diagnostics/diagnostic.js';
import { NAMESPACE } from '../../model/settings.js';
import { describeDestination } from '../../review/plan/inputs.js';
import type {
  CapabilityPlan,
  Planned,
  PlannedAgent,
  PlannedExtension,
  PlannedHook,
  PlannedInput,
  PlannedPrompt,
  PlannedServer,
  PlannedSkill,
  Reach,
} from '../../review/plan/model.js';
import { packageName } from '../../review/plan/reach.js';
import { commandsOf } from '../../review/plan/servers.js';
import { titleOf } from './names.js';
import { blocks, color } from './terminal.js';

const MOST_LISTED = 12;

/** A plan for the terminal. `brief`, for a consent screen, shortens the lists of what grants nothing. */
export function renderPlan(plan: CapabilityPlan, { brief = false } = {}): string {
  const list = (names: readonly string[]) => {
    const shown = brief ? names.slice(0, MOST_LISTED) : names;
    const more = names.length - shown.length;
    return wrapped(shown.map(printable)) + (more > 0 ? color.dim(` and ${more} more`) : '');
  };
  const prompts = (items: readonly (PlannedPrompt | PlannedSkill)[]) => {
    const entries = items.map((item) => ({ item, facts: promptFacts(item) }));
    const plain = entries.filter(({ facts }) => facts.length === 0).map(({ item }) => item.name);
    return [
      ...entries.filter(({ facts }) => facts.length > 0).map(({ item, facts }) => entry(item, [], facts)),
      ...(plain.length > 0 ? [`  ${list(unique(plain))}`] : []),
    ];
  };
  const listing = (title: string, names: readonly string[], amount = names.length) =>
    section(title, [`  ${list(names)}`], amount);
  const paths = plan.executables.map(({ path }) => path);

  return blocks(
    heading(plan),
    section('Servers', plan.servers.map(serverEntry)),
    section('Inputs', plan.inputs.map(inputEntry)),
    section('Hooks', plan.hooks.map(hookEntry)),
    section('Skills', prompts(plan.skills), plan.skills.length),
    section('Commands', prompts(plan.commands), plan.commands.length),
    section('Agents', plan.agents.map(agentEntry)),
    listing('Rules', unique(plan.rules.map(({ name, scope }) => `${name} (${scope})`)), plan.rules.length),
    listing('Executables', paths),
    listing(
      'Extension namespaces',
      plan.namespaces.filter((name) => name !== NAMESPACE),
    ),
    section("Clients' own settings", plan.extensions.map(extensionEntry)),
    section('Worth a look', plan.findings.map(findingEntry)),
  );
}

type PlanLine = [label: string, text: string, note?: string];

function heading({ name, version, license, digest, source }: CapabilityPlan): string {
  const facts = [
    ...each('source', [source?.location]),
    ...each('subfolder', [source?.subfolder]),
    ...each('revision', [source?.revision]),
    ...each('digest', [digest]),
    ...each('licence', [license ?? 'none stated']),
  ];
  return [color.bold(titleOf({ name, version })), ...facts.map((fact) => factLine(fact, '  '))].join('\n');
}

function section(title: string, entries: readonly string[], amount = entries.length): string {
  return amount === 0 ? '' : [`${color.bold(title)} ${color.dim(`(${amount})`)}`, ...entries].join('\n');
}

function entry({ name, target }: Planned, notes: readonly (string | false)[], facts: readonly PlanLine[]): string {
  const remarks = [...notes, target && `written for ${target}`].filter(Boolean).join(', ');
  const title = `  ${color.cyan(printable(name))}${remarks && `  ${color.dim(printable(remarks))}`}`;
  return [title, ...facts.map((fact) => factLine(fact, '    '))].join('\n');
}

function factLine([label, text, note]: PlanLine, indent: string): string {
  return `${indent}${color.dim(label.padEnd(9))} ${printable(text)}${note ? `  ${note}` : ''}`;
}

/** Joins names with commas, in lines that fit a terminal. */
function wrapped(names: readonly string[]): string {
  const lines: string[] = [];
  for (const name of names) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + name.length < 96) lines[lines.length - 1] = `${last}, ${name}`;
    else lines.push(name);
  }
  return lines.join(',\n  ');
}

const each = (label: string, texts: readonly (string | undefined)[]): PlanLine[] =>
  texts.flatMap((text): PlanLine[] => (text ? [[label, text]] : []));
const joined = (label: string, texts: readonly string[] = []) => each(label, [texts.join(', ')]);
const pairs = (label: string, values: Record<string, string>, separator: string) =>
  Object.entries(values).map((pair): PlanLine => [label, pair.join(separator)]);

function reachFacts({ packages, hosts }: Reach): PlanLine[] {
  return [
    ...packages.map((fetched): PlanLine => {
      const note = fetched.pinned ? color.green('pinned') : color.yellow('not pinned');
      return ['fetches', packageName(fetched), note];
    }),
    ...joined('contacts', hosts),
  ];
}

function serverEntry(server: PlannedServer): string {
  const { transport, disabled, cwd, env, url, headers, tools } = server;
  return entry(
    server,
    [transport, disabled && 'disabled'],
    [
      ...each('runs', commandsOf(server)),
      ...each('in', [
        cwd,
        server.startsInProject &&
          `the user's project, for ${server.startsInProject.join(', ').replace(/^all$/, 'the clients that allow it')}`,
      ]),
      ...pairs('sets', env, '='),
      ...each('endpoint', [url]),
      ...pairs('header', headers, ': '),
      ...reachFacts(server),
      ...each('listed', [tools && (tools.join(', ') || 'no tools')]),
    ],
  );
}

function inputEntry(input: PlannedInput): string {
  const { declared, secret, required, sentTo } = input;
  const notes = [
    secret && 'secret',
    required && 'required',
    !declared && 'undeclared; some clients fill it from the environment',
  ];
  return entry(input, notes, [
    ...each('default', [input.default]),
    ...each('sent as', sentTo.map(describeDestination)),
  ]);
}

function hookEntry(hook: PlannedHook): string {
  return entry(
    hook,
    [hook.canBlock && 'can block'],
    [
      ...each('runs', hook.commands),
      ...each('calls', [hook.calls === undefined ? undefined : `${hook.type} ${hook.calls}`]),
      ...each('in', [hook.cwd]),
      ...pairs('sets', hook.env, '='),
      ...reachFacts(hook),
    ],
  );
}

function promptFacts(prompt: PlannedPrompt | PlannedSkill): PlanLine[] {
  const scripts = 'scripts' in prompt ? prompt.scripts : [];
  const fromPrompt = scripts.map((path) => posix.relative(posix.dirname(prompt.file), path));
  return [
    ...joined('allowed', prompt.allowedTools),
    ...each('runs', prompt.shellCommands),
    ...reachFacts(prompt),
    ...joined('scripts', fromPrompt),
  ];
}

function agentEntry(agent: PlannedAgent): string {
  const tools = agent.tools ? agent.tools.join(', ') || 'none' : "all of the session's";
  return entry(agent, [agent.readOnly && 'read-only'], [['tools', tools], ...joined('except', agent.deniedTools)]);
}

function extensionEntry(extension: PlannedExtension): string {
  return entry(extension, [], [['is', extension.value], ...each('runs', extension.commands), ...reachFacts(extension)]);
}

export function findingEntry({ file, line, message, code }: Diagnostic): string {
  return `  ${color.cyan(printable(`${file}:${line}`))} ${color.dim(`[${code}]`)}\n    ${color.yellow(printable(message))}`;
}
