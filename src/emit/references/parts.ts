import type { Draft } from '../../model/contract/draft.js';
import type { Change } from '../../model/ledger.js';
import { ROOT_PLACEHOLDER } from '../../model/standard.js';
import type { Agent, Command, NeutralPart, Prompt, PromptPiece, Rule } from '../../model/vocabulary.js';
import { placeOf } from '../../read/parts/read.js';
import { Respeller, type Respelling, respells } from './respell.js';

/** Gives a command, agent or rule that is translated the client's names for tools, parts and programs. */
export function partWithClientNames<P extends NeutralPart>(draft: Draft, part: P): { part: P; changes: Change[] } {
  if (!respells(draft) || part.kind === 'hook') return { part, changes: [] };
  const respeller = new Respeller(draft);
  const { dialect, description } = part;
  // Another client's `~` must stand outside quotes.
  const mark = part.kind === 'command' || draft.traits.parts?.formats?.[part.kind]?.syntax.root ? '"' : '';
  const program = (path: string) => ({ spelling: `${mark}${ROOT_PLACEHOLDER}/${path}${mark}` });
  const reading = { dialect, subject: description, program };

  const inScript = (text: string) => respeller.line({ text, is: 'script', program });
  const inCommands = part.prompt.map((piece) =>
    typeof piece === 'object' && piece.is === 'shell' ? { ...piece, command: asText(piece.command, inScript) } : piece,
  );
  const prompt = asText(inCommands, (text) => respeller.document({ ...reading, text }));
  const only: Respelling['only'] = ({ is }) => is !== 'program';
  const summary = description && respeller.line({ ...reading, text: description, only });
  return { part: { ...part, prompt, description: summary }, changes: respeller.changes() };
}

/** Changes a prompt as one text, in which a character that it lacks stands for each placeholder. */
function asText(prompt: Prompt, change: (text: string) => string): Prompt {
  const used = new Set(
    prompt
      .filter((piece) => typeof piece === 'string')
      .join('')
      .match(/[\udb80-\udbff]./g),
  );
  let code = 0xf0000;
  while (used.has(String.fromCodePoint(code))) code++;
  const standIn = String.fromCodePoint(code);

  const text = prompt.map((piece) => (typeof piece === 'string' ? piece : standIn)).join('');
  const changed = change(text);
  if (changed === text) return prompt;
  const placeholders = prompt.filter((piece) => typeof piece !== 'string').values();
  return changed
    .split(standIn)
    .flatMap((stretch, index) => [
      ...(index > 0 ? [placeholders.next().value as PromptPiece] : []),
      ...stretch
        .split(ROOT_PLACEHOLDER)
        .flatMap((words, at): PromptPiece[] => (at > 0 ? [{ is: 'root' }, words] : [words])),
    ]);
}

/** A file in the client's own dialect stays as written, so a name in it that does not work there is a loss. */
export function recordOwnNames(draft: Draft): void {
  if (!respells(draft)) return;
  for (const { part, ownFiles } of draft.carried) {
    if (!ownFiles || part.kind === 'hook') continue;
    const changes = ownLosses(draft, part);
    if (changes.length > 0) draft.record(part.kind, part.name, changes);
  }
}

function ownLosses(draft: Draft, part: Command | Agent | Rule): Change[] {
  const respeller = new Respeller(draft);
  const source = { text: part.document.body, dialect: part.dialect, subject: part.description };
  for (const [{ written, quoted }, remedy] of respeller.faults(source)) {
    const loss = remedy.loss ?? ('spelling' in remedy && !quoted && `which is ${remedy.spelling} in ${draft.label}`);
    if (loss) respeller.lose(written, loss);
  }
  return respeller.changes(placeOf(part));
}
