import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { diagnostic } from '../diagnostics/diagnostic.js';
import { PlugportError } from '../diagnostics/error.js';
import type { Bundle } from '../emit/emit.js';
import { emit, pluginDigest } from '../emit/emit.js';
import type { Adapter, BuiltBundle } from '../model/adapter.js';
import type { Plugin } from '../model/plugin.js';
import type { LauncherChoice } from '../model/settings.js';
import { isSameJson } from '../text/json.js';
import { quote, shellWord } from '../text/words.js';
import { isSameClaim, rehearse, standingOf } from './claims.js';
import type { Client } from './client.js';
import { homeVariables, missingProgram } from './client.js';
import { findCollisions } from './collisions.js';
import { shortfall } from './confirm.js';
import { dataFolders } from './data.js';
import { findDrift } from './drift.js';
import type { Claim, Sighting, Site } from './installer.js';
import type { PendingChange, Placement, Receipt } from './receipt.js';
import { namesIn } from './safe-write.js';
import { SettingsFile } from './settings/file.js';
import type { SiteChoice } from './site.js';
import { siteFor } from './site.js';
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
  diagnostics: Diagnostic[];
}

export interface Placing {
  adapters: readonly Adapter[];
  installation: Installation;
  receipt: Receipt;
  plugin: Plugin;
  /** The installed version, when it is another. */
  replaced?: Plugin;
  launcher?: LauncherChoice;
  settingsFiles?: Readonly<Record<string, readonly string[]>>;
  /** Place it again even when the files look right. */
  force?: boolean;
}

/** Works out one client's change from its files alone. */
export function planPlacement(placing: Placing, client: Client): TargetPlan {
  const { adapters, installation, receipt, plugin } = placing;
  const { adapter, installer } = client;
  const { machine } = installation.store;
  const old = receipt.placements[adapter.id];
  const launcher = placing.launcher ?? old?.launcher ?? (machine.platform === 'win32' ? 'node' : undefined);
  const bundle = emit(plugin, adapter, adapters, launcher);
  const choice: SiteChoice = {
    name: bundle.name,
    variables: old?.variables ?? homeVariables(client, machine),
    settingsFiles: [
      ...new Set([
        ...(old?.settingsFiles ?? []),
        ...(placing.settingsFiles?.[adapter.id] ?? []).map((file) => resolve(file)),
      ]),
    ],
  };
  const site = siteFor(installation, receipt.project, client, choice);
  return attempt({ client, site, bundle }, () => {
    assertUsable(client, site);
    const sightings = installer?.survey(site) ?? [];
    assertPlaceIsFree(client, site, sightings);
    const ours = old && sightings.find((sighting) => sighting.ours);
    const claims = claimsFor(placing, client, site, old);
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
      data,
    };
    const isCurrent =
      !placing.force &&
      !receipt.pending[adapter.id] &&
      isSameJson(old, to) &&
      findDrift(client, site, to, plugin, bundle).length === 0;
    const enabled = ours?.enabled ?? true;
    if (isCurrent) return { enabled, notes: installer ? [] : manualSteps(client, site) };
    return {
      enabled,
      change: { to, enabled, fresh: !ours },
      files: filesOf(client, site, claims),
      notes: installer
        ? [...inputNotes(bundle), ...(installer.notes?.(site, bundle) ?? [])]
        : manualSteps(client, site),
      diagnostics: [
        ...findCollisions(client, site, bundle, sightings),
        ...(old ? updateWarnings(placing, client, site, old, ours) : []),
      ],
    };
  });
}

export function planRemoval(
  installation: Installation,
  receipt: Receipt,
  client: Client,
  old: Placement,
  purge: boolean,
): TargetPlan {
  const site = siteFor(installation, receipt.project, client, old);
  return attempt({ client, site }, () => {
    const ours = client.installer?.survey(site).find((sighting) => sighting.ours);
    if (ours) assertUsable(client, site);
    for (const claim of old.claims)
      if (claim.kind === 'entry' && standingOf(claim, site) !== 'missing')
        new SettingsFile(claim.path).assertWritable();

    const inUse = installation.store
      .receipts()
      .filter(({ name, project }) => name === receipt.name && project !== receipt.project)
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
      ],
    };
  });
}

/** A fault ends this client's plan, and no other's. */
function attempt(known: Pick<TargetPlan, 'client' | 'site' | 'bundle'>, plan: () => Partial<TargetPlan>): TargetPlan {
  const empty = { ...known, enabled: true, files: [], notes: [], diagnostics: [] };
  try {
    return { ...empty, ...plan() };
  } catch (error) {
    return { ...empty, diagnostics: [explainFailure(error, known.client.adapter.id)] };
  }
}

function assertUsable(client: Client, { project, hasProgram, name }: Site): void {
  const { installer, adapter } = client;
  if (project !== undefined && !installer?.hasProjectScope)
    throw new PlugportError('scope-unsupported', `${adapter.label} has no project scope.`);
  if (installer && !installer.folders && !hasProgram) throw missingProgram(client);
  if (name.startsWith('-')) {
    throw new PlugportError('settings-invalid', `${adapter.label} would read the name ${quote(name)} as an option.`, {
      hint: `Change overrides.${adapter.id}.name.`,
    });
  }
}

/** An item that the user's list had before us stays theirs. */
function claimsFor(
  { installation, receipt }: Placing,
  { installer }: Client,
  site: Site,
  old: Placement | undefined,
): Claim[] {
  const ours = [...(old?.claims ?? []), ...claimsOfOthers(installation.store, receipt)];
  const isUsers = (claim: Claim) =>
    claim.kind === 'entry' &&
    claim.key === undefined &&
    !ours.some((held) => isSameClaim(claim, held)) &&
    standingOf(claim, site) === 'held';
  return (installer?.claims?.(site) ?? []).filter((claim) => !isUsers(claim));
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

function updateWarnings(
  { adapters, installation, replaced }: Placing,
  client: Client,
  site: Site,
  old: Placement,
  ours: Sighting | undefined,
): Diagnostic[] {
  const { label, id: target } = client.adapter;
  const warnings: Diagnostic[] = [];
  if (!isSameJson(old.variables, homeVariables(client, installation.store.machine))) {
    const was =
      Object.entries(old.variables)
        .map((pair) => pair.join('='))
        .join(', ') || 'its default home';
    warnings.push(diagnostic('client-home-differs', `The plugin stays in ${label} with ${was}.`, { target }));
  }
  const folder = ours?.folder ?? site.folder;
  const edits =
    replaced &&
    pluginDigest(replaced) === old.digest &&
    existsSync(folder) &&
    shortfall(folder, emit(replaced, client.adapter, adapters, old.launcher).files);
  return edits ? [...warnings, diagnostic('local-changes-replaced', `${edits}.`, { target })] : warnings;
}
