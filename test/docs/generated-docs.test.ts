import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { helpOf } from '../../src/cli/flag.js';
import { TRAITS_HEADER, traitRows } from '../../src/cli/render/traits.js';
import { SOURCE_FLAGS, specsFor } from '../../src/cli/specs.js';
import { targets } from '../../src/index.js';
import { CODE_GROUPS } from '../../src/model/diagnostics/codes.js';
import { projectRoot, textIn } from '../support/folders.js';

// `npm run refresh` rewrites these blocks.

const code = (text) => `\`${text}\``;
const prose = (text) => text.replace(/(`[^`]*`)|[<*_$]/g, (sign, span) => span ?? `\\${sign}`);
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (header, rows) => [row(header), `|${'---|'.repeat(header.length)}`, ...rows.map(row)].join('\n');
const flagList = (flags) => flags.map(([flag, help]) => `- ${code(flag)}: ${prose(help)}.`).join('\n');

async function expectBlocks(page, blocks) {
  const wanted = Object.entries(blocks).reduce(
    (text, [name, block]) => {
      const [start, end] = [`<!-- generated: ${name} -->`, '<!-- end -->'];
      const [before, rest] = text.split(start);
      return `${before}${start}\n${block}\n${rest.slice(rest.indexOf(end))}`;
    },
    textIn(projectRoot, 'docs/reference', page),
  );
  await expect(wanted).toMatchFileSnapshot(join(projectRoot, 'docs/reference', page));
}

test('diagnostics.md lists every code', async () => {
  const groups = Object.entries(CODE_GROUPS).map(([heading, codes]) => {
    const items = Object.entries(codes).map(
      ([name, { severity, meaning }]) => `- ${code(name)} (${severity}): ${prose(meaning)}`,
    );
    return `## ${heading}\n\n${items.join('\n')}\n`;
  });
  await expectBlocks('diagnostics.md', { codes: groups.join('\n') });
});

test('commands.md lists every command and flag', async () => {
  const sections = Object.entries(specsFor(ADAPTERS)).map(([name, spec]) => {
    const takesSource = Object.keys(SOURCE_FLAGS).every((flag) => flag in spec.flags);
    const flags = Object.entries(helpOf(spec.flags)).filter(([flag]) => !(takesSource && flag in helpOf(SOURCE_FLAGS)));
    return [
      `### ${name}`,
      `${code(`plugport ${spec.usage}`)}: ${prose(spec.summary)}.${takesSource ? ' Takes the [source flags](#sources).' : ''}`,
      flags.length > 0 && flagList(flags),
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  await expectBlocks('commands.md', {
    'source flags': flagList(Object.entries(helpOf(SOURCE_FLAGS))),
    commands: sections.join('\n\n'),
  });
});

test("targets.md gives each adapter's traits", async () => {
  const all = (await targets()).targets;
  const cell = (text = '') => (text.includes('${') ? code(text) : text);
  const traits = traitRows(all).map((cells) => TRAITS_HEADER.map((_, index) => cell(cells[index])));
  const unmeasured = all.filter(({ basis }) => basis).map(({ id, label, basis }) => [code(id), label, prose(basis)]);
  await expectBlocks('targets.md', {
    traits: table(TRAITS_HEADER, traits),
    unmeasured: table(['Target', 'Client', 'Its traits come from'], unmeasured),
  });
});
