import type { Bundle } from '../../model/contract/bundle.js';
import type { Script, ScriptStep, TurnPlan, TurnStep } from '../../model/contract/turn.js';
import { type LedgerEntry, type LedgerKind, partKey } from '../../model/ledger.js';
import type { Hook, Prompt } from '../../model/vocabulary.js';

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
export function asBundled(script: Script, ledger: readonly LedgerEntry[]): Script {
  const inBundle = (kind: LedgerKind, name: string) =>
    ledger.find((entry) => entry.kind === kind && entry.name === name)?.as ?? { kind, name };
  const steps = script.steps.map((step): ScriptStep => {
    if (step.kind === 'call') return { ...step, server: inBundle('server', step.server).name };
    return step.kind === 'skill' ? { ...step, name: inBundle('skill', step.name).name } : step;
  });
  const { user } = script;
  if (user.kind === 'text') return { ...script, steps };
  const { kind, name } = inBundle(user.kind, user.name);
  return { ...script, steps, user: { ...user, name, kind: kind === 'command' ? kind : 'skill' } };
}
