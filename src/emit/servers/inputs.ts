import type { Draft } from '../../model/contract/draft.js';
import { type Change, cosmeticLoss, degraded, translated } from '../../model/ledger.js';
import type { Input } from '../../model/plugin.js';
import { inputNamesOf } from '../../model/server.js';
import type { TargetOverride } from '../../model/settings.js';
import { inputsOf, joinPieces, type Template } from '../../model/template.js';

/** How each input's value gets from the user to the servers of one bundle. No value is ever known here. */
export class Delivery {
  readonly #inputs: Map<string, Input>;
  readonly #changes = new Map<string, Change[]>();

  constructor(private readonly draft: Draft) {
    this.#inputs = new Map(draft.plugin.inputs.map((input) => [input.name, input]));
  }

  input(name: string): Input {
    return this.#inputs.get(name) as Input;
  }

  /** The client's placeholder for an input, if it has one. */
  readonly placeholder = (name: string): string | undefined => this.draft.traits.inputs.placeholder?.(this.input(name));

  canSpell(template: Template, where?: 'args' | 'url'): boolean {
    const isFilled = !where || !this.draft.traits.inputs.unfilledIn?.includes(where);
    return inputsOf(template).every((name) => isFilled && this.placeholder(name) !== undefined);
  }

  /** The template with each input at its default, unless one has none. */
  withDefaults(template: Template): Template | undefined {
    const pieces = template.map((piece) =>
      typeof piece === 'object' && 'input' in piece ? this.input(piece.input).default : piece,
    );
    return pieces.every((piece) => piece !== undefined) ? joinPieces(pieces) : undefined;
  }

  delivered(names: readonly string[]): void {
    const { traits, label, context } = this.draft;
    const { asks, environment, placeholder } = traits.inputs;
    for (const input of names.map((name) => this.input(name))) {
      const { name, secret } = input;
      const byClient = asks?.(input)
        ? `${label} asks the user for it.`
        : `${label} reads ${name} from the user's environment.`;
      if (!context.confinedAt || environment !== 'withheld' || placeholder) this.#add(name, translated(byClient));
      if (context.confinedAt && secret)
        this.#add(name, translated('`plugport secret set` can keep it in the keyring.'));
    }
  }

  /** Notes that the inputs do not arrive, and returns what that means for the server. */
  withheld(names: readonly string[], where: string): Change {
    const { traits, label } = this.draft;
    const manual = traits.inputs.manual ?? `The user must set it by hand in ${label}'s settings for the server.`;
    const reason = (inputs: string) => `${label} has no way for this bundle to put ${inputs} into ${where}. ${manual}`;
    for (const name of names) this.#add(name, degraded(reason(name), this.input(name).origin));
    return degraded(reason(names.join(', ')));
  }

  record(): void {
    const { draft } = this;
    const usedByServers = new Set(draft.plugin.servers.flatMap(inputNamesOf));
    for (const input of draft.plugin.inputs) {
      const isAsked = input.ask && draft.traits.inputs.asks?.(input);
      // An input that no server uses is there for hooks or skills.
      const mention = new RegExp(`(?<!\\w)${input.name}(?:\\}|:-)`);
      const isNamedIn = ({ servers = {} }: TargetOverride) => mention.test(JSON.stringify(servers));
      const isForServers =
        usedByServers.has(input.name) || Object.values(draft.plugin.settings.overrides ?? {}).some(isNamedIn);
      if (isAsked && (!isForServers || isNamedIn(draft.override))) this.delivered([input.name]);
      const changes = this.#changes.get(input.name);
      if (changes) draft.record('input', input.name, changes);
      else draft.ledger.push(cosmeticLoss('input', input.name, 'No generated server entry of this bundle uses it.'));
      if (changes && draft.traits.inputs.asks?.(input)) draft.inputs.push(input);
    }
  }

  #add(name: string, change: Change): void {
    const changes = this.#changes.get(name) ?? [];
    if (!changes.some(({ reason }) => reason === change.reason)) this.#changes.set(name, [...changes, change]);
  }
}
