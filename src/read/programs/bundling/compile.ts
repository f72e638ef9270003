import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix, resolve } from 'node:path';
import {
  type BuildFailure,
  build,
  type Loader,
  type Location,
  type Message,
  type OnLoadResult,
  type PluginBuild,
} from 'esbuild';
import { asObject, own } from '../../../base/text/json.js';
import { quote } from '../../../base/text/words.js';
import { foldersUp, pathWithin } from '../../../base/tree/disk.js';
import type { Code } from '../../../model/diagnostics/codes.js';
import { packageOf } from '../node-start.js';
import { isNative, Packages } from './packages.js';
import { BANNERS, LOCATION, type ModuleFormat, relocated } from './relocate.js';
import { CODE_FILE, isFile, type Workspace } from './workspace.js';

export interface CompileFinding {
  code: Code;
  /** Follows the server's name. */
  clause: string;
  hint?: string;
  /** Its place, if that is in the plugin. */
  at?: { file: string; line: number; column: number };
}

export interface Compiled {
  /** Missing when a finding is an error. */
  output?: { code: string; ending: string; licences: string };
  /** The author's own files that went in. */
  sources: string[];
  findings: CompileFinding[];
}

const LOADS_LATE = ['unsupported-require-call', 'unsupported-dynamic-import', 'empty-glob'];
const ASKS_OWN_NAME = /\bargv\[1\]\)?\??\.(?:endsWith|includes)\(["'][^"']*\.[cm]?[jt]s["']/;

/** Makes one file of a script and all that it imports. No code of theirs is run. */
export async function compile(workspace: Workspace, entry: string): Promise<Compiled> {
  const compilation = new Compilation(workspace, entry);
  const asModule = await compilation.run('esm');
  // Only in CommonJS does such a script keep `require.main === module`, and the rules of sloppy mode.
  return compilation.isCommonJs ? new Compilation(workspace, entry).run('cjs') : asModule;
}

class Compilation {
  isCommonJs = false;
  readonly #packages: Packages;
  readonly #findings: CompileFinding[] = [];
  readonly #usesTsconfig: boolean;

  constructor(
    private readonly workspace: Workspace,
    private readonly entry: string,
  ) {
    this.#packages = new Packages(workspace);
    const config = workspace.tsconfigOf(entry);
    this.#usesTsconfig = config === undefined || workspace.holds(config);
  }

  async run(format: ModuleFormat): Promise<Compiled> {
    const { workspace, entry } = this;
    const result = await build({
      entryPoints: [entry],
      absWorkingDir: workspace.top,
      // Keeps the name of the checkout's folder out of the names of variables.
      outbase: workspace.top,
      bundle: true,
      platform: 'node',
      target: 'node20',
      format,
      banner: { js: BANNERS[format] },
      define: LOCATION,
      legalComments: 'inline',
      tsconfigRaw: this.#usesTsconfig ? undefined : {},
      write: false,
      metafile: true,
      logLevel: 'silent',
      logOverride: Object.fromEntries(LOADS_LATE.map((id) => [id, 'warning'])),
      plugins: [{ name: 'plugport', setup: (bundler) => this.#setUp(bundler) }],
    }).catch((failure: BuildFailure) => (failure.errors ? failure : Promise.reject(failure)));
    if (!('metafile' in result)) return { sources: [], findings: result.errors.map((error) => this.#explain(error)) };

    const inputs = new Map(Object.keys(result.metafile.inputs).map((input) => [input, this.#fileOf(input)]));
    const files = [...inputs.values()];
    this.isCommonJs = result.metafile.inputs[pathWithin(workspace.top, entry) ?? '']?.format === 'cjs';
    for (const { id, location } of result.warnings)
      if (location && LOADS_LATE.includes(id)) this.#noteLateLoad(this.#fileOf(location.file), location);

    // esbuild names each module by its path, in a comment and as the key of its wrapper.
    const code = (result.outputFiles[0]?.text ?? '').replace(
      /(?<=^\s*\/\/ ).+$|(?<=^ {2}(?:async )?")[^"\n]+(?="\()/gm,
      (text) =>
        inputs.has(text) ? JSON.stringify(this.#packages.nameOf(inputs.get(text) as string)).slice(1, -1) : text,
    );
    return {
      output: { code, ending: format === 'esm' ? 'mjs' : 'cjs', licences: this.#packages.licences(files) },
      sources: files.filter((file) => !workspace.isInstalled(file)),
      findings: this.#findings,
    };
  }

  #setUp(bundler: PluginBuild): void {
    const fail = (detail: CompileFinding) => ({ errors: [{ text: detail.clause, detail }] });

    bundler.onResolve({ filter: /./ }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      if (pluginData || kind === 'entry-point' || isBuiltin(path)) return undefined;
      if (kind === 'require-resolve') this.#noteLateLoad(importer);
      const name = packageOf(path);
      if (!name || kind === 'require-resolve') return undefined;
      const found = await bundler.resolve(path, { importer, kind, resolveDir, pluginData: true });
      const { dependencies, optionalDependencies } = this.#packages.of(importer)?.manifest ?? {};
      const isNeeded = own(asObject(dependencies), name) && !own(asObject(optionalDependencies), name);
      const isThere = found.errors.length === 0 && this.workspace.holds(found.path);
      // Even behind a guard, since a bundle must not depend on how much is installed.
      if (isNeeded && !isThere && !this.#isLinked(resolveDir, name)) return fail(notInstalled(name));
      if (isNeeded || found.errors.length > 0 || kind === 'import-statement' || !this.workspace.isInstalled(importer))
        return undefined;
      // A package gets by without an optional addon, and without what merely lies about above the repository.
      const taken = this.#packages.of(found.path);
      return !isThere || (taken && isNative(taken)) ? { path, external: true } : undefined;
    });

    bundler.onLoad({ filter: /./, namespace: 'file' }, async ({ path, with: attributes }) => {
      const fault = this.#faultOf(path);
      if (fault) return fail(fault);
      return CODE_FILE.test(path) && !attributes.type ? this.#load(path) : undefined;
    });
  }

  #isLinked(folder: string, name: string): boolean {
    return foldersUp(folder).some((each) => this.workspace.holds(each) && existsSync(join(each, 'node_modules', name)));
  }

  #faultOf(path: string): CompileFinding | undefined {
    const { workspace } = this;
    const refused = (file: string, cause: string): CompileFinding => ({
      code: 'bundle-refused',
      clause: `cannot take in ${this.#packages.nameOf(file)}: ${cause}`,
    });
    if (!isFile(path)) {
      const hint = 'With Yarn, set `nodeLinker: node-modules`.';
      return { ...refused(path, 'it is no plain file'), hint };
    }
    const file = realpathSync.native(path);
    const cause = workspace.refusal(file);
    if (cause) return refused(file, cause);
    const taken = workspace.isInstalled(file) ? this.#packages.of(file) : undefined;
    if (file.endsWith('.node') || (taken && isNative(taken)))
      return { code: 'native-addon', clause: `needs the native addon ${taken?.id ?? this.#packages.nameOf(file)}` };
    const config = this.#usesTsconfig && !workspace.isInstalled(file) && workspace.tsconfigOf(file);
    const barred = config && workspace.refusedTsconfig(config);
    return barred ? refused(barred.file, barred.cause) : undefined;
  }

  async #load(file: string): Promise<OnLoadResult> {
    const { workspace, entry } = this;
    const loader = /[jt]sx?$/.exec(file)?.[0] as Loader;
    const isOwn = pathWithin(workspace.root, file) !== undefined && !workspace.isInstalled(file);
    const name = this.#packages.nameOf(file);
    const path = file === entry ? '' : isOwn ? posix.relative(`/${this.#packages.nameOf(entry)}/..`, `/${name}`) : name;
    const source = new TextDecoder().decode(readFileSync(file));
    const { contents, asksLocation, loadsLate, findsFile } = await relocated(source, loader, path);
    if (loadsLate) this.#noteLateLoad(file);
    if (isOwn && findsFile) {
      const clause = `starts or finds another module by its path, in ${name}, and that module is not bundled`;
      this.#findings.push({ code: 'bundle-incomplete', clause, hint: 'It works if it ships and imports no package.' });
    }
    if (file === entry && ASKS_OWN_NAME.test(source)) {
      const clause = `tests the name of its script in ${name}, and the bundled file has another`;
      const hint = 'Compare process.argv[1] with fileURLToPath(import.meta.url), or leave the test out.';
      this.#findings.push({ code: 'bundle-incomplete', clause, hint });
    }
    if ((asksLocation || findsFile) && !isOwn) {
      const clause = `takes in ${name}, which looks for files in its own folder, and they do not ship`;
      const hint = 'If it reads none for this server, a scenario in `plugport test` shows that.';
      this.#findings.push({ code: 'bundle-incomplete', clause, hint });
    }
    return { contents, loader };
  }

  #noteLateLoad(file: string, location?: Location): void {
    const isInstalled = this.workspace.isInstalled(file);
    const where = isInstalled ? this.#packages.of(file)?.id : this.#packages.nameOf(file);
    const clause = `looks for a module as it runs, in ${where}, and that module is not bundled`;
    this.#findings.push({
      code: isInstalled ? 'package-loads-late' : 'bundle-incomplete',
      clause,
      at: this.#placeOf(location),
    });
  }

  #explain({ text, detail, location }: Message): CompileFinding {
    const at = this.#placeOf(location);
    if (detail?.clause) return { ...detail, at };
    const file = location && this.#fileOf(location.file);
    // esbuild quotes what it cannot parse, and it reads configuration files by itself.
    const cause = file && isFile(file) && this.workspace.refusal(realpathSync.native(file));
    if (cause) return { code: 'bundle-refused', clause: `cannot take in ${this.#packages.nameOf(file)}: ${cause}` };
    const name = packageOf(/^Could not resolve "(.*)"$/.exec(text)?.[1] ?? '');
    if (name && file && !this.#isLinked(file, name)) return { ...notInstalled(name), at };
    const where = file && !at ? `, in ${this.#packages.nameOf(file)}:${location.line}` : '';
    return { code: 'bundle-failed', clause: `cannot be bundled: ${text}${where}`, at };
  }

  #placeOf(location?: Location | null): CompileFinding['at'] {
    const path = location && this.#fileOf(location.file);
    const file = path && !this.workspace.isInstalled(path) && pathWithin(this.workspace.root, path);
    return location && file ? { file, line: location.line, column: location.column + 1 } : undefined;
  }

  #fileOf(input: string): string {
    return resolve(this.workspace.top, input.replace(/ with \{.*\}$/, ''));
  }
}

function notInstalled(name: string): CompileFinding {
  return { code: 'dependencies-missing', clause: `imports ${quote(name)}, which is not installed` };
}
