// Builds every corpus plugin for every target, and rewrites the table of shares in docs/components.md.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from '../dist/index.js';

const KINDS = ['command', 'agent', 'hook', 'rule'];
const OUTCOMES = ['kept', 'translated', 'degraded', 'dropped'];
const TABLE = /(?<=<!-- shares:start -->\n).*(?=<!-- shares:end -->)/s;

const corpus = process.argv[2] ?? fileURLToPath(new URL('../../shared/corpus', import.meta.url));
const page = new URL('../docs/components.md', import.meta.url);
const rowsOf = (file) =>
  readFileSync(join(corpus, file), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split('\t'));

/** For each target, the ledger entries of all plugins. */
async function buildAll(scratch) {
  const [copy, out] = [join(scratch, 'corpus'), join(scratch, 'out')];
  cpSync(corpus, copy, { recursive: true });
  for (const [link, target] of rowsOf('links.tsv')) {
    mkdirSync(dirname(join(copy, link)), { recursive: true });
    symlinkSync(target, join(copy, link));
  }
  const entries = new Map();
  for (const [path] of rowsOf('index.tsv')) {
    const [plugin] = (await build({ source: join(copy, path), out, targets: ['all'] })).plugins;
    if (plugin.rejected) throw new Error(`${path} was rejected.`);
    for (const [target, { ledger }] of Object.entries(plugin.targets)) {
      entries.set(target, [...(entries.get(target) ?? []), ...ledger.filter(({ kind }) => KINDS.includes(kind))]);
    }
  }
  return entries;
}

function tableOf(entries) {
  const row = (cells) => `| ${cells.join(' | ')} |\n`;
  const rows = [...entries].map(([target, all]) => {
    const share = (test) => `${Math.round((100 * all.filter(test).length) / all.length)}%`;
    const shares = OUTCOMES.map((wanted) => share(({ outcome }) => outcome === wanted));
    return row([`\`${target}\``, all.length, ...shares, share(({ cosmetic }) => cosmetic)]);
  });
  const header = ['Target', 'Entries', 'Kept', 'Translated', 'Degraded', 'Dropped', 'Dropped on purpose'];
  return [row(header), row(header.map((_, column) => (column === 0 ? '---' : '--:'))), ...rows].join('');
}

const scratch = mkdtempSync(join(tmpdir(), 'plugport-shares-'));
try {
  const entries = await buildAll(scratch);
  // It stores every part, and loads none.
  entries.delete('portable');
  const table = tableOf(entries);
  writeFileSync(page, readFileSync(page, 'utf8').replace(TABLE, table));
  process.stdout.write(table);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
