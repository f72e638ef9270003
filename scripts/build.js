// Compiles the schemas and bundles the command line and the library, so that neither costs time at start-up.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const REQUIRE =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

/** Everything else that the package depends on is loaded from node_modules, by the command that needs it. */
const BUNDLED = [
  '@secretlint/secretlint-rule-preset-recommend',
  'ajv',
  'archiver',
  'cac',
  'fastest-levenshtein',
  'ignore',
  'jsonc-parser',
  'picocolors',
  'yaml',
];

const VALIDATOR_TYPE = `export interface Validator {
  (value: unknown): boolean;
  errors?: import('ajv').ErrorObject[] | null;
}
`;

function compileValidators() {
  const ajv = new Ajv({
    strictRequired: false,
    strictTypes: false,
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    code: { source: true, esm: true },
  });
  const exported = {};
  for (const file of readdirSync('schemas').filter((name) => name.endsWith('.schema.json'))) {
    const name = file.slice(0, file.indexOf('.'));
    const schema = JSON.parse(readFileSync(`schemas/${file}`, 'utf8'));
    ajv.addSchema(schema);
    exported[`validate${name[0].toUpperCase()}${name.slice(1)}`] = schema.$id;
  }
  writeFileSync('schemas/validators.js', standaloneCode(ajv, exported));
  const declarations = Object.keys(exported).map((name) => `export const ${name}: Validator;\n`);
  writeFileSync('schemas/validators.d.ts', VALIDATOR_TYPE + declarations.join(''));
}

const rawImports = {
  name: 'raw-imports',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path.slice(0, -4)),
      suffix: '?raw',
    }));
    onLoad({ filter: /./ }, ({ path, suffix }) =>
      suffix === '?raw' ? { contents: readFileSync(path), loader: 'text' } : undefined,
    );
  },
};

/** Two thirds of archiver is a copy of Node's streams, and code to walk folders, which `pack` never calls. */
const slimArchiver = {
  name: 'slim-archiver',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^readable-stream$/ }, () => ({ path: 'node:stream', external: true }));
    onResolve({ filter: /^(?:readdir-glob|lazystream)$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'export default {}; export const Readable = null;',
    }));
  },
};

async function bundle() {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { metafile } = await build({
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', worker: 'src/cli/worker.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    banner: { js: REQUIRE },
    plugins: [slimArchiver, rawImports],
    metafile: true,
    logLevel: 'warning',
  });
  for (const name of readdirSync('dist')) {
    if (name.endsWith('.js') && !metafile.outputs[`dist/${name}`]) rmSync(join('dist', name));
  }
}

compileValidators();
await bundle();
