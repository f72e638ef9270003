import { type Dialect, partsByRules, text, words } from '../../src/adapter/dialects.js';
import { formats, NAMESPACE } from './formats.js';

export const dialect: Dialect = {
  manifests: ['POWER.md'],
  namespace: { name: NAMESPACE, pathOf: ({ path }) => path && `${NAMESPACE}/${path}` },
  formats,
  shapes: { manifest: { displayName: text, description: text, keywords: words } },
  parts: partsByRules([{ kind: 'rule', defaults: ['INSTRUCTIONS.md', 'steering'], ending: /\.md$/, nested: true }]),
};
