import { sentenceList } from '../../base/text/words.js';
import type { Draft } from '../../model/contract/draft.js';
import type { PromptSyntax } from '../../model/contract/part-formats.js';
import { type Change, degraded } from '../../model/ledger.js';
import type { Agent, Command, Prompt, PromptPiece, Rule } from '../../model/vocabulary.js';
import { ShellText } from '../../read/parts/shell.js';

const ROOT_IN_WORDS = '<plugin folder>';
const ARGUMENTS_IN_WORDS = '<arguments>';
const TEXT_SYNTAX = /\$(?=\d+(?!\w)|ARGUMENTS)/g;

export const spacedOut = (label: string) => `A space is put into text that ${label} would take for a placeholder.`;

export interface PromptWriting {
  draft: Draft;
  syntax: PromptSyntax;
  /** Where the prompt goes in the bundle. */
  path: string;
  /** The syntax that it was written in. */
  from?: PromptSyntax;
}

/** Spells a prompt for one client. What the client cannot fill in is explained to the model instead. */
export function writePrompt(prompt: Prompt, writing: PromptWriting): { text: string; changes: Change[] } {
  const writer = new PromptWriter(writing);
  const body = writer.spell(prompt);
  // A prompt that comes from an earlier bundle has its explanations already.
  const text = [body, ...writer.closingLines().filter((line) => !body.includes(`\n\n${line}`))].join('\n\n');
  return { text, changes: [...writer.losses].map((reason) => degraded(reason)) };
}

class PromptWriter {
  readonly losses = new Set<string>();
  readonly #explanations = new Set<string>();
  readonly #positions = new Map<string, number>();
  readonly #syntax: PromptSyntax;
  readonly #label: string;
  readonly #breaks: RegExp | undefined;

  constructor(private readonly writing: PromptWriting) {
    this.#syntax = writing.syntax;
    this.#label = writing.draft.label;
    this.#breaks = writing.syntax.breaks && new RegExp(writing.syntax.breaks, 'g');
  }

  spell(prompt: Prompt): string {
    const texts: string[] = [];
    for (const piece of prompt) {
      const isInclusion = typeof piece === 'object' && (piece.is === 'shell' || piece.is === 'file');
      // Some clients see an inclusion only after white space.
      const text = (isInclusion && /\S/.test(texts.at(-1)?.at(-1) ?? '') ? ' ' : '') + this.#piece(piece);
      if (text) texts.push(text);
    }
    return texts.join('');
  }

  closingLines(): string[] {
    const { positions, arguments: all } = this.#syntax;
    const used = [...this.#positions].sort((a, b) => a[1] - b[1]);
    const highest = used.at(-1)?.[1];
    if (highest === undefined) return [...this.#explanations];
    // One more position takes the rest, so that the last real one is a single argument.
    if (positions)
      return [...this.#explanations, ...(positions.lastTakesRest ? [`$${highest + positions.first + 1}`] : [])];

    this.losses.add(`${this.#label} has no positional arguments, so the model is told which is which.`);
    const meanings = used.map(([written, index]) => `${written} is argument ${index + 1}`);
    const source = all ? `The arguments are: ${all}` : 'The arguments are what the user wrote with this request.';
    return [...this.#explanations, `Where they stand for arguments above, ${sentenceList(meanings)}. ${source}`];
  }

  #piece(piece: PromptPiece): string {
    if (typeof piece === 'string') return this.#literal(piece);
    if (piece.is === 'root') return this.#root();
    if (piece.is === 'arguments') return this.#arguments();
    if (piece.is === 'shell') return this.#shell(piece.command);
    if (piece.is === 'file') {
      if (this.#syntax.file) return this.#syntax.file.write(piece.path);
      this.losses.add(`${this.#label} does not include a file in a prompt, so the model must read it.`);
      return piece.path;
    }
    const { positions } = this.#syntax;
    this.#positions.set(piece.written, piece.index);
    const isOwn = positions === this.writing.from?.positions && positions?.pattern.test(piece.written);
    return positions && !isOwn ? `$${piece.index + positions.first}` : piece.written;
  }

  #literal(text: string): string {
    const [{ dollarEscape }, breaks] = [this.#syntax, this.#breaks];
    const escaped = dollarEscape ? text.replace(TEXT_SYNTAX, () => `${dollarEscape}$`) : text;
    const broken = breaks ? escaped.replace(breaks, ' ') : escaped;
    if (broken !== escaped) this.losses.add(spacedOut(this.#label));
    return broken;
  }

  #root(): string {
    const { root, usualFolder } = this.#syntax;
    const { draft, path } = this.writing;
    if (root) return root;
    if (usualFolder) {
      this.losses.add(`It names the plugin's folder by where ${this.#label} usually installs it.`);
      return usualFolder(draft.name);
    }
    this.losses.add(`${this.#label} has no placeholder for the plugin's folder here, so the model must find it.`);
    this.#explanations.add(
      `${ROOT_IN_WORDS} is where the plugin ${draft.name} is installed. This text is its file ${path}.`,
    );
    return ROOT_IN_WORDS;
  }

  #arguments(): string {
    if (this.#syntax.arguments) return this.#syntax.arguments;
    this.losses.add(`${this.#label} does not fill in arguments, so the model takes them from the user's message.`);
    this.#explanations.add(`${ARGUMENTS_IN_WORDS} stands for what the user wrote with this request.`);
    return ARGUMENTS_IN_WORDS;
  }

  #shell(command: Prompt): string {
    const inclusion = this.#inclusion(command);
    if (inclusion) return inclusion;
    this.losses.add(`${this.#label} cannot run one of its shell commands as written, so the model is asked to.`);
    const text = this.spell(command);
    return /[`\n]/.test(text)
      ? `(run this, and use its output:)\n\n~~~sh\n${text}\n~~~\n`
      : `(run \`${text}\` and use its output)`;
  }

  /** The client's own shell inclusion, unless it would run something else than the author's client does. */
  #inclusion(command: Prompt): string | undefined {
    const { shell, positions, root, usualFolder } = this.#syntax;
    const uses = (kind: string) => command.some((piece) => typeof piece === 'object' && piece.is === kind);
    const wasQuoted = this.writing.from?.shell?.quotesArguments;
    if (!shell || (uses('position') && !positions) || (uses('root') && !root && !usualFolder)) return undefined;
    // Arguments that the author's client escapes must not become shell syntax.
    if (uses('arguments') && wasQuoted && !shell.quotesArguments) return undefined;
    if (command.some((piece) => typeof piece === 'string' && this.#literal(piece) !== piece)) return undefined;

    const script = new ShellText();
    for (const piece of command) {
      const mustUnquote = shell.quotesArguments && !wasQuoted && typeof piece === 'object' && piece.is === 'arguments';
      if (mustUnquote) this.losses.add(`${this.#label} passes the arguments to a shell command as one word.`);
      if (mustUnquote) script.appendUnquoted(this.#piece(piece));
      else script.append(this.#piece(piece));
    }
    const written = shell.write(script.text);
    if (shell.pattern.exec(written)?.[0] !== written) return undefined;
    this.losses.add(shell.note);
    return written;
  }
}

const SUMMARY_LENGTH = 200;

/** A part's description, or else its first line. */
export function summaryOf({ name, description, document }: Command | Agent | Rule): string {
  const firstLine = /^[#>*\s-]*(\p{L}.*)/mu.exec(document.body.slice(0, 2000))?.[1]?.trim();
  return description ?? ([...(firstLine ?? '')].slice(0, SUMMARY_LENGTH).join('') || name);
}
