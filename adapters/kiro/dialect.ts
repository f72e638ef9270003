import type { Dialect } from '../../src/model/adapter.js';
import { partsByRules } from '../../src/read/find-parts.js';

const NAMESPACE = 'dev.kiro';

export const dialect: Dialect = {
  manifests: ['POWER.md'],
  namespace: { name: NAMESPACE, pathOf: ({ path }) => path && `${NAMESPACE}/${path}` },
  parts: partsByRules([{ kind: 'rule', defaults: ['INSTRUCTIONS.md', 'steering'], ending: /\.md$/, nested: true }]),
};
