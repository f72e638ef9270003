import { posix } from 'node:path';
import { asStrings, isObject } from '../../base/text/json.js';
import { quote, unusedName } from '../../base/text/words.js';
import { textFile } from '../../base/tree/file.js';
import { childPath, insidePath } from '../../base/tree/tree.js';
import type { Draft } from '../../model/contract/draft.js';
import type { CommandFormat, PartFormats } from '../../model/contract/part-formats.js';
import { type Change, translated } from '../../model/ledger.js';
import type { PartKind } from '../../model/plugin.js';
import type { OwnParts } from './place-own-parts.js';

type Declaration = NonNullable<CommandFormat['declaredBy']>;

/** The translated files of one bundle: where they go, what they are named, and how the manifest finds them. */
export class PartOutput {
  readonly formats: PartFormats;
  readonly #names = new Set<string>();
  /** Files in the client's own dialect that it would not load, which a translation may replace. */
  readonly #replaceable: Set<string | undefined>;
  readonly #declared = new Map<PartKind, { declaration: Declaration; paths: Map<string, string> }>();

  constructor(
    readonly draft: Draft,
    own: OwnParts,
  ) {
    this.formats = draft.traits.parts?.formats ?? {};
    for (const { kind, name, ownName = name } of own.loaded) this.#names.add(`${kind} ${ownName.toLowerCase()}`);
    const unloaded = new Set([...own.unloaded.keys()].map(({ file }) => file));
    this.#replaceable = new Set(draft.parts.filter(({ file }) => unloaded.has(file)).map(({ placedAt }) => placedAt));
  }

  /** A path of the layout's formats, from the bundle's root. */
  path(file: string): string {
    return childPath(this.draft.traits.parts?.folder ?? '', file);
  }

  /** `wanted`, or the next name that no part or file has. */
  claim(kind: PartKind, wanted: string, file: (name: string) => string): string {
    const isTaken = (name: string) => {
      const path = this.path(file(name));
      return (
        this.#names.has(`${kind} ${name.toLowerCase()}`) || (this.draft.files.has(path) && !this.#replaceable.has(path))
      );
    };
    const name = unusedName(wanted, isTaken);
    this.#names.add(`${kind} ${name.toLowerCase()}`);
    return name;
  }

  put(kind: PartKind, name: string, path: string, text: string, declaration?: Declaration): void {
    const { files, parts, context } = this.draft;
    files.set(path, textFile(text));
    if (!parts.some(({ placedAt }) => placedAt === path)) {
      parts.push({ kind, name, dialect: context.owner.id, file: path, path, placedAt: path });
    }
    if (!declaration) return;
    const declared = this.#declared.get(kind) ?? { declaration, paths: new Map() };
    this.#declared.set(kind, declared);
    declared.paths.set(name, path);
  }

  /** A manifest field replaces the default folder, so where the author set one, it must list the new files too. */
  close(): void {
    const { fields, layout, parts } = this.draft;
    for (const [kind, { declaration, paths }] of this.#declared) {
      const written = fields[declaration.field];
      if (written === undefined || layout.portable) continue;
      if (isObject(written)) {
        const entries = [...paths].map(([name, path]) => [name, { source: `./${path}` }]);
        fields[declaration.field] = { ...written, ...Object.fromEntries(entries) };
        continue;
      }
      const listed =
        declaration.lists === 'files'
          ? parts.flatMap((part) => (part.kind === kind && part.placedAt) || [])
          : [...asStrings(written).map((path) => insidePath(path) ?? path), ...[...paths.values()].map(posix.dirname)];
      fields[declaration.field] = [...new Set(listed)].map((path) => `./${path}`);
    }
  }
}

/** The change to report when a part could not keep its name. */
export function renaming({ label }: Draft, from: string, to: string): Change[] {
  return from === to ? [] : [translated(`It is named ${quote(to)} in ${label}.`)];
}
