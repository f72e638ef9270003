import { type DialectShapes, flag, listOf, object, paths, someText, text, words } from '../../src/adapter/dialects.js';

export const shapes: DialectShapes = {
  manifest: {
    description: text,
    contextFileName: paths({ filesOnly: true }),
    excludeTools: words,
    settings: listOf(
      object({ name: text, description: text, envVar: someText, sensitive: flag }, { required: ['envVar'] }),
    ),
  },
};
