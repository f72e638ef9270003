import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';

export interface SourceOptions {
  /** A folder, a zip or tar.gz, a git URL, `owner/repo`, or an archive's HTTPS URL. Defaults to the working folder. */
  source?: string;
  /** The branch, tag or commit of a git source. */
  ref?: string;
  /** The folder inside the source to read. */
  subfolder?: string;
  /** What an archive must hash to. A URL needs it. */
  sha256?: string;
  /** Search the source for plugins, whatever its root holds. */
  all?: boolean;
  /** Take only the plugin with this name. */
  plugin?: string;
}

/** Where files came from, in a form that can be shown, stored and opened again. */
export interface SourceOrigin {
  kind: 'folder' | 'archive' | 'git' | 'url';
  /** An absolute path, or a URL without its credentials. */
  location: string;
  /** The branch, tag or commit that was asked for. */
  ref?: string;
  /** The commit of a git source, or the SHA-256 of an archive. */
  revision?: string;
  subfolder?: string;
}

export interface OpenSource {
  /** The subfolder, if one was named. It is temporary unless the origin is a folder. */
  folder: string;
  origin: SourceOrigin;
  diagnostics: Diagnostic[];
  close(): void;
}

export async function openSource(options: SourceOptions): Promise<OpenSource> {
  const { source = '.', ref, subfolder, sha256 } = options;
  const isPlainFolder = !(ref ?? subfolder ?? sha256) && statSync(source, { throwIfNoEntry: false })?.isDirectory();
  if (!isPlainFolder) return (await import('./fetch.js')).fetchSource(options);
  return { folder: source, origin: { kind: 'folder', location: resolve(source) }, diagnostics: [], close() {} };
}

/** The origin as one word that every command takes as a source. */
export function originText({ kind, location, ref, subfolder }: SourceOrigin): string {
  if (kind === 'folder') return subfolder ? join(location, subfolder) : location;
  return ref || subfolder ? `${location}#${ref ?? ''}${subfolder ? `:${subfolder}` : ''}` : location;
}
