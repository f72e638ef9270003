import { isObject } from '../../src/adapter/data.js';
import { type DialectShapes, listOf, mapOf, object, type Shape, text } from '../../src/adapter/dialects.js';
import { unwrapped } from '../claude-code/shapes.js';

const languageServer = object({ args: listOf(text), fileExtensions: mapOf(text) }, { required: ['fileExtensions'] });

/** It finds Claude Code's file too, and refuses that form. */
const languageServers: Shape = (value, fit) => {
  const lspServers = mapOf((server, inner) => {
    if (!isObject(server)) return languageServer(server, inner);
    const { extensionToLanguage, fileExtensions = extensionToLanguage, ...fields } = server;
    return languageServer({ ...fields, fileExtensions }, inner);
  })(unwrapped(value), fit);
  return lspServers && { ...(isObject(value) && 'lspServers' in value && value), lspServers };
};

export const shapes: DialectShapes = { file: () => languageServers };
