import { join } from 'node:path';
import { dataHome } from '../base/machine.js';
import { fallbackDataPath } from '../emit/servers/launchers.js';
import type { Layout } from '../model/contract/adapter.js';
import type { Site } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Client } from './client.js';
import { moveFolder, namesIn } from './safe-write.js';

/** Every folder that is `PLUGIN_DATA` in one of the client's layouts, by layout. */
export function dataFolders({ adapter, installer }: Client, site: Site, plugin: string): Map<string, string> {
  const fromLauncher = join(dataHome(site.machine), fallbackDataPath(adapter.id, plugin));
  const folderIn = ({ traits }: Layout) =>
    traits.data && installer?.dataFolder ? installer.dataFolder(site) : fromLauncher;
  return new Map(installer ? adapter.layouts.map((layout) => [layout.id, folderIn(layout)]) : []);
}

/** Brings the data along when a new layout or name gives the plugin another folder. Nothing is ever merged or replaced. */
export function carryData(to: string, candidates: readonly (string | undefined)[]): Diagnostic[] {
  const from = candidates.find((folder) => folder !== undefined && folder !== to && namesIn(folder).length > 0);
  if (from === undefined) return [];
  if (namesIn(to).length > 0)
    return [diagnostic('data-left-behind', `The plugin now keeps its data in ${to}, and ${from} holds data too.`)];
  moveFolder(from, to);
  return [];
}
