import type { Program } from '../clients/program.js';
import type { Place } from '../diagnostics/diagnostic.js';
import type { Draft } from '../emit/draft.js';
import type { PartFormats } from '../parts/formats.js';
import type { Probe } from '../probe/probe.js';
import type { JsonObject } from '../text/json.js';
import type { Files } from '../tree/file.js';
import type { AdapterJobs } from './jobs.js';
import type { Change } from './ledger.js';
import type { NativePart, Part, Plugin } from './plugin.js';
import type { Server } from './server.js';
import type { Manifest } from './standard.js';
import type { Traits } from './traits.js';

/** Everything that plugport knows about one client. */
export interface Adapter extends AdapterJobs {
  /** The target's name on the command line. */
  id: string;
  label: string;
  /** The target whose bundle this one shares. An alias is built only when named. */
  aliasOf?: string;
  /** Where the traits come from: a version that was run, or else documents and source code. */
  evidence: { ran: string } | { read: string };
  /** Emit picks the layout that loses least, and the earlier one on a tie. */
  layouts: readonly [Layout, ...Layout[]];

  /** What the client does to a server beyond its layout's traits. */
  serverLimit?(server: Server): Change | undefined;
  /** Limits and expectations that concern the whole plugin. */
  review?(plugin: Plugin): Remark[];
  installHint(bundle: BuiltBundle): string;

  dialect?: Dialect;
  catalog?: CatalogFormat;
  /** For a client that would read another's catalog in the output folder: whose, and to what effect. */
  borrowsCatalog?: { from: string; effect: string };

  program?: Program;
  probe?(): Promise<{ probe: Probe }>;
}

export interface Layout {
  id: string;
  /** Whether the client's own Agent Plugins loader reads it. */
  portable: boolean;
  /** The package itself, with what it stores for every client. */
  whole?: boolean;
  traits: Traits;
  /** Adds the manifest and server list to a draft that holds everything else. */
  write(draft: Draft): void;
}

export interface Remark {
  message: string;
  hint: string;
  place?: Place;
}

/** A client's own plugin format. */
export interface Dialect {
  /** Where its manifest may be, in the order that the client looks. */
  manifests: readonly string[];
  /** Where the client reads its parts in a portable package, if it has published such a place. */
  namespace?: {
    name: string;
    /** Where in a portable package the client loads a part from, if it can. */
    pathOf(part: Part): string | undefined;
  };
  /** The parts that the client finds: by convention among `own`, and where `fields` point, among `all` too. */
  parts(own: Files, fields: JsonObject, all: Files): NativePart[];
  /** How to read them. */
  formats?: PartFormats;
}

export interface CatalogFormat {
  /** Where the catalog goes in the output folder. */
  path: string;
  /** Where a source may keep one, in the order that the client looks. */
  readFrom: readonly string[];
  reservedNames?: RegExp;
  write(catalog: Catalog): JsonObject;
}

export interface Catalog {
  name: string;
  owner: string;
  description?: string;
  /** `path` leads from the output folder to the bundle. */
  entries: { name: string; path: string; manifest: Manifest }[];
}

/** A written bundle, with paths and names already quoted for a shell. */
export interface BuiltBundle {
  name: string;
  catalog: string;
  /** The output folder, the target's folder in it, and the bundle's. */
  out: string;
  targetFolder: string;
  /** For a client that would read a relative path from somewhere else. */
  absolutePath: string;
  path: string;
}
