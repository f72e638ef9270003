import { own } from '../../base/text/json.js';
import type { ServerSyntax } from '../../model/contract/legacy-format.js';
import { placeholdersFor } from '../../model/placeholders.js';
import { DATA, joinPieces, type Piece, ROOT, type Template } from '../../model/template.js';
import { isReservedVariable } from '../standard/server-rules.js';
import type { Converting } from './conversion.js';

/** How a server's text uses one of the user's variables. */
export interface VariableUse {
  name: string;
  /** What follows `:-`, which makes the variable optional. */
  fallback?: string;
}

const PLACEHOLDER = /(\$\{[^{}]*\})/;
const PLACEHOLDER_OR_BARE = /(\$\{[^{}]*\}|\$[A-Z_][A-Z0-9_]*\b)/;

/** Reads the text of one server. Authors share files between clients, so every client's placeholders count. */
export class ServerText {
  readonly uses: VariableUse[] = [];
  /** The placeholders that only some client can fill. */
  readonly unknown: string[] = [];
  readonly #syntaxes: readonly ServerSyntax[];

  constructor(
    private readonly context: Converting,
    private readonly bareVariables = false,
  ) {
    this.#syntaxes = context.clients.map(({ format }) => format.servers);
  }

  read(text: string): Template {
    const pieces = text.split(this.bareVariables ? PLACEHOLDER_OR_BARE : PLACEHOLDER);
    return joinPieces(pieces.map((piece, index) => (index % 2 === 0 ? piece : this.#placeholder(piece))));
  }

  /** A shell expands its script's variables itself, so that no value is ever parsed as code. */
  readScript(script: string): { template: Template; variables: string[] } {
    const pieces = script
      .split(PLACEHOLDER)
      .map((piece, index) => (index % 2 === 0 ? piece : (this.#folder(piece) ?? piece)));
    const mentioned = [...script.matchAll(/\$\{([A-Z_][A-Z0-9_]*)(?::-[^{}]*)?\}/g)];
    const assigned = new Set(script.match(/\b\w+(?==)/g));
    const isTheUsers = ([placeholder, name = '']: RegExpExecArray) => !assigned.has(name) && !this.#folder(placeholder);
    const variables = mentioned.filter(isTheUsers).map(([, name]) => name as string);
    for (const name of variables) this.uses.push({ name, fallback: '' });
    return { template: joinPieces(pieces), variables };
  }

  /** The plugin's folders are always known, so a fallback for one never applies. */
  #folder(placeholder: string): Piece | undefined {
    const { adapters } = this.context;
    const plain = placeholder.replace(/:-.*/s, '}');
    if (placeholdersFor('root', adapters).includes(plain)) return ROOT;
    return placeholdersFor('data', adapters).includes(plain) ? DATA : undefined;
  }

  #placeholder(written: string): Piece {
    const placeholder = written.startsWith('${') ? written : `\${${written.slice(1)}}`;
    const [, inner = '', fallback] = /^\$\{(.*?)(?::-(.*))?\}$/s.exec(placeholder) ?? [];
    const known =
      this.#folder(placeholder) ?? this.#syntaxes.map(({ spellings }) => own(spellings, placeholder)).find(Boolean);
    if (known) return known;

    const prefix = this.#syntaxes.map((syntax) => syntax.variablePrefix).find((each) => each && inner.startsWith(each));
    const name = inner.slice(prefix?.length);
    const isOwn = this.#syntaxes.some(({ ownPlaceholders }) => ownPlaceholders?.includes(`\${${inner}}`));
    if (isOwn || !isInputName(name)) {
      this.unknown.push(`\${${inner}}`);
      return written;
    }
    this.uses.push({ name, fallback });
    return { input: name };
  }
}

export function isInputName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name) && !isReservedVariable(name);
}
