import type { JsonObject } from '../../base/text/json.js';
import type { Shape, Shapes } from '../../base/text/shape.js';
import type { Files } from '../../base/tree/file.js';
import type { NativePart, Part } from '../plugin.js';
import type { PartFormats } from './part-formats.js';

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
  shapes?: DialectShapes;
}

/** What a client takes in its own JSON. It may refuse a whole plugin over anything else. */
export interface DialectShapes {
  /** For the fields of its manifest that an author supplies. */
  manifest?: Shapes;
  /** For the file of a part that is no hook. */
  file?(part: NativePart): Shape;
}
