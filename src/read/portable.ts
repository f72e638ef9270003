import { posix } from 'node:path';
import { quote } from '../base/text/words.js';
import { foldersOf, pathAndParents, textFile } from '../base/tree/file.js';
import { insidePath } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import { dropped, type LedgerEntry, ledgerEntry } from '../model/ledger.js';
import { LEFT_OUT, type Plugin, type Skill } from '../model/plugin.js';
import { idsOf } from '../model/registry.js';
import type { Server } from '../model/server.js';
import { SERVERS_FILE } from '../model/standard.js';
import { pathBelow } from '../model/template.js';
import type { Reading } from './document.js';
import { readParts } from './parts/find.js';
import { type Selection, selectFiles } from './shipping/shipping.js';
import { reportUnshipped } from './shipping/unshipped.js';
import { applyInputs } from './standard/inputs.js';
import { readManifest } from './standard/manifest.js';
import { readServers } from './standard/servers.js';
import { readSettings, withOwnFoldersListed } from './standard/settings.js';
import { readSkills } from './standard/skills.js';

/** Loads an Agent Plugins package, each failure at its narrowest boundary. `undefined` means rejected. */
export function readPortable(reading: Reading, adapters: readonly Adapter[]): Plugin | undefined {
  const losses: LedgerEntry[] = [];
  const manifest = readManifest(reading, losses);
  if (!manifest) return undefined;
  const targets = idsOf(adapters);
  const selection = selectFiles(reading.tree);
  const { files, leftOut } = selection;
  const settings = withOwnFoldersListed(readSettings(reading, manifest, targets), files);

  const skills = readShippingSkills(reading, selection, losses);
  const portableServers = leftOut.get(SERVERS_FILE) === 'excluded' ? [] : readServers(reading, losses);
  const { servers, inputs } = applyInputs(reading, settings, portableServers);
  keepWorkingFolders(reading, selection, servers);
  reportUnshipped(reading, adapters, selection, losses);

  const parts = readParts({ manifest, settings, files }, adapters);
  return { manifest, settings, skills, servers, inputs, parts, files, leftOut, losses };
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

/** The skills that ship. One that is left out is not read, and is an error unless `exclude` asks so. */
function readShippingSkills(reading: Reading, selection: Selection, losses: LedgerEntry[]): Skill[] {
  const { tree, findings } = reading;
  const lose = (file: string, cause: string) => {
    const name = posix.basename(posix.dirname(file));
    findings.report('file-left-out', { file }, `Skill ${quote(name)} does not ship: ${cause}.`);
    losses.push(ledgerEntry('skill', name, [dropped(`It does not ship: ${cause}.`)]));
  };
  const { skills, skipped } = readSkills(reading, losses, (file) => {
    const reason = reasonLeftOut(selection, file);
    if (reason && reason !== 'excluded' && tree.entry(file).kind === 'file') lose(file, LEFT_OUT[reason]);
    return reason !== undefined;
  });
  removeFolders(selection, new Set(skipped));
  for (const { file } of skills) if (!selection.files.has(file)) lose(file, 'its folder is a link that loops');
  return skills.filter(({ file }) => selection.files.has(file));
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
