import { asStrings, type JsonObject, unlessEmpty } from '../../base/text/json.js';
import { quote, sentenceList } from '../../base/text/words.js';
import type { Draft } from '../../model/contract/draft.js';
import type { AgentFormat } from '../../model/contract/part-formats.js';
import { type Change, degraded, translated } from '../../model/ledger.js';
import type { Agent, McpTool, Tool, ToolReference } from '../../model/vocabulary.js';
import { builtInTools, mcpToolName } from '../../read/parts/tools.js';

const CHANGES_FILES: readonly Tool[] = ['write', 'edit', 'notebook', 'shell'];
const changesFiles = (tool: Tool) => CHANGES_FILES.includes(tool);

/** Other tools do these jobs in a client that lacks them. */
const DISPENSABLE: readonly Tool[] = ['list', 'todo', 'notebook'];

export function isRestricted({ tools, deniedTools, readOnly }: Agent): boolean {
  return tools !== undefined || deniedTools.length > 0 || readOnly;
}

/** Whether a list of tools has none that changes files, and none that is unknown and so might. */
export function cannotChangeFiles(references: readonly ToolReference[] | undefined): boolean {
  const isHarmless = ({ tools }: ToolReference) => tools.length > 0 && !tools.some(changesFiles);
  return references?.every(isHarmless) ?? false;
}

/** An agent's tool restriction in a client's fields. What cannot be said exactly is narrowed, or else reported. */
export function restrict(draft: Draft, format: AgentFormat, agent: Agent): { fields: JsonObject; changes: Change[] } {
  const { label } = draft;
  const changes: Change[] = [];
  const readOnly = agent.readOnly ? format.readOnly?.[0] : undefined;
  const denied = new Set(agent.deniedTools.flatMap(({ tools }) => tools));
  if (agent.readOnly && !readOnly) {
    for (const tool of CHANGES_FILES) denied.add(tool);
    changes.push(degraded(`${label} has no read-only agents, so it may neither edit files nor run commands.`));
  }
  const scoped = agent.deniedTools.filter((tool) => tool.scoped).map(({ written }) => written);
  if (scoped.length > 0)
    changes.push(degraded(`${label} cannot deny just ${sentenceList(scoped)}, so the whole tool is denied.`));

  const listing: ToolListing = { draft, format, agent, denied, changes };
  const list = agent.tools ? allowList(listing, agent.tools) : denyList(listing);
  // A client may enforce its read-only mark where it does not enforce a list.
  const writers = builtInTools(format.tools).flatMap(([tool, names]) => (changesFiles(tool) ? names : []));
  const onlyReads = list.tools !== undefined && !asStrings(list.tools).some((name) => writers.includes(name));
  const mark = onlyReads ? format.readOnly?.[0] : readOnly;
  if (mark && !readOnly) changes.push(translated('It is marked read-only, since none of its tools changes files.'));
  const fields = { ...mark, ...list };
  if (fields.tools && format.restrictionCaveat) changes.push(degraded(format.restrictionCaveat));
  return { fields, changes };
}

interface ToolListing {
  draft: Draft;
  format: AgentFormat;
  agent: Agent;
  denied: ReadonlySet<Tool>;
  changes: Change[];
}

function allowList(listing: ToolListing, references: readonly ToolReference[]): JsonObject {
  const { draft, format, agent, denied, changes } = listing;
  const { builtIn, mcp } = format.tools;
  const isDenied = ({ server, tool }: McpTool) =>
    agent.deniedTools.some(
      ({ mcp: other }) => other?.server === server && (!other.tool || !tool || other.tool === tool),
    );

  const granted = new Set<Tool>();
  const [mcpNames, missing, scoped]: [string[], string[], string[]] = [[], [], []];
  for (const { written, tools, mcp: mcpTool, scoped: isScoped } of references) {
    const mcpName = mcpTool && !isDenied(mcpTool) && mcpToolName(mcpTool, mcp, draft.name);
    if (isScoped) scoped.push(written);
    else if (mcpName) mcpNames.push(mcpName);
    else if (tools.some((tool) => builtIn[tool])) for (const tool of tools) granted.add(tool);
    else if (!tools.some((tool) => DISPENSABLE.includes(tool))) missing.push(written);
  }
  if (scoped.length > 0)
    changes.push(degraded(`${draft.label} cannot allow just ${sentenceList(scoped)}, so it goes without.`));
  if (missing.length > 0)
    changes.push(degraded(`It goes without ${sentenceList(missing)}, which ${draft.label} has no name for.`));

  const allowed = [...granted].filter((tool) => !denied.has(tool));
  const names = [...namesFor(listing, allowed), ...mcpNames];
  // Some clients read an empty list as no restriction.
  return { tools: names.length > 0 ? [...new Set(names)] : (builtIn.todo?.names.slice(0, 1) ?? []) };
}

function denyList(listing: ToolListing): JsonObject {
  const { draft, format, agent, denied, changes } = listing;
  const { builtIn, mcp } = format.tools;
  const deniedMcp = agent.deniedTools.flatMap((tool) => tool.mcp ?? []);
  if (denied.size === 0 && deniedMcp.length === 0) return {};

  const mcpNames = deniedMcp.map((tool) => mcpToolName(tool, mcp, draft.name));
  if (format.keys?.deniedTools && mcpNames.every((name) => name !== undefined)) {
    const alike = draft.traits.parts?.formats?.hook?.moreTools;
    const names = [...denied].flatMap((tool) => [
      ...(builtIn[tool]?.names.slice(0, 1) ?? []),
      ...(alike?.[tool] ?? []),
    ]);
    return { [format.keys.deniedTools]: unlessEmpty([...new Set([...names, ...mcpNames])]) };
  }
  changes.push(
    degraded(
      `${draft.label} cannot deny single tools, so it gets a list of the other built-in ones, and no MCP tools.`,
    ),
  );
  const others = builtInTools(format.tools).flatMap(([tool]) => (denied.has(tool) ? [] : [tool]));
  return { tools: namesFor(listing, others) };
}

/** The client's names for the tools. One name may cover several: never a denied one, and no other unreported. */
function namesFor({ draft, format, denied, changes }: ToolListing, tools: readonly Tool[]): string[] {
  const names = new Set(tools.flatMap((tool) => format.tools.builtIn[tool]?.names.slice(0, 1) ?? []));
  return [...names].filter((name) => {
    const extra = builtInTools(format.tools).flatMap(([tool, all]) =>
      all.includes(name) && !tools.includes(tool) ? [tool] : [],
    );
    if (extra.length === 0) return true;
    const isWithheld = extra.some((tool) => denied.has(tool));
    const effect = isWithheld ? 'so it goes without' : 'so its restriction is wider';
    changes.push(degraded(`In ${draft.label}, ${quote(name)} also covers the ${sentenceList(extra)} tool, ${effect}.`));
    return !isWithheld;
  });
}
