import { dirname, resolve } from 'node:path';
import { quote } from '../base/text/words.js';
import { pathWithin } from '../base/tree/disk.js';
import type { Adapter } from '../model/contract/adapter.js';
import { asWarning, type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { isRelease, regularFile } from '../pack/find-release.js';
import { portableArchives, type Verification, verifyRelease } from '../pack/verify-release.js';
import { type LoadedPlugin, type LoadOptions, type Located, pickedRemoteEntry, readSource } from '../read/load.js';
import { loadPlugin } from '../read/load-plugin.js';
import type { Policy } from '../review/policy/model.js';
import { sourceFits } from '../review/policy/sources.js';
import { violation } from '../review/policy/violation.js';
import { parseAddress, withoutCredentials } from '../source/address.js';
import { type OpenSource, openSource, originText, type SourceOptions, type SourceOrigin } from '../source/open.js';
import type { Wish } from './plan.js';
import type { Session } from './session.js';

export interface CandidateOptions extends SourceOptions {
  /** An allowed-signers file, one of whose keys must have signed the release. */
  signers?: string;
}

interface Candidates {
  found: Pick<Wish, 'loaded' | 'source'>[];
  diagnostics: Diagnostic[];
}

/** Opens each source once, however many installed plugins came from it, and keeps its files readable until closed. */
export class CandidateReader {
  readonly #opened = new Map<string, OpenSource>();
  readonly #loaded = new Map<string, LoadedPlugin>();

  constructor(
    private readonly adapters: readonly Adapter[],
    private readonly policy?: Policy,
  ) {}

  /** A release is verified first, and gives no plugin unless it holds. */
  async read(options: CandidateOptions & Pick<LoadOptions, 'listedAs'>): Promise<Candidates> {
    const { source = '.', all, plugin, listedAs } = options;
    const denials = this.policy ? denialsOf(this.policy, options) : [];
    if (denials.length > 0) return { found: [], diagnostics: denials };
    const signers = options.signers && resolve(options.signers);
    const reopen = {
      all: all || undefined,
      pinned: options.sha256 !== undefined || /#sha256=/.test(source) || undefined,
      signers,
    };
    // An archive of a release is not opened before it is verified.
    const asset = regularFile(source) && isRelease(source) ? verifyRelease(source, { signers }) : undefined;
    if (asset?.ok === false) return { found: [], diagnostics: asset.diagnostics };
    const opened = await this.#open(options);
    const remote = signers ? undefined : pickedRemoteEntry(this.adapters, opened, options);
    if (remote) return this.read({ ...remote, listedAs: plugin });
    const release = asset ?? (isRelease(opened.folder) ? verifyRelease(opened.folder, { signers }) : undefined);
    if (signers && !release)
      throw new PlugportError('usage', `--signers checks a release, and ${originText(opened.origin)} is none.`, {
        hint: 'Name a folder that `plugport pack` wrote, or one of its archives.',
      });
    if (release?.ok === false) return { found: [], diagnostics: release.diagnostics };

    const origin = { ...opened.origin, revision: opened.origin.revision ?? release?.manifest?.source?.commit };
    const candidates: Candidates = { found: [], diagnostics: [...(release?.diagnostics ?? [])] };
    for (const source of release ? await this.#archivesOf(release, plugin, origin) : [opened]) {
      const picking = { all, plugin, listedAs };
      const { root, plugins, diagnostics } = await readSource(this.adapters, source, picking, (at) => this.#load(at));
      // A broken entry of a catalog is no reason to refuse its other plugins.
      candidates.diagnostics.push(...(plugins.length > 0 ? diagnostics.map(asWarning) : diagnostics));
      for (const loaded of plugins) {
        const folder = pathWithin(root, loaded.root) || undefined;
        candidates.found.push({ loaded, source: { origin, folder, reopen } });
      }
    }
    return candidates;
  }

  close(): void {
    for (const source of this.#opened.values()) source.close();
  }

  async #open(options: SourceOptions): Promise<OpenSource> {
    const key = JSON.stringify([options.source, options.ref, options.subfolder, options.sha256]);
    const source = this.#opened.get(key) ?? (await openSource(options));
    this.#opened.set(key, source);
    return source;
  }

  async #load(located: Located): Promise<LoadedPlugin> {
    const key = JSON.stringify([located.root, located.entries.map(({ name }) => name)]);
    const loaded = this.#loaded.get(key) ?? (await loadPlugin(this.adapters, located));
    this.#loaded.set(key, loaded);
    return loaded;
  }

  async #archivesOf(release: Verification, name: string | undefined, origin: SourceOrigin): Promise<OpenSource[]> {
    const archives = portableArchives(release);
    if (archives.length === 0)
      throw new PlugportError('release-not-installable', `${originText(origin)} holds no portable package.`, {
        hint: 'Ask its publisher to keep `portable` among the targets of `plugport pack`.',
      });
    const chosen = archives.filter((archive) => name === undefined || archive.name === name);
    if (chosen.length === 0) {
      const hint = `It holds: ${archives.map((archive) => archive.name).join(', ')}.`;
      throw new PlugportError('plugin-not-found', `The release holds no plugin named ${quote(name ?? '')}.`, { hint });
    }
    const sources: OpenSource[] = [];
    for (const { path } of chosen) sources.push(await this.#open({ source: path }));
    return sources;
  }
}

/** A denied source is not even opened: as a catalog, it could lead to others that no rule names. */
function denialsOf(policy: Policy, options: SourceOptions): Diagnostic[] {
  const address = parseAddress(options);
  const origin = { ...address, location: withoutCredentials(address.location) };
  const rule = policy.deny?.sources?.findIndex((each) => sourceFits(each, origin, dirname(policy.path))) ?? -1;
  if (rule < 0) return [];
  const [shown, hint] = [originText(origin), 'Take the plugin from a source that the policy allows.'];
  const { message } = violation(policy, ['deny', 'sources', rule], shown, `The source ${shown} is denied`, hint);
  return [diagnostic('policy-violation', message, { hint })];
}

export async function withCandidates<T>(
  { adapters, policy }: Pick<Session, 'adapters' | 'policy'>,
  use: (reader: CandidateReader) => Promise<T>,
): Promise<T> {
  const reader = new CandidateReader(adapters, policy);
  try {
    return await use(reader);
  } finally {
    reader.close();
  }
}
