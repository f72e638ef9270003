import { stringify } from 'yaml';
import { asObject, textOf, unlessEmpty } from '../../src/adapter/data.js';
import {
  CONFORMING,
  type Draft,
  dropped,
  type Layout,
  metadata,
  serverMap,
  textFile,
  translated,
} from '../../src/adapter/index.js';
import type { Author } from '../../src/adapter/layouts.js';

export const MANIFEST = 'POWER.md';
export const INSTRUCTIONS = 'INSTRUCTIONS.md';

/** A power has no skills. The one that repeats its instructions loses nothing. */
function accountForSkills(draft: Draft, instructions: string): void {
  for (const { name, file } of draft.skills.splice(0)) {
    const entry = draft.ledger.findIndex((each) => each.kind === 'skill' && each.name === name);
    draft.ledger.splice(entry, 1);
    const isTheBody = instructions !== '' && name === draft.plugin.manifest.name.replaceAll('.', '-');
    const change = isTheBody
      ? translated(`Kiro shows its own instructions instead, from ${MANIFEST}.`)
      : dropped(`Kiro ignores skills beside a ${MANIFEST}.`, { file });
    draft.record('skill', name, [change]);
  }
}

/** The older layout, which alone takes Kiro's own server settings, such as `disabled`. */
export const power: Layout = {
  id: 'power',
  portable: false,
  traits: {
    transports: { ...CONFORMING.transports, sse: 'Kiro tries Streamable HTTP first, then falls back to SSE.' },
    setsVariables: false,
    cwd: 'ignored',
    rewrites: { args: /\$\{/, env: /\$\{/, url: /\$\{/, headers: /\$\{/ },
    disabledFields: { disabled: true },
    inputs: {
      environment: 'withheld',
      placeholder: ({ name, default: fallback }) => (fallback ? undefined : `\${${name}}`),
    },
    skills: {},
    parts: { dialects: ['kiro'], kinds: ['rule'] },
    keepsSymlinks: false,
    actsOn: /^(?:POWER\.md|steering\/.*\.md)$/,
  },
  write(draft) {
    const instructions = textOf(draft.files.get(INSTRUCTIONS)) ?? '';
    draft.files.delete(INSTRUCTIONS);
    accountForSkills(draft, instructions);
    const author = ({ name }: Author) => ({ name });
    const fields = metadata(draft, { version: true, description: true, keywords: true, author });
    const frontmatter = stringify(
      { ...fields, author: asObject(fields.author).name, ...draft.fields },
      { lineWidth: 0 },
    );
    draft.files.set(MANIFEST, textFile(`---\n${frontmatter}---\n${instructions}`));
    const mcpServers = serverMap(draft.servers, {
      remote: ({ url, headers }) => ({ url, headers: unlessEmpty(headers) }),
    });
    if (mcpServers) draft.putJson('mcp.json', { mcpServers });
  },
};
