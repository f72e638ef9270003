import { validateRelease } from '../../schemas/validators.js';
import { parseJson } from '../base/text/parse-json.js';
import type { TargetReport } from '../emit/report.js';
import { laterVersion, UPGRADE_HINT } from '../model/format-version.js';
import type { LauncherChoice } from '../model/settings.js';
import { schemaFaults } from '../read/schema-faults.js';
import type { Provenance } from '../source/repository.js';

export const RELEASE_MANIFEST = 'plugport-release.json';
export const SUMS_FILE = 'SHA256SUMS';
export const SIGNATURE_FILE = `${SUMS_FILE}.sig`;

/** `plugport-release.json`, as `schemas/release.schema.json` describes it. */
export interface ReleaseManifest {
  formatVersion: 1;
  /** The version of plugport that packed it. */
  plugport: string;
  source?: Provenance;
  recipe: Recipe;
  assets: Asset[];
  plugins: ReleasedPlugin[];
}

/** Beside the source and each plugin's targets, all that decides a release's bytes. */
export interface Recipe {
  /** The time of every archive entry, in seconds since 1970. */
  epoch: number;
  platform?: string;
  launcher?: LauncherChoice;
  catalog?: string;
  all?: boolean;
}

/** One file of the release folder. */
export interface Asset {
  name: string;
  kind: 'bundle' | 'marketplace' | 'matrix';
  size: number;
  sha256: string;
}

export interface ReleasedPlugin {
  name: string;
  version?: string;
  digest: string;
  /** From the top of the repository to the plugin. */
  subfolder?: string;
  /** Whether the commit holds exactly the files that ship. A build step or an uncommitted edit makes it false. */
  matchesCommit?: boolean;
  /** Why a server or hook cannot start from these files, as `pack` found. */
  startFaults?: { code: string; message: string }[];
  files: ShippedFile[];
  /** `assets` names the files of the release that hold the target's bundle. */
  targets: Record<string, TargetReport & { assets: string[] }>;
}

export interface ShippedFile {
  path: string;
  sha256: string;
  executable?: true;
}

/** The manifest in a text, or why there is none. */
export function parseReleaseManifest(text: string): { manifest: ReleaseManifest } | { fault: string; hint?: string } {
  const parsed = parseJson(text);
  if ('fault' in parsed) return { fault: `is not valid JSON: ${parsed.fault.cause}` };
  const later = laterVersion(parsed.value);
  if (later) return { fault: `has format version ${later}, and this plugport reads 1`, hint: UPGRADE_HINT };
  const [fault] = schemaFaults(validateRelease, parsed.value);
  if (fault) return { fault: `is no release manifest: ${fault.cause}` };
  return { manifest: parsed.value as unknown as ReleaseManifest };
}
