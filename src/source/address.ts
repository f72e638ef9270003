import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { filterEntries } from '../base/text/json.js';
import { quote } from '../base/text/words.js';
import { insidePath } from '../base/tree/tree.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { SourceOptions, SourceOrigin } from './open.js';

/** What a source's text names, before anything is read. `location` still has its credentials. */
export interface SourceAddress extends Omit<SourceOrigin, 'revision'> {
  sha256?: string;
}

const ARCHIVE_URL = /^https?:\/\/[^?]+\.(?:zip|tgz|tar\.gz|mcpb|dxt)(?:\?|$)/i;
const GIT_URL = /^(?:https?|ssh|git|file):\/\/|^[\w.-]+@[\w.-]+:/i;
const GITHUB_PAGE = /^(https:\/\/github\.com\/[^/]+\/[^/]+)\/tree\/([^/]+)(?:\/(.*))?$/;
const GITHUB_NAME = /^(?:github:|github\.com\/)?([A-Za-z0-9][\w-]*\/[\w.-]+?)(?:\.git)?(?:\/([^@]*))?(?:@(.+))?$/;

/** A path that exists always wins, so that no local name reaches the network. */
export function parseAddress({ source = '.', ...flags }: SourceOptions): SourceAddress {
  const hash = existsSync(source) ? -1 : source.lastIndexOf('#');
  const base = hash < 0 ? source : source.slice(0, hash) || '.';
  const inline = parseFragment(hash < 0 ? '' : source.slice(hash + 1));
  const named = { ...inline, ...filterEntries(flags, (_, value) => value !== undefined) } as SourceOptions;
  const found = locate(base, named);
  const address = {
    ...found,
    ref: named.ref ?? found.ref,
    subfolder: cleanSubfolder(named.subfolder ?? found.subfolder),
    sha256: named.sha256?.toLowerCase().replace(/^sha256[:-]/, ''),
  };
  assertConsistent(address);
  return address;
}

/** `ref`, `ref:subfolder` or `:subfolder`, where an archive has `sha256=…` in place of a ref. */
function parseFragment(fragment: string): SourceOptions {
  const [, first = '', subfolder] = /^([^:]*)(?::(.*))?$/s.exec(fragment) ?? [];
  const sha256 = /^sha256=(.*)/.exec(first)?.[1];
  return { subfolder, sha256, ref: (sha256 === undefined && first) || undefined };
}

function locate(text: string, { ref, sha256 }: SourceOptions): SourceAddress {
  const stats = statSync(text, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return { kind: ref === undefined ? 'folder' : 'git', location: resolve(text) };
  if (stats?.isFile()) return { kind: 'archive', location: resolve(text) };
  if (stats) throw new PlugportError('source-not-found', `${text} is neither a folder nor an archive.`, { path: text });

  if (ARCHIVE_URL.test(text) || (sha256 && /^https?:\/\//i.test(text))) return { kind: 'url', location: text };
  const page = GITHUB_PAGE.exec(text);
  if (page) return { kind: 'git', location: `${page[1]}.git`, ref: page[2], subfolder: unescapeUrl(page[3] ?? '') };
  const url = text.replace(/^git\+/, '');
  if (GIT_URL.test(url)) return { kind: 'git', location: url };

  // Below a folder that is here, or with an archive's ending, it is a mistyped path.
  const looksLocal = existsSync(text.split('/', 1)[0] as string) || /\.(?:zip|tgz|gz|mcpb|dxt)$/i.test(text);
  const name = looksLocal ? null : GITHUB_NAME.exec(text);
  if (name) return { kind: 'git', location: `https://github.com/${name[1]}.git`, subfolder: name[2], ref: name[3] };
  throw new PlugportError('source-not-found', `${text} does not exist.`, { path: text });
}

function cleanSubfolder(subfolder: string | undefined): string | undefined {
  const inside = insidePath((subfolder ?? '').replaceAll('\\', '/').replace(/^\/+/, ''));
  if (inside === undefined)
    throw new PlugportError('usage', `The subfolder ${quote(subfolder ?? '')} leads outside the source.`);
  return inside || undefined;
}

function assertConsistent({ kind, location, ref, sha256 }: SourceAddress): void {
  const shown = withoutCredentials(location);
  const isArchive = kind === 'archive' || kind === 'url';
  if (ref !== undefined && kind !== 'git') throw new PlugportError('usage', `${shown} is an archive, and has no refs.`);
  // Git would read these as an option or a refspec.
  if (ref !== undefined && /^[-+]|[\s:*\p{Cc}]/u.test(ref))
    throw new PlugportError('usage', `${quote(ref)} is not a git ref.`);
  if (sha256 !== undefined && !isArchive) {
    throw new PlugportError('usage', `${shown} is no archive, so it has no SHA-256.`, {
      hint: 'Pin a git source with --ref and a commit.',
    });
  }
  if (sha256 !== undefined && !/^[\da-f]{64}$/.test(sha256))
    throw new PlugportError('usage', '--sha256 takes 64 hexadecimal digits.');
  if (kind === 'url' && sha256 === undefined) {
    throw new PlugportError('usage', `${shown} needs --sha256, since what a URL serves can change.`, {
      hint: "Take the value from the publisher's SHA256SUMS, or download the archive and name the file.",
    });
  }
}

/** Also for a program's output, where a URL may stand anywhere. */
export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^\s/]*@/gi, '$1').replace(/(:\/\/[^\s/:@]*):[^\s/]*@/g, '$1@');
}
