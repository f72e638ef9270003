import { text, words } from '../../src/base/text/shape.js';
import type { Dialect } from '../../src/model/contract/dialect.js';
import { partsByRules } from '../../src/read/parts/find.js';
import { formats, NAMESPACE } from './formats.js';

export const dialect: Dialect = {
  manifests: ['POWER.md'],
  namespace: { name: NAMESPACE, pathOf: ({ path }) => path && `${NAMESPACE}/${path}` },
  formats,
  shapes: { manifest: { displayName: text, description: text, keywords: words } },
  parts: partsByRules([{ kind: 'rule', defaults: ['INSTRUCTIONS.md', 'steering'], ending: /\.md$/, nested: true }]),
};
