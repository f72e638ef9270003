import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** Imports the exports of TypeScript files, named from the project's root. Node 20 cannot load them itself. */
export async function importSource(...files) {
  // Packages resolve from here.
  const parent = join(root, 'node_modules', '.cache');
  await mkdir(parent, { recursive: true });
  const folder = await mkdtemp(join(parent, 'source-'));
  const outfile = join(folder, 'bundle.mjs');
  const contents = files.map((file) => `export * from ${JSON.stringify(`./${file}`)};`).join('\n');
  try {
    const stdin = { contents, resolveDir: root };
    await build({
      stdin,
      outfile,
      bundle: true,
      // The compiled schemas call `require`.
      banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
      packages: 'external',
      platform: 'node',
      format: 'esm',
    });
    return await import(pathToFileURL(outfile).href);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
