// Builds every corpus plugin for every target, and rewrites the tables of shares in docs/reference/losses.md.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from '../dist/index.js';
import { PAGE, withShares } from './shares-table.js';

const corpus = process.argv[2] ?? fileURLToPath(new URL('../../shared/corpus', import.meta.url));
const rowsOf = (file) =>
  readFileSync(join(corpus, file), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split('\t'));

async function buildAll(scratch) {
  const [copy, out] = [join(scratch, 'corpus'), join(scratch, 'out')];
  cpSync(corpus, copy, { recursive: true });
  for (const [link, target] of rowsOf('links.tsv')) {
    mkdirSync(dirname(join(copy, link)), { recursive: true });
    symlinkSync(target, join(copy, link));
  }
  const plugins = [];
  for (const [path] of rowsOf('index.tsv')) {
    const [plugin] = (await build({ source: join(copy, path), out, targets: ['all', 'kimi-code', 'kilo', 'droid'] }))
      .plugins;
    if (plugin.rejected) throw new Error(`${path} was rejected.`);
    plugins.push(plugin);
  }
  return plugins;
}

const scratch = mkdtempSync(join(tmpdir(), 'plugport-shares-'));
try {
  writeFileSync(PAGE, withShares(readFileSync(PAGE, 'utf8'), await buildAll(scratch)));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
