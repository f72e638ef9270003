import { LIMITS } from '../../base/limits.js';
import { groupBy } from '../../base/lists.js';
import { lineBreakOf } from '../../base/text/frontmatter.js';
import { quote, sample } from '../../base/text/words.js';
import type { Draft } from '../../model/contract/draft.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import { type Change, degraded, translated } from '../../model/ledger.js';
import { nameFinder } from '../../read/references/find.js';
import type { NameInText, Source } from '../../read/references/passage.js';
import { BIN_FOLDER } from '../../read/references/programs.js';
import { type Remedy, remedyFor } from './resolve.js';

/** Whether this draft gets its names respelled: the portable package does not, nor does a rehearsal. */
export const respells = ({ layout, context }: Draft) => !layout.whole && context.rehearse !== undefined;

const CUT_SHORT = `Its text has more than ${LIMITS.namesPerText} names of one kind, and the rest stay as written. Split it.`;

export interface Respelling extends Source {
  /** What stands in this text for a program of `bin/`. Without it, nothing can. */
  program?(path: string): Remedy;
  /** Picks the names that count in this text. */
  only?(name: NameInText): boolean;
}

/** Writes the names in one part's texts as one client has them, and keeps the account for the ledger. */
export class Respeller {
  readonly #renamed = new Map<string, string>();
  readonly #explained = new Set<string>();
  readonly #losses = new Map<string, string>();
  #isCutShort = false;

  constructor(private readonly draft: Draft) {}

  /** The names that do not work in the client, each with its remedy. */
  faults(source: Respelling): (readonly [NameInText, Remedy])[] {
    const { draft } = this;
    const program = (name: string) =>
      source.program?.(`${BIN_FOLDER}/${name}`) ?? {
        loss: `a program of ${BIN_FOLDER}/, which ${draft.label} does not put on the PATH`,
      };
    const { names, isCutShort } = nameFinder(draft.plugin, draft.context.adapters)(source);
    this.#isCutShort ||= isCutShort;
    return names.flatMap((name) => {
      const remedy = source.only?.(name) !== false && remedyFor(draft, name, program);
      return remedy ? [[name, remedy] as const] : [];
    });
  }

  /** For a text that can take no closing paragraph, such as a field. */
  line(source: Respelling): string {
    return this.#respell(source).text;
  }

  /** For a list of tools that may be used without asking. A name that does not work there only grants nothing. */
  grants(text: string): string {
    const faults = this.faults({ text, only: ({ is }) => is === 'mcp-tool' });
    const known = new Set(faults.flatMap(([name, remedy]) => ('spelling' in remedy ? [name] : [])));
    return this.line({ text, only: (name) => known.has(name) });
  }

  /** What cannot be replaced is explained to the model in a closing paragraph. */
  document(source: Respelling): string {
    const { text, meanings } = this.#respell(source);
    if (meanings.size === 0) return text;
    for (const written of meanings.keys()) this.#explained.add(written);
    const sentences = [...meanings].map(
      ([written, meaning]) => `Where this text has you use \`${written}\`, use ${meaning}.`,
    );
    const lineBreak = lineBreakOf(text);
    return text.endsWith('\n')
      ? text + lineBreak + sentences.join(' ') + lineBreak
      : text + lineBreak.repeat(2) + sentences.join(' ');
  }

  #respell(source: Respelling): { text: string; meanings: Map<string, string> } {
    const meanings = new Map<string, string>();
    let inBackticks: Set<string> | undefined;
    const isShown = (spelling: string) => {
      inBackticks ??= new Set(source.text.split('`').slice(1, -1));
      return inBackticks.has(spelling);
    };
    let [text, copied] = ['', 0];
    for (const [{ written, offset, quoted }, remedy] of this.faults(source)) {
      if (remedy.loss) this.lose(written, remedy.loss);
      if (!('spelling' in remedy)) {
        if (remedy.meaning) meanings.set(written, remedy.meaning);
      } else if (!quoted) {
        this.#renamed.set(written, remedy.spelling);
        text += source.text.slice(copied, offset) + remedy.spelling;
        copied = offset + written.length;
      } else if (!isShown(remedy.spelling)) meanings.set(written, `\`${remedy.spelling}\``);
    }
    return { text: text + source.text.slice(copied), meanings };
  }

  /** `loss` ends the sentence "It names X, …". */
  lose(written: string, loss: string): void {
    this.#losses.set(written, loss);
  }

  changes(place?: Place): Change[] {
    const renamed = [...this.#renamed].map(([from, to]) => `${from} is ${to}`);
    const explained = [...this.#explained].filter((written) => !this.#losses.has(written));
    const losses = [...groupBy(this.#losses, ([, loss]) => loss)];
    return [
      ...(this.#isCutShort ? [degraded(CUT_SHORT, place)] : []),
      ...(renamed.length > 0 ? [translated(`In its text, ${sample(renamed)}.`)] : []),
      ...(explained.length > 0
        ? [translated(`The model is told what to use for ${sample(explained.map(quote))}.`)]
        : []),
      ...losses.map(([loss, names]) =>
        degraded(`It names ${sample(names.map(([written]) => quote(written)))}, ${loss}.`, place),
      ),
    ];
  }
}
