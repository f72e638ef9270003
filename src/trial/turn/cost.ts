// What a plugin adds to the first request of a conversation, and which of its parts adds it.

import { parseObject } from '../../base/text/json-output.js';
import { escapeRegExp } from '../../base/text/words.js';
import type { Observation, Probe, ProbedPlugin } from '../../model/contract/probe.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type {
  ContextCost,
  Conversation,
  CostPlan,
  OfferedTool,
  TextSize,
  TurnDriver,
} from '../../model/contract/turn.js';
import { withoutHash } from '../probe/listing.js';
import { keepHome } from '../sandbox/keep-home.js';
import { bridgeLog, HOOK_LOG_VARIABLE, type HookRun, hookRecords, readHookRuns } from './hook-log.js';
import { fullName, toolPrefix } from './steps.js';
import { type Turn, takeTurn, textsIn } from './turn.js';

type CostedPart = CostPlan['parts'][number];

const CHARACTERS_PER_TOKEN = 4;
/** Shorter text could stand in any line by chance. */
const SHORTEST_MATCH = 12;
const REQUEST = { prompt: 'Hello.', needsServers: true };

/** A turn of the client with no plugin. It leaves the sandbox as it found it. */
export async function openingWithout(probe: Probe, driver: TurnDriver, sandbox: Sandbox): Promise<Turn> {
  const untouched = await keepHome(sandbox);
  await probe.add(sandbox, []);
  const turn = await takeTurn(driver, sandbox, REQUEST);
  return untouched(async () => turn);
}

export async function measureCost(
  driver: TurnDriver,
  sandbox: Sandbox,
  plugin: ProbedPlugin,
  plan: CostPlan,
  without: Turn,
): Promise<Observation['cost']> {
  const records = hookRecords(sandbox);
  const turn = await takeTurn(driver, sandbox, { ...REQUEST, env: { [HOOK_LOG_VARIABLE]: bridgeLog(records) } });
  const unheard = [without, turn].find(({ opening }) => !opening);
  if (!turn.opening || !without.opening)
    return { why: `A turn did not reach the model. ${unheard?.error ?? ''}`.trim() };
  const runs = plugin.parts ? readHookRuns(records, plugin.parts.hooks) : [];
  const parts = plan.parts.map((part) => (part.kind === 'hook' ? { ...part, text: printedBy(part.name, runs) } : part));
  const cost = costOf(without.opening, turn.opening, parts, (server) => toolPrefix(driver, plugin.name, server));
  return {
    ...cost,
    parts: cost.parts.map((part) => (part.tool ? { ...part, tool: withoutHash(driver.mcp, part.tool) } : part)),
  };
}

function printedBy(name: string, runs: readonly HookRun[]): string {
  const outputs = runs.flatMap(({ hook, stdout = '' }) =>
    hook === name ? [parseObject<never>(stdout) ?? stdout] : [],
  );
  return textsIn(outputs).join('\n');
}

/** The total is exact. A part gets its tools, and each new line that holds its text or its name. */
export function costOf(
  before: Conversation,
  after: Conversation,
  parts: readonly CostedPart[],
  prefixOf: (server: string) => string,
): ContextCost {
  const servers = parts.filter(({ kind }) => kind === 'server').sort((a, b) => b.listedAs.length - a.listedAs.length);
  const serverOf = (tool: OfferedTool) => servers.find(({ listedAs }) => fullName(tool).startsWith(prefixOf(listedAs)));
  const ofTools = after.tools.flatMap((tool) => {
    const server = serverOf(tool);
    if (!server) return [];
    const name = fullName(tool).slice(prefixOf(server.listedAs).length);
    return [{ kind: server.kind, name: server.name, tool: name, ...sizeOf(toolLength(tool)) }];
  });

  const lengths = new Map<CostedPart, number>();
  const ownerOf = lineOwner(parts);
  for (const line of newLines(before, { ...after, tools: after.tools.filter((tool) => !serverOf(tool)) })) {
    // A client may list a tool in its text, and describe it only when the model asks.
    const [listed] = servers.flatMap(({ kind, name, listedAs }) => {
      const tool = new RegExp(`^\\W*${escapeRegExp(prefixOf(listedAs))}([\\w.-]+)(?:\\W*:|$)`).exec(line)?.[1];
      return tool ? [{ kind, name, tool, ...sizeOf(line.length + 1) }] : [];
    });
    if (listed) ofTools.push(listed);
    const owner = listed ? undefined : ownerOf(line);
    if (owner) lengths.set(owner, (lengths.get(owner) ?? 0) + line.length + 1);
  }
  const ofLines = [...lengths].map(([{ kind, name }, length]) => ({ kind, name, ...sizeOf(length) }));

  const [named, total] = [[...ofLines, ...ofTools], lengthOf(after) - lengthOf(before)];
  const rest = named.reduce((left, { characters }) => left - characters, total);
  return { ...sizeOf(total), parts: named, unattributed: sizeOf(rest) };
}

const sizeOf = (characters: number): TextSize => ({
  characters,
  tokens: Math.round(characters / CHARACTERS_PER_TOKEN) || 0,
});
const toolLength = ({ name, description, schema }: OfferedTool) => name.length + description.length + schema.length;

function lengthOf({ tools, messages }: Conversation): number {
  return [...tools.map(toolLength), ...messages.map(({ text }) => text.length)].reduce((sum, each) => sum + each, 0);
}

function newLines(before: Conversation, after: Conversation): string[] {
  const linesOf = ({ tools, messages }: Conversation) => [
    ...messages.flatMap(({ text }) => text.split('\n')),
    ...tools.flatMap(({ description, schema }) =>
      [description, ...textsIn(JSON.parse(schema || '0'))].join('\n').split('\n'),
    ),
  ];
  const old = new Set(linesOf(before));
  return linesOf(after).filter((line) => !old.has(line));
}

/** Clients escape and cut a description, so only its letters and digits are compared. */
const squeezed = (text: string) => text.replace(/&#?\w+;|[^\p{L}\p{N}]/gu, '');

function lineOwner(parts: readonly CostedPart[]): (line: string) => CostedPart | undefined {
  const known = parts
    .toSorted((a, b) => b.listedAs.length - a.listedAs.length)
    .map((part) => ({
      part,
      whole: squeezed(part.text ?? ''),
      starts: (part.text ?? '').split('\n').map((line) => squeezed(line).slice(0, 4 * SHORTEST_MATCH)),
      name: part.kind === 'hook' ? undefined : new RegExp(`(?<![\\w-])${escapeRegExp(part.listedAs)}(?![\\w-])`),
    }));
  return (line) => {
    const letters = squeezed(line);
    const byText = known.filter(
      ({ whole, starts }) =>
        (letters !== '' && starts.includes(letters)) ||
        (letters.length >= SHORTEST_MATCH && whole.includes(letters)) ||
        starts.some((start) => start.length >= SHORTEST_MATCH && letters.includes(start)),
    );
    return ((byText.length > 0 ? byText : known).find(({ name }) => name?.test(line)) ?? byText[0])?.part;
  };
}
