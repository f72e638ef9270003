import { type Loader, transform } from 'esbuild';
import { UNUSED_REQUIRE, withPlainRequire } from '../node-start.js';

export type ModuleFormat = 'esm' | 'cjs';

/** Each module that asks where it is gets a variable of this name. */
const HERE = '__plugportHere';
const ASKS_LOCATION = /\bimport\.meta\b|\b__(?:dir|file)name\b/;
const OWN_REQUIRE = /\bcreateRequire\((?![\w.]+\)\(["'](?:\.|node:))/;
/** esbuild does not follow a `require` that is a parameter. In the wrapper that `tsc` writes it is Node's own. */
const TAKES_REQUIRE = /\bfunction ?\((?:\w+, ?)*require[,)]/;
const FINDS_OWN_FILE = /^(?![ \t]*(?:\/\/|\*)).*\brequire\.resolve\(["']\.\.?\//m;
const STARTS_MODULE = /\bnew Worker\(|\bfork\(/;
const TYPESCRIPT_UMD = /^(\}\)\(function \()require(?=, exports\) \{\r?$)/m;

export const LOCATION = { 'import.meta': HERE, __dirname: `${HERE}.dirname`, __filename: `${HERE}.filename` };

const LOCATE = `function __plugportLocate(path) {
  const { dirname, join } = require("node:path");
  const filename = path ? join(dirname(__plugportFile), path) : __plugportFile;
  const url = require("node:url").pathToFileURL(filename).href;
  const resolve = (name) => (name.startsWith(".") ? new URL(name, url).href : __plugportResolve(name));
  return { filename, dirname: dirname(filename), url, resolve, main: !path };
}`;

export const BANNERS: Record<ModuleFormat, string> = {
  cjs: `const __plugportFile = __filename;
const __plugportResolve = (name) => require("node:url").pathToFileURL(require.resolve(name)).href;
${LOCATE}`,
  esm: `import { createRequire as __plugportRequire } from "node:module";
const require = __plugportRequire(import.meta.url);
const __plugportFile = require("node:url").fileURLToPath(import.meta.url);
const __plugportResolve = (name) => import.meta.resolve(name);
${LOCATE}`,
};

/** A module's text, such that it takes itself to be at `path` from the bundled file's folder, or else to be that file. */
export async function relocated(written: string, loader: Loader, path: string) {
  const source = written.replace(TYPESCRIPT_UMD, '$1_require');
  const hidesRequire = TAKES_REQUIRE.test(source) && /\brequire\(["']\./.test(source);
  const findsFile = FINDS_OWN_FILE.test(source);
  if (!ASKS_LOCATION.test(source)) return { contents: source, loadsLate: hidesRequire, findsFile };
  // Only code is left of it then, with no name shortened. The build itself reports a syntax error.
  const codeOf = (text: string) =>
    transform(text, {
      loader,
      define: LOCATION,
      minifyWhitespace: true,
      minifySyntax: true,
      legalComments: 'none',
    }).then(
      ({ code }) => code,
      () => '',
    );
  const plain = withPlainRequire(source);
  // Its spaces survive only in a string, which must stay as it is.
  const contents = (await codeOf(plain)).includes(`${UNUSED_REQUIRE} = `) ? source : plain;
  const code = await codeOf(contents);
  return {
    contents: `var ${HERE} = /* @__PURE__ */ __plugportLocate(${JSON.stringify(path)}); ${contents.replace(/^#!/, '//')}`,
    findsFile: findsFile || STARTS_MODULE.test(code),
    asksLocation: new RegExp(`${HERE}\\.(?:url|dirname|filename)`).test(code),
    loadsLate: hidesRequire || OWN_REQUIRE.test(code) || new RegExp(`${HERE}\\.resolve\\((?!"\\.)`).test(code),
  };
}
