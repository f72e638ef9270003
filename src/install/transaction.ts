import { ProcessError } from '../base/process/process.js';
import { quote } from '../base/text/words.js';
import type { Claim, Sighting, Site, Switch } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { explainError } from '../model/diagnostics/error.js';
import type { Plugin } from '../model/plugin.js';
import { adapterFor } from '../model/registry.js';
import { assertClaim, isRevised, isSameClaim, notOurs, standingOf, withdrawClaim } from './claims.js';
import { type Client, loadClient } from './client.js';
import { confirmPlacement } from './confirm.js';
import { carryData, dataFolders } from './data.js';
import { refreshExcludes } from './git-exclude.js';
import { agentOf } from './loose-agents.js';
import { copyIn, type PendingChange, type Placement, type Receipt, settled } from './receipt.js';
import { discard, removeFolder, replaceFolder } from './safe-write.js';
import { Scaffolding } from './scaffolding.js';
import { bundleAt, isMarked, markedFiles, marketplaceFiles, siteFor } from './site.js';
import { sparing } from './spared.js';
import type { Installation, Store } from './store.js';

/** What became of one client's change. */
export interface ChangeResult {
  failed: boolean;
  diagnostics: Diagnostic[];
}

export function explainFailure(error: unknown, target: string): Diagnostic {
  const fault =
    error instanceof ProcessError
      ? diagnostic('client-refused', error.message.replace(/\s*\n\s*/g, ' '))
      : explainError(error);
  return { ...fault, target };
}

/**
 * Carries out what a receipt has pending. A first run and the recovery after a kill are this same code: each client
 * is brought to its new state, or on a failure back to its old one, and only then does the receipt say so.
 */
export class Transaction {
  readonly #plugins = new Map<string, Plugin>();
  readonly #scaffolding: Scaffolding;

  constructor(
    private readonly installation: Installation,
    private readonly receipt: Receipt,
  ) {
    this.#scaffolding = new Scaffolding(installation.store.folder);
  }

  async finish(): Promise<Map<string, ChangeResult>> {
    const results = new Map<string, ChangeResult>();
    const changes = Object.entries(this.receipt.pending).map(async ([target, change]) => {
      const adapter = adapterFor(this.installation.store.adapters, target);
      if (adapter) results.set(target, await this.#carryOut(await loadClient(adapter), change));
    });
    // No client may still be at work when the lock is given up.
    await Promise.allSettled(changes);
    await Promise.all(changes);
    if (this.receipt.project) refreshExcludes(this.installation.store, this.receipt.project);
    const receipt = settled(this.receipt);
    this.installation.write(receipt);
    for (const leftover of this.installation.leftovers(receipt)) discard(leftover);
    return results;
  }

  async #carryOut(client: Client, change: PendingChange): Promise<ChangeResult> {
    const { receipt, installation } = this;
    const { id, label } = client.adapter;
    const old = receipt.placements[id];
    const diagnostics: Diagnostic[] = [];
    const result = () => ({
      failed: change.undo === true,
      diagnostics: diagnostics.map((found) => ({ ...found, target: id })),
    });

    if (!change.undo) {
      try {
        const placed = await this.#move(client, old, change.to, change, diagnostics);
        if (placed && change.to) {
          const confirmed = await confirmPlacement(client, placed.site, placed.bundle, change.enabled);
          diagnostics.push(...confirmed.diagnostics);
          receipt.placements[id] = { ...change.to, status: confirmed.status };
        } else {
          delete receipt.placements[id];
        }
      } catch (error) {
        const fault = explainFailure(error, id);
        if (change.force) {
          diagnostics.push({ ...fault, severity: 'warning', hint: `Remove what is left from ${label} by hand.` });
          removeFolder(installation.marketplace(id));
          delete receipt.placements[id];
        } else {
          diagnostics.push(fault);
          change.undo = true;
          installation.write(receipt);
        }
      }
    }
    if (change.undo) {
      try {
        await this.#move(client, change.to, old, { enabled: change.enabled, fresh: false }, diagnostics);
      } catch (error) {
        const cause = explainFailure(error, id).message;
        diagnostics.push(diagnostic('undo-incomplete', `${label} could not be put back as it was. ${cause}`));
        return result();
      }
    } else {
      // Half-deleted data cannot be put back, so a failure leaves the change pending.
      try {
        for (const folder of change.purge ?? []) removeFolder(folder);
      } catch (error) {
        return { failed: true, diagnostics: [explainFailure(error, id)] };
      }
    }
    delete receipt.pending[id];
    installation.write(receipt);
    return result();
  }

  async #move(
    client: Client,
    from: Placement | undefined,
    to: Placement | undefined,
    state: Switch,
    diagnostics: Diagnostic[],
  ) {
    const { installation, receipt } = this;
    const { installer } = client;
    if (from) await this.#withdraw(client, from, to?.name === from.name ? to : undefined);
    if (!to) return undefined;

    const site = siteFor(installation, receipt.project, client, to);
    assertPlaceIsFree(client, site, installer?.survey(site) ?? []);
    const plugin = this.#plugin(to.digest);
    const bundle = bundleAt(site, plugin, client, installation, to);
    const files = markedFiles(bundle, site);
    replaceFolder(site.marketplace, marketplaceFiles(client, site, plugin, files));
    if (to.data)
      diagnostics.push(...carryData(to.data, [from?.data, ...dataFolders(client, site, receipt.name).values()]));
    await installer?.prepare?.(site);
    for (const claim of to.claims) assertClaim(claim, site, this.#scaffolding, files, state);
    await sparing(to.spared ?? [], () => installer?.add?.(site, state));
    return { site, bundle };
  }

  /** Takes back all that `next` does not keep. */
  async #withdraw(client: Client, placement: Placement, next: Placement | undefined): Promise<void> {
    const { installation, receipt } = this;
    const site = siteFor(installation, receipt.project, client, placement);
    const kept = [...(next?.claims ?? []), ...claimsOfOthers(installation.store, receipt)];
    // When another plugin has taken the folder or the catalog's name, the entries that name it are that plugin's.
    const isTakenOver = placement.claims.some((claim) => !agentOf(claim) && standingOf(claim, site) === 'foreign');
    for (const claim of placement.claims.filter((each) => !isTakenOver || agentOf(each)).toReversed()) {
      if (isRevised(claim, kept) || !kept.some((other) => isSameClaim(claim, other)))
        withdrawClaim(claim, site, this.#scaffolding);
    }
    if (next) return;
    await sparing(placement.spared ?? [], () => client.installer?.remove?.(site));
    removeFolder(site.marketplace);
  }

  #plugin(digest: string): Plugin {
    const plugin =
      this.#plugins.get(digest) ?? this.installation.loadIntact(digest, copyIn(this.receipt, digest)).plugin;
    this.#plugins.set(digest, plugin);
    return plugin;
  }
}

/** The entries that the plugin's other scopes need, since a client may have one list for all of them. */
export function claimsOfOthers(store: Store, { name, project }: Receipt): Claim[] {
  const placements = store.siblingsOf(name, project).flatMap((other) => Object.values(other.placements));
  return placements.flatMap(({ claims }) => claims.filter(({ kind }) => kind === 'entry'));
}

export function assertPlaceIsFree({ adapter }: Client, site: Site, sightings: readonly Sighting[]): void {
  const other = sightings.find(({ name, ours, coexists }) => name === site.name && !ours && !coexists);
  if (!other) return;
  throw notOurs(
    `${adapter.label} already has a plugin named ${quote(site.name)}${other.folder ? `, from ${other.folder}` : ''}.`,
    other.folder && isMarked(other.folder)
      ? 'plugport installed that one in another scope or from another PLUGPORT_HOME. Uninstall it there first.'
      : undefined,
  );
}
