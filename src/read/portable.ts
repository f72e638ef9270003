import type { Adapter } from '../model/adapter.js';
import { cosmeticLoss, dropped, type LedgerEntry, ledgerEntry } from '../model/ledger.js';
import { LEFT_OUT, type Plugin, type Skill } from '../model/plugin.js';
import type { Server } from '../model/server.js';
import { NAMESPACE } from '../model/settings.js';
import { SERVERS_FILE } from '../model/standard.js';
import { pathBelow } from '../model/template.js';
import { quote } from '../text/words.js';
import { foldersOf, pathAndParents, textFile } from '../tree/file.js';
import { insidePath, REFUSALS } from '../tree/tree.js';
import type { Reading } from './document.js';
import { applyInputs } from './inputs.js';
import { readManifest } from './manifest.js';
import { readParts } from './parts.js';
import { readServers } from './servers.js';
import { readSettings, withOwnFoldersListed } from './settings.js';
import { type Selection, type ShippingRules, selectFiles } from './shipping.js';
import { readSkills } from './skills.js';

export type Surroundings = Pick<ShippingRules, 'outerIgnores' | 'outputFolder' | 'preselected'>;

/** Loads an Agent Plugins package, each failure at its narrowest boundary. `undefined` means rejected. */
export function readPortable(
  reading: Reading,
  adapters: readonly Adapter[],
  surroundings: Surroundings = {},
): Plugin | undefined {
  const losses: LedgerEntry[] = [];
  const manifest = readManifest(reading, losses);
  if (!manifest) return undefined;
  const written = readSettings(
    reading,
    manifest,
    adapters.map(({ id }) => id),
  );

  const selection = selectFiles(reading.tree, {
    ...surroundings,
    files: written.files,
    exclude: written.exclude,
    componentFolders: componentFoldersOf(adapters, manifest.extensions),
  });
  const { files, leftOut } = selection;
  const settings = withOwnFoldersListed(written, files);

  const { skills, skipped } = readSkills(reading, losses, (path) => reasonLeftOut(selection, path) === 'excluded');
  removeFolders(selection, new Set(skipped));
  const portableServers = leftOut.has(SERVERS_FILE) ? [] : readServers(reading, losses);
  const { servers, inputs } = applyInputs(reading, settings, portableServers);
  keepWorkingFolders(reading, selection, servers);
  reportUnshipped(reading, selection, losses);

  return {
    manifest,
    settings,
    skills: skills.filter((skill) => ships(reading, selection, skill, losses)),
    servers,
    inputs,
    parts: readParts({ manifest, settings, files }, adapters),
    files,
    leftOut,
    losses,
  };
}

export function componentFoldersOf(adapters: readonly Adapter[], extensions: object = {}): string[] {
  return [NAMESPACE, ...adapters.flatMap(({ dialect }) => dialect?.namespace?.name ?? []), ...Object.keys(extensions)];
}

export function reasonLeftOut({ leftOut }: Pick<Plugin, 'leftOut'>, path: string) {
  for (const candidate of pathAndParents(path)) if (leftOut.has(candidate)) return leftOut.get(candidate);
  return undefined;
}

// Lenient clients would load a skill that the standard says to skip.
function removeFolders({ files }: Selection, folders: ReadonlySet<string>): void {
  if (folders.size === 0) return;
  for (const path of files.keys())
    if ([...pathAndParents(path)].some((parent) => folders.has(parent))) files.delete(path);
}

function ships({ findings }: Reading, selection: Selection, skill: Skill, losses: LedgerEntry[]): boolean {
  if (selection.files.has(skill.file)) return true;
  const reason = reasonLeftOut(selection, skill.file);
  const cause = reason ? LEFT_OUT[reason] : 'its folder is a link that loops';
  findings.report('file-left-out', { file: skill.file }, `Skill ${quote(skill.name)} does not ship: ${cause}.`);
  losses.push(ledgerEntry('skill', skill.name, [dropped(`It does not ship: ${cause}.`)]));
  return false;
}

// Bundles, archives and git hold no empty folder, and a server cannot start in a missing one.
function keepWorkingFolders({ tree }: Reading, selection: Selection, servers: readonly Server[]): void {
  let folders: Set<string> | undefined;
  for (const server of servers) {
    const cwd = server.transport === 'stdio' && insidePath(pathBelow('root', server.cwd) ?? '');
    if (!cwd || tree.entry(cwd).kind !== 'folder' || reasonLeftOut(selection, cwd) || selection.refused.has(cwd))
      continue;
    folders ??= foldersOf(selection.files);
    if (!folders.has(cwd)) selection.files.set(`${cwd}/.keep`, textFile(''));
  }
}

export function reportUnshipped({ findings }: Reading, { refused, leftOut }: Selection, losses: LedgerEntry[]): void {
  for (const [file, refusal] of refused) {
    if (findings.mentions(file)) continue;
    const code = refusal === 'outside' ? 'path-outside-root' : 'file-unshippable';
    findings.report(code, { file }, `${file} ${REFUSALS[refusal]}, so it cannot ship.`);
    losses.push(ledgerEntry('file', file, [dropped(`It ${REFUSALS[refusal]}.`)]));
  }
  for (const [path, reason] of leftOut) {
    // These depend on the state of the checkout, and a ledger must not.
    if (reason === 'output' || reason === 'version-control' || reason === 'litter') continue;
    losses.push(cosmeticLoss('file', path, `It does not ship: ${LEFT_OUT[reason]}.`));
  }
}
