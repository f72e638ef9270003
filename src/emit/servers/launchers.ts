import nodeLauncher from '../../../runtime/launch.mjs?raw';
import platformRules from '../../../runtime/platform.mjs?raw';
import { slug, unusedName } from '../../base/text/words.js';
import { textFile } from '../../base/tree/file.js';
import type { Draft } from '../../model/contract/draft.js';
import { inputNamesOf, type StdioServer, valuesOf } from '../../model/server.js';
import { GENERATED_FOLDER } from '../../model/settings.js';
import { literalsOf, ROOT, type Template } from '../../model/template.js';
import { needsNode } from './self-contained.js';
import { shellLauncher } from './shell-launcher.js';
import { windowsStart } from './windows.js';

/** All that a launcher needs to start one server as the standard says. */
export interface LaunchSpec {
  command: Template;
  args: Template[];
  env: Record<string, Template>;
  /** Missing for a server that stays where the client starts it. */
  cwd?: Template;
  /** What the command's `#!` line names, for Windows. */
  interpreter?: string[];
  inputs: Record<string, { default?: string; required?: boolean }>;
}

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

export function launchSpec({ plugin }: Draft, server: StdioServer, staysInProject = false): LaunchSpec {
  const used = inputNamesOf(server);
  const inputs = plugin.inputs
    .filter(({ name }) => used.includes(name))
    .map((input) => [input.name, { default: input.default, required: input.required }]);
  const { command, args, env, cwd = staysInProject ? undefined : [ROOT] } = server;
  return { command, args, env, cwd, inputs: Object.fromEntries(inputs) };
}

/** Names that a shell cannot export, or treats as its own. */
const NOT_FOR_SHELLS =
  /^(?![A-Za-z_]\w*$)|^(?:_|E?UID|PPID|PWD|IFS|OPTIND|LINENO|RANDOM|SECONDS|GROUPS|SHLVL|SHELLOPTS|BASH.*)$/;

/** The launchers of one bundle. */
export class Launchers {
  readonly #keys = new Set<string>();
  readonly #nodeSpecs = new Map<string, LaunchSpec>();
  readonly #folder: string;
  readonly #data: DataFolder;

  /** `suffix` gives another kind of server a folder of its own. */
  constructor(
    private readonly draft: Draft,
    { suffix = '', fromClient = draft.traits.data !== undefined } = {},
  ) {
    const target = draft.context.owner.id;
    this.#folder = `${GENERATED_FOLDER}/${target}${suffix}`;
    this.#data = { fromClient, path: fallbackDataPath(target, draft.plugin.manifest.name) };
  }

  add(
    server: StdioServer,
    staysInProject: boolean,
    spec = launchSpec(this.draft, server, staysInProject),
  ): { command: 'node' | 'sh'; script: string; args: string[] } {
    const { draft } = this;
    // The client never sees the server's own name in an argument, where it might expand it.
    const key = unusedName(slug(server.name, 'server'), (candidate) => this.#keys.has(candidate));
    this.#keys.add(key);
    const fitsShell =
      !Object.keys(server.env).some((name) => NOT_FOR_SHELLS.test(name)) &&
      !valuesOf(server).some(({ template }) => literalsOf(template).some((text) => text.includes('\0')));
    if (draft.context.launcher === 'node' || !fitsShell || needsNode(server, draft.plugin.files)) {
      this.#nodeSpecs.set(key, { ...spec, interpreter: windowsStart(server, draft.plugin.files).interpreter });
      return { command: 'node', script: `${this.#folder}/launch.mjs`, args: [key] };
    }
    const script = `${this.#folder}/${key}.sh`;
    draft.files.set(script, textFile(shellLauncher(spec, this.#data), true));
    return { command: 'sh', script, args: [] };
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
