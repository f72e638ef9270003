// Compiles the schemas and bundles the command line and the library, so that neither costs time at start-up.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { unlessBuilt } from './build-stamp.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const REQUIRE =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

/** Everything else that the package depends on is loaded from node_modules, by the command that needs it. */
const BUNDLED = [
  '@clack/prompts',
  '@secretlint/secretlint-rule-preset-recommend',
  'ajv',
  'archiver',
  'cac',
  'env-paths',
  'fastest-levenshtein',
  'fs-extra',
  'ignore',
  'js-yaml',
  'jsonc-parser',
  'p-limit',
  'proper-lockfile',
  'which',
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

const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const COMMON = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // The same parser, without the two looks at `process.env` that its Node build takes for every token.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name)),
  plugins: [slimArchiver, rawImports],
  logLevel: 'warning',
};

async function bundleLibrary() {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: { index: 'src/index.ts', adapter: 'src/adapter/index.ts', worker: 'src/cli/worker.ts' },
    outdir: 'dist',
    splitting: true,
    format: 'esm',
    banner: { js: REQUIRE },
    metafile: true,
  });
  for (const name of readdirSync('dist')) {
    if (name.endsWith('.js') && !metafile.outputs[`dist/${name}`]) rmSync(join('dist', name));
  }
}

/** The commands whose time is mostly start-up. Each gets a script without the code that it never loads. */
const QUICK_COMMANDS = ['check', 'build', 'convert', 'pack', 'sync'];

const onlyCommand = (name) => ({
  name: 'only-command',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/commands\/|^\.\/(?:probe|installer)\.js$/ }, ({ path, kind }) => {
      const used = [`./commands/${name}.js`, name === 'sync' && './installer.js'];
      const isUnused = kind === 'dynamic-import' && !used.includes(path);
      return isUnused ? { path, external: true } : undefined;
    });
  },
});

/** A script that is a function of `require` and its own path: Node 20 keeps the bytecode of no module. */
async function bundleScript(name, plugins = []) {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: ['src/cli/main.ts'],
    format: 'cjs',
    plugins: [...plugins, ...COMMON.plugins],
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename' },
    banner: { js: '(function (require, __filename) {' },
    footer: { js: '})' },
    minifyWhitespace: true,
    minifySyntax: true,
    // The script for all commands keeps its names, for PLUGPORT_DEBUG.
    minifyIdentifiers: name !== 'all',
    lineLimit: 200,
    write: false,
  });
  // What esbuild leaves unescaped is in regular expressions and comments.
  const escaped = (unit) => `\\u${unit.charCodeAt().toString(16).padStart(4, '0')}`;
  const code = outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped);
  const hash = createHash('sha256').update(code).digest('hex').slice(0, 16);
  writeFileSync(`dist/cli/${name}.cjs`, `// ${hash}\n${code}`);
}

/** The scripts that confine an installed plugin. Each holds all that it needs, since it outlives plugport. */
const bundleWrapper = () =>
  build({
    ...COMMON,
    entryPoints: ['wrapper', 'proxy', 'srt-inside'].map((name) => `src/confine/wrapper/${name}.ts`),
    outdir: 'dist/confine',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    external: [],
    // The proxy library tells its errors apart by their class's name.
    keepNames: true,
    banner: { js: '// Generated by plugport: confines the programs of this plugin. See grant.json.' },
  });

await unlessBuilt(async () => {
  compileValidators();
  mkdirSync('dist/cli', { recursive: true });
  rmSync('dist/cli/bytecode', { recursive: true, force: true });
  await Promise.all([
    bundleLibrary(),
    bundleWrapper(),
    bundleScript('all'),
    ...QUICK_COMMANDS.map((name) => bundleScript(name, [onlyCommand(name)])),
  ]);
});
