import { parseFrontmatter } from '../../base/text/frontmatter.js';
import { asString } from '../../base/text/json.js';
import { textOf } from '../../base/tree/file.js';
import type { Bundle } from '../../model/contract/bundle.js';
import type { CostedKind, CostPlan, Script, ScriptStep, TurnPlan, TurnStep } from '../../model/contract/turn.js';
import { type LedgerEntry, type LedgerKind, type PartId, partKey } from '../../model/ledger.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import type { Command, Hook, Prompt } from '../../model/vocabulary.js';
import { bodyOf } from '../../read/skills/meaning.js';

const COSTED_KINDS: readonly CostedKind[] = ['skill', 'server', 'command', 'agent', 'rule', 'hook'];

export function planTurn({ carried, ledger }: Bundle): TurnPlan {
  const entries = new Map(ledger.map((entry) => [partKey(entry), entry]));
  const plan: TurnPlan = { commands: [], hooks: [], rules: [] };
  for (const { part, ownFiles } of carried) {
    const { name } = part;
    const { as, outcome } = entries.get(partKey(part)) ?? {};
    if (part.kind === 'hook') {
      // A degraded hook may be one that the client is known not to fire.
      const due = outcome === 'degraded' || part.type !== 'command' ? undefined : dueStep(part);
      const own = ownFiles && {
        files: ownFiles,
        event: part.nativeEvent,
        command: part.args ? undefined : part.command,
      };
      const isAwaited = !part.background && part.event !== undefined && part.event !== 'session-end';
      plan.hooks.push({ name, due, isAwaited, isBackground: part.background, canBlock: part.canBlock, own });
      continue;
    }
    const mark = markOf(part.prompt);
    if (!mark || as?.kind === 'skill') continue;
    if (part.kind === 'command') plan.commands.push({ name, typed: as?.name ?? name, mark });
    if (part.kind === 'rule' && part.scope === 'always') plan.rules.push({ name, mark });
  }
  return plan;
}

function dueStep({ event, firesFor, background }: Hook): TurnStep | undefined {
  if (background) return undefined;
  if (event === 'prompt' || firesFor.includes('startup')) return 'start';
  if (event === 'stop') return 'end';
  return (['shell', 'write'] as const).find((tool) => firesFor.includes(tool));
}

/** A stretch of a prompt that no client escapes or rewrites: its longest run of plain words. */
function markOf(prompt: Prompt): string | undefined {
  const runs = prompt.flatMap((piece) =>
    typeof piece === 'string'
      ? (piece.replace(/<!--.*?-->/gs, '\n').match(/(?<!\S)[\p{L}\p{N}](?:[\p{L}\p{N},.-]| (?! ))*/gu) ?? [])
      : [],
  );
  return runs
    .reduce((longest, run) => (run.length > longest.length ? run : longest), '')
    .trim()
    .slice(0, 200);
}

/** A script in a plugin's own names, with each part as the bundle has it. */
export function asBundled(script: Script, bundle: Bundle): Script {
  const inBundle = (kind: LedgerKind, name: string) =>
    bundle.ledger.find((entry) => entry.kind === kind && entry.name === name)?.as ?? { kind, name };
  const steps = script.steps.map((step): ScriptStep => {
    if (step.kind === 'call') return { ...step, server: inBundle('server', step.server).name };
    return step.kind === 'skill' ? { ...step, name: inBundle('skill', step.name).name } : step;
  });
  const { user } = script;
  if (user.kind === 'text') return { ...script, steps };
  const { kind, name } = inBundle(user.kind, user.name);
  const command = bundle.carried.find(({ part }) => part.kind === 'command' && [name, user.name].includes(part.name));
  const prompt =
    kind === 'command' ? (command?.part as Command | undefined)?.prompt : [bodyOf(skillText(bundle, name))];
  const mark = markOf(prompt ?? []) || undefined;
  return { ...script, steps, user: { ...user, name, mark, kind: kind === 'command' ? kind : 'skill' } };
}

const skillText = ({ files }: Bundle, name: string) =>
  textOf(files.get(`${SKILLS_FOLDER}/${name}/${SKILL_FILE}`)) ?? '';

/** The parts of a bundle that may stand in every conversation. `instructions` are the servers', by name. */
export function planCost(bundle: Bundle, instructions: ReadonlyMap<string, string | undefined>): CostPlan {
  const carried = new Map(bundle.carried.map(({ part }) => [partKey(part), part]));
  const textFor = (entry: LedgerEntry, { kind, name }: PartId) => {
    if (kind === 'server') return instructions.get(entry.name);
    if (kind === 'skill') {
      const parsed = parseFrontmatter(skillText(bundle, name));
      return parsed && 'fields' in parsed ? asString(parsed.fields.description) : undefined;
    }
    const part = carried.get(partKey(entry));
    if (part?.kind === 'rule') return part.prompt.filter((piece) => typeof piece === 'string').join('\n');
    return part?.kind === 'hook' ? undefined : part?.description;
  };
  // A skill that was made from another part counts as that part.
  const standIns = new Set(bundle.ledger.flatMap(({ kind, as }) => (as && as.kind !== kind ? [partKey(as)] : [])));
  const parts = bundle.ledger.flatMap((entry) => {
    const { name, outcome, as: listed = entry } = entry;
    const kind = COSTED_KINDS.find((each) => each === entry.kind);
    if (!kind || outcome === 'dropped' || standIns.has(partKey(entry))) return [];
    return [{ kind, name, listedAs: listed.name, text: textFor(entry, listed) }];
  });
  return { parts };
}
