import nodeLauncher from '../../../runtime/launch.mjs?raw';
import platformRules from '../../../runtime/platform.mjs?raw';
import { slug, unusedName } from '../../base/text/words.js';
import { textFile } from '../../base/tree/file.js';
import type { Draft } from '../../model/contract/draft.js';
import { inputNamesOf, type LaunchSpec, type StdioServer, valuesOf } from '../../model/server.js';
import { GENERATED_FOLDER } from '../../model/settings.js';
import { literalsOf, ROOT } from '../../model/template.js';
import { confine } from '../confined.js';
import { needsNode } from './self-contained.js';
import { NOT_FOR_SHELLS, shellLauncher } from './shell-launcher.js';
import { windowsStart } from './windows.js';

export interface DataFolder {
  /** The client passes a folder of its own in `PLUGIN_DATA`. */
  fromClient: boolean;
  /** Otherwise: this path inside the platform's data folder. */
  path: string;
}

/** Where a plugin's data lives, below the platform's data folder, when its client offers no place. */
export function fallbackDataPath(target: string, plugin: string): string {
  return `plugport/data/${target}/${plugin}`;
}

export function launchSpec({ plugin }: Pick<Draft, 'plugin'>, server: StdioServer, staysInProject = false): LaunchSpec {
  const used = inputNamesOf(server);
  const inputs = plugin.inputs
    .filter(({ name }) => used.includes(name))
    .map((input) => [input.name, { default: input.default, required: input.required }]);
  const { command, args, env, cwd = staysInProject ? undefined : [ROOT] } = server;
  return { command, args, env, cwd, inputs: Object.fromEntries(inputs) };
}

/** The launchers of one bundle. */
export class Launchers {
  readonly #keys = new Set<string>();
  readonly #nodeSpecs = new Map<string, LaunchSpec>();
  readonly #folder: string;
  readonly #data: DataFolder;
  readonly #kind: 'server' | 'lsp';
  readonly #root: string;

  /** `root` is the client's spelling of the plugin's folder. Language servers have a folder of their own. */
  constructor(
    private readonly draft: Draft,
    { isLsp = false, root = draft.traits.root, fromClient = draft.traits.data !== undefined } = {},
  ) {
    const target = draft.context.owner.id;
    this.#folder = `${GENERATED_FOLDER}/${target}${isLsp ? '-lsp' : ''}`;
    this.#data = { fromClient, path: fallbackDataPath(target, draft.plugin.manifest.name) };
    this.#kind = isLsp ? 'lsp' : 'server';
    this.#root = root ?? '.';
  }

  add(
    server: StdioServer,
    staysInProject: boolean,
    spec = launchSpec(this.draft, server, staysInProject),
  ): { command: 'node' | 'sh'; path: string; args: string[] } {
    const { draft } = this;
    if (draft.context.confinedAt) {
      const data = { variable: this.#data.fromClient ? 'PLUGIN_DATA' : undefined, path: this.#data.path };
      return { command: 'sh', path: confine(draft, { kind: this.#kind, name: server.name, ...spec, data }), args: [] };
    }
    // The client never sees the server's own name in an argument, where it might expand it.
    const key = unusedName(slug(server.name, 'server'), (candidate) => this.#keys.has(candidate));
    this.#keys.add(key);
    const fitsShell =
      !Object.keys(server.env).some((name) => NOT_FOR_SHELLS.test(name)) &&
      !valuesOf(server).some(({ template }) => literalsOf(template).some((text) => text.includes('\0')));
    if (draft.context.launcher === 'node' || !fitsShell || needsNode(server, draft.plugin.files)) {
      this.#nodeSpecs.set(key, { ...spec, interpreter: windowsStart(server, draft.plugin.files).interpreter });
      return { command: 'node', path: `${this.#root}/${this.#folder}/launch.mjs`, args: [key] };
    }
    const script = `${this.#folder}/${key}.sh`;
    draft.files.set(script, textFile(shellLauncher(spec, this.#data), true));
    return { command: 'sh', path: `${this.#root}/${script}`, args: [] };
  }

  write(): void {
    if (this.#nodeSpecs.size === 0) return;
    this.draft.files.set(`${this.#folder}/launch.mjs`, textFile(nodeLauncher));
    this.draft.files.set(`${this.#folder}/platform.mjs`, textFile(platformRules));
    this.draft.putJson(`${this.#folder}/servers.json`, {
      data: this.#data,
      servers: Object.fromEntries(this.#nodeSpecs),
    });
  }
}
