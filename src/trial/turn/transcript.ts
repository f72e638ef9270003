import type { HookRun } from './hook-log.js';
import { fullName } from './steps.js';
import type { Turn } from './turn.js';

/** A turn for people: what is short and tells most comes first. */
export function transcriptOf(prompt: string, { exchanges, opening, printed }: Turn, runs: readonly HookRun[]): string {
  const sections: [title: string, text: string | undefined][] = [['The user typed', prompt]];
  for (const { call, result, beside } of exchanges.flatMap((exchange) => exchange ?? [])) {
    sections.push([`The model called ${call.name}`, JSON.stringify(call.input)], ['It got', result?.text ?? 'nothing']);
    for (const { text } of beside) sections.push(['And with that', text]);
  }
  for (const { hook, status, failure, stdout, stderr } of runs) {
    const ending = failure ?? (status === undefined ? 'was not seen to end' : `exited with ${status}`);
    sections.push([`Hook ${hook} ${ending}`, [stdout, stderr].filter(Boolean).join('\n')]);
  }
  sections.push([
    'The model was offered these tools',
    opening?.tools.map(fullName).join(', ') ?? 'It was never asked.',
  ]);
  for (const { role, text } of opening?.messages ?? []) sections.push([`The first request held, as ${role}`, text]);
  sections.push(['The client printed', printed]);
  return sections.map(([title, text]) => `## ${title}\n${text?.trimEnd() ?? ''}\n`).join('\n');
}
