import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { didYouMean, quote, slug } from '../base/text/words.js';
import { DiskTree, foldersUp } from '../base/tree/disk.js';
import { pluginDigest } from '../emit/emit.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Machine } from '../model/contract/installer.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { explainError, PlugportError } from '../model/diagnostics/error.js';
import { Findings } from '../model/diagnostics/findings.js';
import type { Plugin } from '../model/plugin.js';
import { adapterFor } from '../model/registry.js';
import type { LoadedPlugin } from '../read/load.js';
import { readParts } from '../read/parts/find.js';
import { readPortable } from '../read/portable.js';
import { isLegalPluginName } from '../read/standard/manifest.js';
import { stateFolder } from './places.js';
import { type Copy, formatVersionOf, isReceipt, type Receipt } from './receipt.js';
import { namesIn } from './safe-write.js';
import { readStateFile, writeStateFile } from './state-file.js';

export type Scope = 'user' | 'project';

const shortHash = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** plugport's own folder. */
export class Store {
  readonly folder: string;

  constructor(
    readonly machine: Machine,
    readonly adapters: readonly Adapter[],
  ) {
    this.folder = stateFolder(machine);
  }

  get secretIndex(): string {
    return join(this.folder, 'secrets.json');
  }

  installation(name: string, project?: string): Installation {
    return new Installation(this, project === undefined ? name : `${name}@${shortHash(project)}`);
  }

  installations(): Installation[] {
    return namesIn(join(this.folder, 'plugins'))
      .filter((id) => !id.startsWith('.'))
      .map((id) => new Installation(this, id));
  }

  /** Every receipt that can be read. A damaged one is no reason to stop work on the other plugins. */
  receipts(onDamaged: (fault: Diagnostic) => void = () => {}): Receipt[] {
    return this.installations().flatMap((installation) => {
      try {
        return installation.read() ?? [];
      } catch (error) {
        onDamaged(explainError(error));
        return [];
      }
    });
  }

  /** The receipts of the same plugin in its other scopes. */
  siblingsOf(name: string, project: string | undefined): Receipt[] {
    return this.receipts().filter((receipt) => receipt.name === name && receipt.project !== project);
  }

  /** The receipt for a name: in the given scope, or else the user's, or else that of the project that `folder` is in. */
  find(name: string, scope: Scope | undefined, folder: string): Receipt {
    const enclosing = foldersUp(folder);
    const projects = { user: [undefined], project: enclosing, either: [undefined, ...enclosing] }[scope ?? 'either'];
    const [found] = isLegalPluginName(name)
      ? projects.flatMap((each) => this.installation(name, each).read() ?? [])
      : [];
    if (found) return found;
    const all = this.receipts();
    const elsewhere = all.find((receipt) => receipt.name === name);
    const missing = `plugport has installed no plugin named ${quote(name)}`;
    if (!elsewhere) {
      const names = all.map((receipt) => receipt.name);
      throw new PlugportError('not-installed', `${missing}.`, { hint: didYouMean(name, names) });
    }
    if (elsewhere.project && !existsSync(elsewhere.project)) {
      const hint = `It is installed for ${elsewhere.project}, which is gone. \`plugport doctor --fix\` removes it.`;
      throw new PlugportError('not-installed', `${missing} here.`, { hint });
    }
    const where = elsewhere.project ? `for the project ${elsewhere.project}; run this there` : 'in user scope';
    throw new PlugportError('not-installed', `${missing} here.`, { hint: `It is installed ${where}.` });
  }
}

/** The folder of one plugin in one scope. */
export class Installation {
  readonly folder: string;
  readonly #receiptFile: string;

  constructor(
    readonly store: Store,
    readonly id: string,
  ) {
    this.folder = join(store.folder, 'plugins', id);
    this.#receiptFile = join(this.folder, 'receipt.json');
  }

  get name(): string {
    return this.id.replace(/@.*/, '');
  }

  /** Legal in every client, and different for `a.b` and `a-b`. */
  get catalog(): string {
    return /^[a-z0-9-]{1,48}$/.test(this.id)
      ? `plugport-${this.id}`
      : `plugport-${slug(this.name.slice(0, 40), 'plugin')}-${shortHash(this.id)}`;
  }

  /** Where the wrapper notes what it refuses. */
  get refusalLog(): string {
    return join(this.folder, 'refused.jsonl');
  }

  copyFolder(digest: string): string {
    return join(this.folder, 'copies', digest.slice(0, 19));
  }

  /** A new place for the user's edits to what a client has. It lies outside `folder`, which an uninstall deletes. */
  savedFolder(target: string): string {
    return join(this.store.folder, 'saved', this.id, `${target}-${new Date().toISOString().replace(/[:.]/g, '-')}`);
  }

  marketplace(target: string): string {
    const isNamedByFolder = adapterFor(this.store.adapters, target)?.catalog?.namedByFolder;
    return join(this.folder, 'targets', target, isNamedByFolder ? this.catalog : '');
  }

  /** Whether a path is where this plugin's bundle goes in the scope of some project. */
  isProjectBundle(path: string, target: string, name: string): boolean {
    const [id = ''] = relative(dirname(this.folder), path).split(sep);
    return id.startsWith(`${this.name}@`) && path === join(new Installation(this.store, id).marketplace(target), name);
  }

  read(): Receipt | undefined {
    return readStateFile(this.#receiptFile, isReceipt, formatVersionOf);
  }

  write(receipt: Receipt): void {
    writeStateFile(this.#receiptFile, receipt, formatVersionOf(receipt));
  }

  /** What no receipt accounts for. Without a receipt that is everything, unless a client may still be loading from here. */
  leftovers(receipt: Receipt | undefined): string[] {
    const isUnused = receipt
      ? Object.keys({ ...receipt.placements, ...receipt.pending }).length === 0
      : namesIn(join(this.folder, 'targets')).length === 0;
    if (isUnused) return [this.folder];
    if (!receipt) return [];
    const kept = receipt.copies.concat(receipt.incoming ?? []).map(({ digest }) => this.copyFolder(digest));
    const inside = (folder: string) => namesIn(folder).map((name) => join(folder, name));
    const halfWritten = inside(this.folder).filter((path) => basename(path).startsWith('.receipt'));
    return [...halfWritten, ...inside(join(this.folder, 'copies')).filter((folder) => !kept.includes(folder))];
  }

  /** The kept copy, read as it was stored. `undefined` when it is missing or was changed. */
  load(copy: Copy | undefined): (LoadedPlugin & { plugin: Plugin }) | undefined {
    if (!copy) return undefined;
    const { digest, extras } = copy;
    const { adapters } = this.store;
    const root = this.copyFolder(digest);
    if (!existsSync(root)) return undefined;
    const tree = new DiskTree(root);
    const findings = new Findings(tree);
    const read = readPortable({ tree, findings }, adapters);
    if (!read || pluginDigest(read) !== digest) return undefined;
    const extended = extras && { ...read, settings: extras.settings, absorbed: new Set(extras.absorbed) };
    const plugin = extended ? { ...extended, parts: readParts(extended, adapters) } : read;
    return { name: plugin.manifest.name, path: displayPath(root), root, plugin, findings };
  }

  /** Like `load`, for work that cannot do without the version that has this digest. */
  loadIntact(digest: string, copy: Copy | undefined): LoadedPlugin & { plugin: Plugin } {
    const loaded = this.load(copy);
    if (loaded) return loaded;
    throw new PlugportError('copy-damaged', `plugport's copy in ${this.copyFolder(digest)} is missing or was changed.`);
  }
}
