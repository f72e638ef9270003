import { isSecretName } from '../../base/text/credentials.js';
import { own, unlessEmpty } from '../../base/text/json.js';
import type { Declarations } from '../../model/contract/legacy-format.js';
import { type Change, degraded, translated } from '../../model/ledger.js';
import type { Fill, InputSetting } from '../../model/settings.js';
import { inputsOf, renderTemplate, type Template } from '../../model/template.js';
import type { Conversion } from './conversion.js';
import { isInputName, type VariableUse } from './server-text.js';
import type { View } from './views.js';

/** Gathers the plugin's inputs from what manifests declare and what servers use. */
export class Inputs {
  readonly #inputs: Map<string, InputSetting>;
  readonly #declared = new Map<View, ReturnType<Declarations['read']>>();
  readonly #new = new Set<string>();

  constructor(private readonly conversion: Conversion) {
    this.#inputs = new Map(Object.entries(conversion.settings.inputs ?? {}));
    for (const view of conversion.context.views) {
      const { declarations } = view.format;
      const value = declarations && view.fields[declarations.field];
      if (value && conversion.context.purpose !== 'extras') this.#declared.set(view, declarations.read(value));
    }
  }

  /** The variables that the view's client gives every stdio server. */
  exportedBy(view: View): string[] {
    const names = view.format.declarations?.exported ? Object.keys(this.#declared.get(view)?.inputs ?? {}) : [];
    return names.filter(isInputName);
  }

  /** Notes each use, and returns what cannot hold because an input has one default. */
  use(uses: readonly VariableUse[]): Change[] {
    return uses.flatMap(({ name, fallback }) => {
      const isNew = !this.#inputs.has(name);
      const input = this.#input(name);
      if (isNew && fallback) input.default ??= fallback;
      if (fallback === undefined && !input.ask && input.default === undefined) input.required = true;
      const differs = fallback && fallback !== input.default;
      return differs ? [degraded(`It has its own default for ${name}, and an input has only one.`)] : [];
    });
  }

  fill(template: Template, fill: Fill): void {
    const [name = ''] = inputsOf(template);
    const value = template.length === 1 ? undefined : renderTemplate(template);
    const input = this.#input(name);
    input.fills = [...(input.fills ?? []), { ...fill, value }];
  }

  /** The text for a client that has no inputs, if every input in it has a default. */
  withDefaults(template: Template): string | undefined {
    const fallback = (name: string) => this.#inputs.get(name)?.default ?? '';
    return inputsOf(template).every(fallback) ? renderTemplate(template, { input: fallback }) : undefined;
  }

  /** The first manifest's declarations all become inputs. A later one's stay its own unless the servers use them all. */
  finish(): void {
    const { conversion } = this;
    for (const [index, [view, { inputs, rest }]] of [...this.#declared].entries()) {
      const names = Object.keys(inputs);
      const isShared = names.every((name) => isInputName(name) && (index === 0 || this.#inputs.has(name)));
      const field = view.format.declarations?.field as string;
      const written = conversion.take(view, field);
      if (!isShared || rest) conversion.keepField(view, field, isShared ? rest : written);
      if (isShared) for (const name of names) this.#input(name);
      const reason = isShared ? 'Its entries are inputs.' : `The plugport settings keep it for ${view.adapter.label}.`;
      conversion.record('field', `${view.adapter.id}.${field}`, [translated(reason)]);
    }
    conversion.settings.inputs = unlessEmpty(Object.fromEntries(this.#inputs));
    const reason =
      'The standard has no inputs, so the plugport settings declare it, and each bundle gets the value in its own way.';
    for (const name of this.#new) conversion.record('input', name, [translated(reason)]);
  }

  #input(name: string): InputSetting {
    let input = this.#inputs.get(name);
    if (!input) {
      const declared = [...this.#declared.values()].map(({ inputs }) => own(inputs, name)).find(Boolean);
      // A declaration stands as it is: clients store a secret elsewhere than a plain value.
      input = declared ? { ...declared, ask: true } : { secret: isSecretName(name) || undefined };
      this.#inputs.set(name, input);
      this.#new.add(name);
    }
    return input;
  }
}
