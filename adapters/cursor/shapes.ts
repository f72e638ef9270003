import { asObject } from '../../src/adapter/data.js';
import { anything, type DialectShapes, mapOf, paths, type Shape, text, url } from '../../src/adapter/dialects.js';
import { METADATA } from '../claude-code/shapes.js';

/** One text names a folder, and the items of a list name files. */
const parts: Shape = (value, fit) => {
  const isFolder = typeof value === 'string' && fit.resolve(value)?.below;
  return isFolder ? paths()(value, fit) : paths({ filesOnly: true })([value].flat(), fit);
};

/** Cursor skips a whole manifest, in silence, over one field. */
export const shapes: DialectShapes = {
  manifest: {
    ...METADATA,
    publisher: text,
    logo: text,
    repository: (value, fit) => url(asObject(value).url ?? value, fit),
    minClientVersions: mapOf(text),
    commands: parts,
    agents: parts,
    rules: parts,
    hooks: paths({ inline: anything }),
  },
};
