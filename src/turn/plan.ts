import type { Bundle } from '../emit/emit.js';
import type { Hook, Prompt } from '../parts/vocabulary.js';

/** What to look for in a turn. It crosses a process boundary, so it is plain data. */
export interface TurnPlan {
  commands: { name: string; typed: string; mark: string }[];
  hooks: PlannedHook[];
  /** The rules that always apply. */
  rules: { name: string; mark: string }[];
}

export type TurnStep = 'start' | 'shell' | 'write' | 'end';

export interface PlannedHook {
  name: string;
  /** The step of the turn that must fire it, if one does. */
  due?: TurnStep;
  /** Whether the client waits for it to end. */
  isAwaited: boolean;
  isBackground?: boolean;
  /** Where a hook in the client's own dialect is declared. The bridge reports on the others. */
  own?: { files: readonly string[]; event: string; command?: string };
}

export function planTurn({ carried, ledger }: Bundle): TurnPlan {
  const entries = new Map(ledger.map((entry) => [`${entry.kind} ${entry.name}`, entry]));
  const plan: TurnPlan = { commands: [], hooks: [], rules: [] };
  for (const { part, ownFiles } of carried) {
    const { name } = part;
    const { as, outcome } = entries.get(`${part.kind} ${name}`) ?? {};
    if (part.kind === 'hook') {
      // A degraded hook may be one that the client is known not to fire.
      const due = outcome === 'degraded' || part.type !== 'command' ? undefined : dueStep(part);
      const own = ownFiles && {
        files: ownFiles,
        event: part.nativeEvent,
        command: part.args ? undefined : part.command,
      };
      const isAwaited = !part.background && part.event !== undefined && part.event !== 'session-end';
      plan.hooks.push({ name, due, isAwaited, isBackground: part.background, own });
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
