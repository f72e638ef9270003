import type { Files, PluginFile } from '../../base/tree/file.js';
import type { Manifest } from '../standard.js';
import type { Bundle } from './bundle.js';

/** The archives in which one client takes a bundle. A client without one gets a zip with the bundle at its root. */
export interface ReleaseForm {
  archives(released: ReleasedBundle): ArchiveForm[];
}

export interface ReleasedBundle {
  bundle: Bundle;
  manifest: Manifest;
  /** Set when the release is for one system. */
  platform?: Platform;
  /** No other plugin of the release has a bundle for this client. */
  isAlone: boolean;
}

export interface ArchiveForm {
  format: ArchiveFormat;
  files: Files;
  /** The whole name, where the client looks for one. An archive without it may share a file with its equals. */
  name?: string;
  /** What the name starts with, when that is not the plugin's name. */
  stem?: string;
  /** What the name ends in, when that is not the format. */
  ending?: string;
  /** How a user installs it, given its path quoted for a shell. */
  installHint?(path: string): string;
  /** What the publisher should know about it. */
  note?: string;
}

/** `ready` is for one file that is an archive already. */
export type ArchiveFormat = 'zip' | 'tar.gz' | 'ready';

/** The same files, inside `folder`. */
export function inFolder(folder: string, files: Files): Map<string, PluginFile> {
  return new Map([...files].map(([path, file]) => [`${folder}/${path}`, file]));
}

export const SYSTEMS = ['darwin', 'linux', 'win32'] as const;

export const ARCHITECTURES = ['x64', 'arm64'] as const;

/** In Node's spelling, which the clients use too. */
export interface Platform {
  system: (typeof SYSTEMS)[number];
  architecture?: (typeof ARCHITECTURES)[number];
}
