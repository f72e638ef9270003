import type { DialectShapes } from '../../src/model/dialect.js';
import { asObject } from '../../src/text/json.js';
import type { Shape } from '../../src/text/shape.js';
import { anything, listOf, mapOf, object, paths, refused, text, url, where } from '../../src/text/shape.js';
import { METADATA } from '../claude-code/shapes.js';

/** One text names a folder, and the items of a list name files. */
const parts: Shape = (value, fit) => {
  const isFolder = typeof value === 'string' && fit.resolve(value)?.below;
  return isFolder ? paths()(value, fit) : paths({ filesOnly: true })([value].flat(), fit);
};

const variable = object({ pattern: refused('is not supported'), $ref: refused('is not supported') });

const variables: Shape = (value, fit) => {
  const isDeclared = (name: string) => Object.hasOwn(asObject(asObject(value).properties), name);
  const required = listOf(where(text, isDeclared, 'the name of one of the "properties"'));
  return object({ properties: mapOf(variable), required })(value, fit);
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
    variables,
  },
};
