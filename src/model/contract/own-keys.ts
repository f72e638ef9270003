import type { PartKind } from '../plugin.js';

/** What the keys of a client's own configuration mean, so that a review sees all that a plugin asks for there. */
export interface OwnKeys {
  /** Its manifest's fields that declare parts, beyond `commands`, `agents`, `hooks` and `rules`. */
  partFields?: Readonly<Record<string, PartKind>>;
  /** The fields of a catalog entry that are about the listing, beyond `source`, `category` and `tags`. */
  listingFields?: readonly string[];
  /** The keys that only describe a thing or tune it, and so need no grant. */
  inert?: RegExp;
  /** Its names for the standard's keys of a server. */
  synonyms?: Partial<Record<'type' | 'url' | 'env' | 'headers', readonly string[]>>;
  /** Its words for a server's `type` that mean Streamable HTTP. */
  httpTypes?: readonly string[];
  /** The keys, at any depth, that hold the names of the user's variables. */
  variables?: RegExp;
  /** The keys that hold the path of a file which the client reads secrets from. */
  secretFiles?: RegExp;
  /** The keys that hold a host or an address. One that ends in `url` or `endpoint` does in every client. */
  hosts?: RegExp;
  /** The keys that hold a command line. `command` does in every client. */
  commands?: RegExp;
  /** How its text refers to something of the user's, beyond `$NAME` and `${NAME}`. Each has one group: the name. */
  references?: readonly RegExp[];
}
