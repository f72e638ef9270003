import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findProgram } from '../base/machine.js';
import { filterEntries } from '../base/text/json.js';
import { type Files, jsonFile } from '../base/tree/file.js';
import { withWrapper } from '../confine/bundle.js';
import { emit } from '../emit/emit.js';
import { asInstalled } from '../emit/installed.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Site } from '../model/contract/installer.js';
import type { Plugin } from '../model/plugin.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import { type Client, runClient } from './client.js';
import type { Placement } from './receipt.js';
import { peekSettings } from './settings/file.js';
import type { Installation } from './store.js';

/** In every bundle that plugport installs, so that a client's copy of it can be told from anybody else's plugin. */
const MARKER = `${GENERATED_FOLDER}/installed.json`;

export type SiteChoice = Pick<Placement, 'name' | 'variables' | 'settingsFiles'>;

export function siteFor(
  installation: Installation,
  project: string | undefined,
  client: Client,
  { name, variables, settingsFiles }: SiteChoice,
): Site {
  const { machine: current } = installation.store;
  const others = filterEntries(current.env, (variable) => !client.installer?.variables.includes(variable));
  const machine = { ...current, env: { ...others, ...variables } };
  const marketplace = installation.marketplace(client.adapter.id);
  const folder = join(marketplace, name);
  return {
    machine,
    name,
    catalog: installation.catalog,
    marketplace,
    folder,
    project,
    settingsFiles,
    hasProgram: findProgram(machine, client.installer?.commands ?? []) !== undefined,
    owns: (path) => resolve(path) === folder || peekSettings(join(path, MARKER)).installedFrom === folder,
    isOfAProject: (path) => installation.isProjectBundle(path, client.adapter.id, name),
    otherProjects: () =>
      installation.store.siblingsOf(installation.name, project).flatMap((other) => {
        const { digest, confinement } = other.placements[client.adapter.id] ?? {};
        return other.project && digest
          ? [{ project: other.project, digest, isConfined: confinement !== undefined }]
          : [];
      }),
    // Outside a project, no project's settings may have a say.
    run: (args, options) =>
      runClient(
        client,
        machine,
        project && existsSync(project) && !client.installer?.runsOutsideProject ? project : installation.folder,
        args,
        options,
      ),
  };
}

/** What the client gets at a site. */
export function bundleAt(
  { folder }: Site,
  plugin: Plugin,
  { adapter }: Client,
  { store, refusalLog }: Installation,
  { launcher, confinement }: Pick<Placement, 'launcher' | 'confinement'>,
): Bundle {
  const bundle = asInstalled(emit(plugin, adapter, store.adapters, launcher, confinement && folder), adapter, folder);
  if (!confinement) return bundle;
  return withWrapper(bundle, { ...confinement, plugin, folder, log: refusalLog, secretIndex: store.secretIndex });
}

/** Whether plugport made a folder, in whichever scope. */
export function isMarked(folder: string): boolean {
  return peekSettings(join(folder, MARKER)).installedBy === 'plugport';
}

export function markedFiles({ files }: Bundle, site: Site): Files {
  return new Map([
    ...files,
    [MARKER, jsonFile({ formatVersion: 1, installedBy: 'plugport', installedFrom: site.folder })],
  ]);
}

/** The bundle, and the catalog that lists it for a client that wants one. */
export function marketplaceFiles(
  { adapter: { catalog }, installer }: Client,
  site: Site,
  { manifest }: Plugin,
  bundle: Files,
): Files {
  const files = new Map([...bundle].map(([path, file]) => [`${site.name}/${path}`, file]));
  if (catalog && (installer?.needsCatalog || !installer)) {
    const entries = [{ name: site.name, path: site.name, manifest }];
    files.set(catalog.path, jsonFile(catalog.write({ name: site.catalog, owner: 'plugport', entries })));
  }
  return files;
}
