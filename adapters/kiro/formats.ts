import type { PartFormats } from '../../src/adapter/dialects.js';

export const NAMESPACE = 'dev.kiro';

/** A power is read on demand, whatever `inclusion` says. */
export const formats: PartFormats = {
  // The agent gets a steering file as it is.
  frontmatter: { forgives: () => true },
  rule: {
    syntax: {},
    read: () => ({ scope: 'relevant' }),
    files: { file: (name) => `steering/${name}.md`, scopes: ['relevant', 'manual'] },
    context: { file: 'INSTRUCTIONS.md', caveat: 'Kiro shows it only once the conversation has activated the plugin.' },
  },
};
