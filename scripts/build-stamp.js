// Tells whether dist was built from the files as they are now, since every npm script starts with a build.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STAMP = 'dist/stamp';
const FOLDERS = ['adapters', 'runtime', 'schemas', 'scripts', 'src'];

function digestOfSources() {
  const paths = FOLDERS.flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)));
  const hash = createHash('sha256');
  for (const path of ['package.json', 'package-lock.json', ...paths.sort()]) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(`\0${path}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}

export async function unlessBuilt(build) {
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === digestOfSources()) return;
  rmSync(STAMP, { force: true });
  await build();
  writeFileSync(STAMP, digestOfSources());
}
