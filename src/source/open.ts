import { statSync } from 'node:fs';
import { PlugportError } from '../diagnostics/error.js';

export interface SourceOptions {
  /** A plugin's folder, or a folder of plugins. Defaults to the working folder. */
  source?: string;
  /** Search the source for plugins, whatever its root holds. */
  all?: boolean;
  /** Take only the plugin with this name. */
  plugin?: string;
}

export interface OpenSource {
  folder: string;
  close(): void;
}

export async function openSource({ source = '.' }: SourceOptions): Promise<OpenSource> {
  const stats = statSync(source, { throwIfNoEntry: false });
  if (!stats) throw new PlugportError('source-not-found', `${source} does not exist.`, { path: source });
  if (!stats.isDirectory()) throw new PlugportError('source-not-found', `${source} is not a folder.`, { path: source });
  return { folder: source, close() {} };
}
