import { join } from 'node:path';
import type { Sighting, Site } from '../model/contract/installer.js';
import { namesIn } from './safe-write.js';

/** The folders in a client's plugin folder. An empty one is what a failed install leaves, and no plugin. */
export function pluginFolders(parent: string): { name: string; folder: string }[] {
  return namesIn(parent)
    .map((name) => ({ name, folder: join(parent, name) }))
    .filter(({ name, folder }) => !name.startsWith('.') && namesIn(folder).length > 0);
}

/** For a client that takes a copy of the bundle, and knows a plugin by its folder's name. */
export function copiesIn(site: Site, parent: string, isEnabled: (name: string) => boolean = () => true): Sighting[] {
  return pluginFolders(parent).map(({ name, folder }) => ({
    name,
    folder,
    enabled: isEnabled(name),
    ours: site.owns(folder),
  }));
}
