import { LIMITS } from '../../base/limits.js';
import { escapeRegExp } from '../../base/text/words.js';
import type { PromptSyntax } from '../../model/contract/part-formats.js';
import type { Prompt, PromptPiece } from '../../model/vocabulary.js';

export interface PromptReading {
  syntax: PromptSyntax;
  /** Every client's placeholder for the plugin's folder. */
  root?: RegExp;
  /** Names that stand for the arguments, in order. */
  argumentNames?: readonly string[];
}

type Token = [pattern: RegExp | undefined, piece: (inner: string, written: string) => PromptPiece];

export function parsePrompt(text: string, reading: PromptReading): Prompt {
  return promptParser(reading)(text);
}

function promptParser(reading: PromptReading): (text: string) => Prompt {
  const { syntax, root, argumentNames = [] } = reading;
  const { shell, file, positions, dollarEscape } = syntax;
  const parseCommand = shell && promptParser({ ...reading, syntax: { ...syntax, shell: undefined, file: undefined } });
  const pattern = (source: string | undefined) => (source ? new RegExp(source) : undefined);
  // A longer word is no name, and would not fit into an expression.
  const named = argumentNames
    .filter(({ length }) => length <= LIMITS.valueCharacters)
    .map(escapeRegExp)
    .join('|');

  const tokens: Token[] = [
    [shell?.pattern, (command) => ({ is: 'shell', command: parseCommand?.(command) ?? [], written: command })],
    [file?.pattern, (path) => ({ is: 'file', path })],
    [pattern(dollarEscape && `${escapeRegExp(dollarEscape)}(\\$(?:\\d+|ARGUMENTS))`), (literal) => literal],
    [positions?.pattern, (number, written) => position(Number(number) - (positions?.first ?? 0), written)],
    [pattern(named && `\\$(${named})(?!\\w)`), (name, written) => position(argumentNames.indexOf(name), written)],
    [pattern(syntax.arguments && escapeRegExp(syntax.arguments)), () => ({ is: 'arguments' })],
    [root, () => ({ is: 'root' })],
  ];
  return (text) => joinText(tokens.reduce<ScannedPiece[]>(split, [{ unread: text }]));
}

type ScannedPiece = PromptPiece | { unread: string };

const position = (index: number, written: string): PromptPiece => ({ is: 'position', index, written });

/** Cuts one kind of token out of the text that no earlier kind has claimed. */
function split(pieces: ScannedPiece[], [pattern, toPiece]: Token): ScannedPiece[] {
  if (!pattern) return pieces;
  const everywhere = new RegExp(pattern, 'g');
  return pieces.flatMap((piece) => {
    if (typeof piece === 'string' || !('unread' in piece) || piece.unread.search(everywhere) < 0) return piece;
    const found: ScannedPiece[] = [];
    let end = 0;
    for (const match of piece.unread.matchAll(everywhere)) {
      const inner = match.slice(1).find((group) => group !== undefined) ?? '';
      found.push({ unread: piece.unread.slice(end, match.index) }, toPiece(inner, match[0]));
      end = match.index + match[0].length;
    }
    return [...found, { unread: piece.unread.slice(end) }];
  });
}

function joinText(pieces: readonly ScannedPiece[]): Prompt {
  const joined: PromptPiece[] = [];
  for (const each of pieces) {
    const piece = typeof each === 'object' && 'unread' in each ? each.unread : each;
    const last = joined.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') joined[joined.length - 1] = last + piece;
    else if (piece !== '') joined.push(piece);
  }
  return joined;
}
