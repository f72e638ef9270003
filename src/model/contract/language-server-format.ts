import type { JsonObject } from '../../base/text/json.js';
import type { Shape } from '../../base/text/shape.js';
import type { LanguageOption, LanguageServer, LanguageTrial } from '../language-server.js';
import type { Change } from '../ledger.js';

/** How one client takes a plugin's language servers. Each has an entry with `command`, `args` and `env`. */
export interface LanguageServerFormat {
  /** A file below the layout's folder for parts, or a field of the manifest. */
  home: { file: string; wrapper?: string } | { field: string };
  /** It also loads the servers that its manifest holds or points at. */
  followsManifest?: boolean;
  /** What it takes as one entry. */
  shape: Shape;
  /** The key that maps file endings to languages. */
  languages: string;
  /** It runs a server that names no file endings. */
  takesNoLanguages?: boolean;
  options: Partial<Record<LanguageOption, string>>;
  /** The keys that it acts on, and that have no neutral word. */
  otherKeys?: readonly string[];
  /** The key of a bash script that it runs in place of `command`, in the plugin's folder. */
  script?: string;
  /** Why no other client can have this entry, as a sentence. */
  obstacle?(entry: JsonObject): string | undefined;

  /** The placeholders that it fills in. The first of each is written. */
  folders: Partial<Record<'root' | 'data' | 'project', readonly string[]>>;
  /** Those that it fills in only in `env`. */
  inEnv?: Partial<Record<'root' | 'data', readonly string[]>>;
  /** Placeholders that are only another way to write some text. */
  spellings?: Readonly<Record<string, string>>;
  /** It fills in placeholders in these options too. */
  expandedOptions?: readonly LanguageOption[];
  /** It fills in `${NAME}` and `${NAME:-default}` from the user's environment. */
  variables?: { prefix?: string; bare?: boolean };
  /** The variables that it sets for a server. */
  sets?: Readonly<Record<string, 'root' | 'data'>>;
  /** The names of variables that it keeps from a server. */
  blockedEnv?: RegExp;
  /** It takes a `cwd`, and a relative one starts from the plugin's folder. */
  takesCwd?: boolean;
  /** Of the servers that have one command, it runs only the last. */
  namedByCommand?: boolean;

  /** What else differs for a server that was written for another client. */
  limits?(server: LanguageServer): Change[];
  /** What makes it start a server in a test. By default, a new file with one of the server's endings does. */
  trial?: LanguageTrial;
}
