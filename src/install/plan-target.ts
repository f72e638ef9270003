import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isSameJson } from '../base/text/json.js';
import { quote, sentenceList, shellWord } from '../base/text/words.js';
import { digestOf } from '../base/tree/digest.js';
import { emitBundles, type TargetBundle } from '../emit/bundles.js';
import { pluginDigest } from '../emit/emit.js';
import { asInstalled } from '../emit/installed.js';
import { launcherFor, reportWindowsGaps } from '../emit/servers/windows.js';
import type { RunGrant } from '../model/confinement.js';
import type { BuiltBundle } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Claim, Machine, Sighting, Site } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { Plugin } from '../model/plugin.js';
import type { LauncherChoice } from '../model/settings.js';
import type { LoadedPlugin } from '../read/load.js';
import type { CapabilityPlan } from '../review/plan/model.js';
import { entryName, rehearse, standingOf } from './claims.js';
import { type Client, homeVariables, missingProgram, projectObstacle } from './client.js';
import { findCollisions } from './collisions.js';
import { assertGrantIsNotShared, planConfinement } from './confinement.js';
import { dataFolders } from './data.js';
import { findDrift } from './drift.js';
import { committedFiles } from './git-exclude.js';
import { findLocalChanges, planRescues, type Rescue } from './local-changes.js';
import { agentOf, wantedClaims } from './loose-agents.js';
import { findUnmetNeeds } from './needs.js';
import { copyIn, type PendingChange, type Placement, type Receipt } from './receipt.js';
import { namesIn } from './safe-write.js';
import { SettingsFile } from './settings/file.js';
import { bundleAt, type SiteChoice, siteFor } from './site.js';
import { spareUsersEntries } from './spared.js';
import type { Installation } from './store.js';
import { assertPlaceIsFree, claimsOfOthers, explainFailure } from './transaction.js';

/** What is to happen in one client. With no `change` it is as it should be, or has a fault. */
export interface TargetPlan {
  client: Client;
  site: Site;
  bundle?: Bundle;
  change?: PendingChange;
  enabled: boolean;
  /** The files and folders outside plugport's own that the change writes. */
  files: string[];
  notes: string[];
  rescues: Rescue[];
  diagnostics: Diagnostic[];
}

interface Installed {
  installation: Installation;
  receipt: Receipt;
}

export interface Placing extends Installed {
  loaded: LoadedPlugin;
  plugin: Plugin;
  capabilities: CapabilityPlan;
  launcher?: LauncherChoice;
  settingsFiles?: Readonly<Record<string, readonly string[]>>;
  /** Place it again even when the files look right. */
  force?: boolean;
  /** The grant for a client, given the one that it has. */
  grantFor(held: RunGrant | undefined): RunGrant | undefined;
}

/** Works out one client's change from its files alone. */
export function planPlacement(placing: Placing, client: Client): TargetPlan {
  const { installation, receipt, loaded, plugin, capabilities } = placing;
  const { adapter, installer } = client;
  const { machine, adapters } = installation.store;
  const old = receipt.placements[adapter.id];
  const launcher = launcherFor(machine.platform, placing.launcher ?? old?.launcher);
  const [built] = emitBundles(adapters, loaded, { targets: [adapter.id], launcher }) as [TargetBundle];
  reportWindowsGaps(loaded.findings, [built], machine.platform);
  const named = (placing.settingsFiles?.[adapter.id] ?? []).map((file) => resolve(file));
  const choice: SiteChoice = {
    name: built.bundle.name,
    variables: old?.variables ?? homeVariables(client, machine),
    settingsFiles: [...new Set([...(old?.settingsFiles ?? []), ...named])],
  };
  const site = siteFor(installation, receipt.project, client, choice);
  const unconfined = asInstalled(built.bundle, adapter, site.folder);
  return attempt({ client, site, bundle: unconfined }, () => {
    assertUsable(client, site);
    const grant = placing.grantFor(old?.confinement?.grant);
    assertGrantIsNotShared(client, site, grant);
    const confinement = grant && planConfinement(placing, client, site, grant, launcher, old?.confinement?.engine);
    const bundle = confinement ? bundleAt(site, plugin, client, installation, { launcher, confinement }) : unconfined;
    const sightings = installer?.survey(site) ?? [];
    assertPlaceIsFree(client, site, sightings);
    const ours = old && sightings.find((sighting) => sighting.ours);
    const enabled = ours?.enabled ?? true;
    const held = [old, receipt.pending[adapter.id]?.to].flatMap((placement) => placement ?? []);
    installer?.assertFree?.(site, held.length === 0);
    const { claims, spared } = spareUsersEntries(
      wantedClaims(client, site, bundle, enabled),
      [...held.flatMap((placement) => placement.claims), ...claimsOfOthers(installation.store, receipt)],
      site,
    );
    for (const claim of claims) rehearse(claim, site);

    const data =
      bundle.ledger.some(({ kind }) => kind === 'server' || kind === 'hook') || old?.data
        ? dataFolders(client, site, receipt.name).get(bundle.layout)
        : undefined;
    const to: Placement = {
      digest: pluginDigest(plugin),
      ...choice,
      status: old?.status ?? 'placed',
      launcher,
      claims,
      spared,
      bundle: digestOf(bundle.files),
      data,
      confinement,
    };
    const isCurrent =
      !placing.force &&
      !receipt.pending[adapter.id] &&
      // The files themselves show whether the bundle is current.
      isSameJson(old && { ...old, spared, bundle: to.bundle }, to) &&
      findDrift(client, site, to, plugin, bundle).length === 0;
    const unmet = installer
      ? findUnmetNeeds(site, { plugin, capabilities, ...client, bundle, confinement, store: installation.store }, !old)
      : [];
    if (isCurrent) return { bundle, enabled, notes: installer ? [] : manualSteps(client, site), diagnostics: unmet };
    const rescues = old ? changesLost(placing, client, site, old, ours, claims) : [];
    return {
      bundle,
      enabled,
      rescues,
      change: { to, enabled, fresh: !ours },
      files: filesOf(client, site, [...claims, ...(old?.claims.filter(agentOf) ?? [])]),
      notes: installer
        ? [...inputNotes(bundle), ...(installer.notes?.(site, bundle) ?? [])]
        : manualSteps(client, site),
      diagnostics: [
        ...findCollisions(client, site, bundle, sightings),
        ...(old ? movedHome(client, machine, old) : []),
        ...sharedVersion(client, site, to),
        ...committedFiles(site, claims),
        ...unmet,
      ],
    };
  });
}

export function planRemoval(installed: Installed, client: Client, old: Placement, purge: boolean): TargetPlan {
  const { installation, receipt } = installed;
  const site = siteFor(installation, receipt.project, client, old);
  return attempt({ client, site }, () => {
    const ours = client.installer?.survey(site).find((sighting) => sighting.ours);
    if (ours) assertUsable(client, site);
    for (const claim of old.claims)
      if (claim.kind === 'entry' && standingOf(claim, site) !== 'missing')
        new SettingsFile(claim.path).assertWritable();

    const inUse = installation.store
      .siblingsOf(receipt.name, receipt.project)
      .map(({ placements }) => placements[client.adapter.id]?.data);
    const candidates = new Set([...(old.data ? [old.data] : []), ...dataFolders(client, site, receipt.name).values()]);
    const data = [...candidates].filter((folder) => existsSync(folder));
    const purged = purge ? data.filter((folder) => !inUse.includes(folder)) : [];
    const kept = data.filter((folder) => !purged.includes(folder) && namesIn(folder).length > 0);
    const enabled = ours?.enabled ?? true;
    return {
      enabled,
      change: { enabled, fresh: false, purge: purged },
      files: [...filesOf(client, site, old.claims), ...purged],
      notes: [
        ...(client.installer ? [] : [`Remove it from ${client.adapter.label} by hand.`]),
        ...kept.map((folder) => `Its data stays in ${folder}${purge ? ', which another scope uses' : ''}.`),
        ...(old.spared ?? []).map((entry) => `${entry.path} keeps ${entryName(entry)}, which it had before.`),
      ],
      rescues: changesLost(installed, client, site, old, ours),
    };
  });
}

/** A fault ends this client's plan, and no other's. */
function attempt(known: Pick<TargetPlan, 'client' | 'site' | 'bundle'>, plan: () => Partial<TargetPlan>): TargetPlan {
  const target = known.client.adapter.id;
  const empty = { ...known, enabled: true, files: [], notes: [], rescues: [], diagnostics: [] };
  try {
    const planned: TargetPlan = { ...empty, ...plan() };
    const warnings = planned.rescues.map(({ message, to }) =>
      diagnostic('local-changes-replaced', message, { target, hint: `plugport keeps a copy in ${to}.` }),
    );
    return { ...planned, diagnostics: [...planned.diagnostics, ...warnings] };
  } catch (error) {
    return { ...empty, diagnostics: [explainFailure(error, target)] };
  }
}

function assertUsable(client: Client, { project, hasProgram, name }: Site): void {
  const { installer, adapter } = client;
  const obstacle = projectObstacle(client, project);
  if (obstacle) throw new PlugportError('scope-unsupported', `${adapter.label} ${obstacle}.`);
  if (installer && !installer.folders && !hasProgram) throw missingProgram(client);
  if (name.startsWith('-')) {
    throw new PlugportError('settings-invalid', `${adapter.label} would read the name ${quote(name)} as an option.`, {
      hint: `Change overrides.${adapter.id}.name.`,
    });
  }
}

function filesOf({ installer }: Client, site: Site, claims: readonly Claim[]): string[] {
  return [...new Set([...claims.map(({ path }) => path), ...(installer?.touches?.(site) ?? [])])];
}

function inputNotes({ ledger }: Bundle): string[] {
  return ledger.flatMap(({ kind, name, outcome, reason }) =>
    kind === 'input' && outcome === 'translated' ? [`Input ${name}: ${reason}`] : [],
  );
}

function manualSteps({ adapter }: Client, { name, catalog, marketplace, folder }: Site): string[] {
  const [out, path] = [shellWord(marketplace), shellWord(folder)];
  const bundle: BuiltBundle = { name: shellWord(name), catalog, out, targetFolder: out, path, absolutePath: path };
  return adapter.manualSteps?.(bundle) ?? [adapter.installHint(bundle)];
}

function movedHome(client: Client, machine: Machine, { variables }: Placement): Diagnostic[] {
  if (isSameJson(variables, homeVariables(client, machine))) return [];
  const { label, id: target } = client.adapter;
  const settings = Object.entries(variables).map((pair) => pair.join('='));
  const message = `The plugin stays in ${label} with ${settings.join(', ') || 'its default home'}.`;
  return [diagnostic('client-home-differs', message, { target })];
}

function changesLost(
  { installation, receipt }: Installed,
  client: Client,
  site: Site,
  placement: Placement,
  sighting: Sighting | undefined,
  next?: readonly Claim[],
): Rescue[] {
  const plugin = installation.load(copyIn(receipt, placement.digest))?.plugin;
  const bundle = plugin && bundleAt(site, plugin, client, installation, placement);
  // A shared copy stays when one project leaves, and may hold the version of another.
  const isOthers =
    client.installer?.sharesCopy && site.otherProjects().some(({ digest }) => !next || digest !== placement.digest);
  const changes = findLocalChanges(
    client,
    site,
    { placement, bundle, sighting: isOthers ? undefined : sighting },
    next,
  );
  return planRescues(changes, installation.savedFolder(client.adapter.id));
}

function sharedVersion({ adapter, installer }: Client, site: Site, to: Placement): Diagnostic[] {
  const others = installer?.sharesCopy ? site.otherProjects().filter(({ digest }) => digest !== to.digest) : [];
  if (others.length === 0) return [];
  const projects = sentenceList(others.map(({ project }) => project));
  const message = `${adapter.label} keeps one copy of ${site.name} for all projects, so ${projects} will get this version too.`;
  return [diagnostic('copy-shared', message, { target: adapter.id })];
}
