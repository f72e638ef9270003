import { oncePer } from '../../base/once.js';
import { quote } from '../../base/text/words.js';
import type { Draft } from '../../model/contract/draft.js';
import type { NamedKind } from '../../model/contract/names.js';
import { balanced, type LedgerEntry, partKey } from '../../model/ledger.js';
import type { Tool } from '../../model/vocabulary.js';
import { serverNameIn } from '../../read/parts/tools.js';
import type { Meaning, NamedPart, NameInText } from '../../read/references/passage.js';

/** What a client needs in place of a name that does not work there. */
export type Remedy =
  | { spelling: string; loss?: string }
  /** `meaning` ends the sentence "Use …" for the model, and `loss` "It names X, …" for the ledger. */
  | { meaning?: string; loss?: string };

type NameOf<Is extends Meaning['is']> = Extract<NameInText, { is: Is }>;

/** The remedy for a name in one bundle, unless the name works as it is. */
export function remedyFor(draft: Draft, name: NameInText, program: (name: string) => Remedy): Remedy | undefined {
  const { names = {} } = draft.context.adapter;
  const respelled = (spelling: string | undefined, otherwise?: Remedy) =>
    spelling === name.written ? undefined : spelling ? { spelling } : otherwise;

  switch (name.is) {
    case 'mcp-tool':
      return mcpTool(draft, name);
    case 'foreign-tool':
      return names.mcp?.prefix === name.prefix && (!name.ofOneClient || names.mcp.marksOrigin)
        ? undefined
        : { loss: `a tool of a server that the plugin does not bring, as ${draft.label} does not spell it` };
    case 'tool':
      return builtInTool(draft, name);
    case 'agent-argument':
      // Where there is no such argument, the agent's own name tells the loss.
      return respelled(names.tools?.agent?.args?.agent);
    case 'agent':
      return respelled(names.agents?.[name.role], {
        loss: `a built-in agent that ${draft.label} is not known to have`,
      });
    case 'part':
      return sibling(draft, name);
    case 'program':
      return names.binOnPath ? undefined : program(name.written);
  }
}

/** What has become of each part, which only a finished draft knows. */
const rehearsed = oncePer((draft: Draft) => {
  const { ledger, servers, carried } = draft.context.rehearse?.() ?? draft;
  const own = new Set(carried.flatMap(({ part, ownFiles }) => (ownFiles ? [partKey(part)] : [])));
  return { servers, own, entries: new Map(balanced(ledger, []).map((entry) => [partKey(entry), entry])) };
});

const NOT_HELD = { loss: 'which this bundle does not hold' };

function mcpTool(draft: Draft, { server, tool, written }: NameOf<'mcp-tool'>): Remedy | undefined {
  const { label, traits, context } = draft;
  const held = rehearsed(draft).servers.find((each) => ('source' in each ? each.source : each).name === server);
  if (!held) return { loss: 'whose server this bundle does not hold' };

  const naming = context.adapter.names?.mcp;
  const ending = naming?.toolName ? naming.toolName(tool ?? '*', held.name) : (tool ?? '*');
  const spelling =
    naming && ending && naming.prefix + serverNameIn(naming, draft.name, held.name) + naming.separator + ending;
  if (spelling === written) return undefined;
  if (spelling && spelling.length <= (traits.toolNames?.longest ?? Infinity)) return { spelling };
  return {
    meaning: `${tool ? `the tool \`${tool}\`` : 'every tool'} of the MCP server \`${held.name}\`, whatever its full name is here`,
    loss: `whose name in ${label} cannot be foreseen, so the model is told which tool is meant`,
  };
}

const PURPOSES: Record<Tool, string> = {
  shell: 'run a shell command',
  read: 'read a file',
  write: 'write a file',
  edit: 'edit a file',
  glob: 'find files by name',
  grep: 'search in files',
  list: 'list a folder',
  skill: 'load a skill',
  notebook: 'edit a notebook',
  fetch: 'fetch a web page',
  search: 'search the web',
  todo: 'keep a list of tasks',
  agent: 'start a subagent',
  question: 'ask the user',
};

/** Every client does these jobs, if only through its shell. */
const EVERYDAY: readonly Tool[] = ['shell', 'read', 'write', 'edit', 'glob', 'grep', 'list', 'skill', 'notebook'];

function builtInTool({ context, label }: Draft, { tool, written, forbidden }: NameOf<'tool'>): Remedy | undefined {
  const { tools = {}, otherTools = [], unoffered = [] } = context.adapter.names ?? {};
  if (otherTools.includes(written) || Object.values(tools).some(({ names }) => names.includes(written)))
    return undefined;
  const spelling = tool && !unoffered.includes(tool) && tools[tool]?.names[0];
  if (spelling) return { spelling };
  if (forbidden) return undefined;
  return {
    meaning: tool && `whatever you have to ${PURPOSES[tool]}`,
    loss: tool && EVERYDAY.includes(tool) ? undefined : `a tool that ${label} is not known to offer`,
  };
}

function sibling(draft: Draft, { parts, form, written }: NameOf<'part'>): Remedy | undefined {
  const { entries, own } = rehearsed(draft);
  // The author of a command for this client knows how its users shorten the name.
  if (parts.some((part) => written === `/${part.name}` && own.has(partKey(part)))) return undefined;
  // A skill and a command of one name stand for each other. An agent of that name is something else.
  const alike = parts.filter(({ kind }) => (kind === 'agent') === (parts[0]?.kind === 'agent'));
  const remedies = alike.flatMap((part) => {
    const listed = listedAs(entries.get(partKey(part)));
    return listed ? [respelledPart(draft, listed, form, written)] : [];
  });
  if (remedies.length === 0) return NOT_HELD;
  return remedies.includes(undefined) ? undefined : (remedies.find((remedy) => !remedy?.loss) ?? remedies[0]);
}

function listedAs(entry: LedgerEntry | undefined): NamedPart | undefined {
  if (!entry || entry.outcome === 'dropped') return undefined;
  const { kind, name } = entry.as ?? entry;
  return { kind: kind as NamedKind, name };
}

function respelledPart(
  draft: Draft,
  { kind, name }: NamedPart,
  form: NameOf<'part'>['form'],
  written: string,
): Remedy | undefined {
  if (form === 'plain') return name === written ? undefined : { spelling: name };
  const { label, context } = draft;
  const known = context.adapter.names?.parts?.[kind];
  const spellings = (wanted: 'called' | 'typed') =>
    (known?.[wanted] ?? []).map((each) => each.replace('<plugin>', () => draft.name).replace('<name>', () => name));

  const working = spellings(form);
  if (working.includes(written)) return undefined;
  if (working[0]) return { spelling: working[0] };
  const [typed] = spellings('typed');
  if (typed) return { spelling: typed, loss: `which only the user can start in ${label}` };
  return {
    meaning: `the ${kind} \`${name}\` of this plugin`,
    loss: `and ${label} is not known to have such a name for the ${kind} ${quote(name)}, so the model is told which is meant`,
  };
}
