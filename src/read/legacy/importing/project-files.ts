import { posix } from 'node:path';
import { LONGEST_PATH } from '../../../base/limits.js';
import { unique } from '../../../base/lists.js';
import { escapeRegExp } from '../../../base/text/words.js';
import { jsonFile, type PluginFile, parentOf, pathAndParents, textFile } from '../../../base/tree/file.js';
import { childPath, fileAt, insidePath } from '../../../base/tree/tree.js';
import { type Change, degraded, translated } from '../../../model/ledger.js';
import { projectPlaceholders } from '../../../model/placeholders.js';
import { LEFT_OUT } from '../../../model/plugin.js';
import { peekObject } from '../../formats.js';
import { openQuote } from '../../parts/shell.js';
import { searchableText } from '../mentions.js';
import type { Gathering } from './gathering.js';

const SCRIPT = /\.(?:[cm]?[jt]s|(?:ba|z)?sh|py|rb|pl|php|ps1)$/;
/** What stands before a script that is started: an interpreter, and its own words. */
const INTERPRETER =
  /(?:^|[\s;&|(`{/"'])(?:(?:ba|z|da)?sh|node|bun|deno|tsx|ts-node|uv|py|python[\d.]*|ruby|perl|php|pwsh|powershell|source|\.)(?:\.exe)?(?:\s+(?:run|Bypass|-(?![cm]\s)[\w=.,-]+))*\s+["']?$/;
const COMMAND_START = /(?:^|[;&|(`{]|\b(?:then|do|else|exec))\s*["']?$/;
const INSTALLED = /(?:^|\/)(?:node_modules|\.?venv|vendor)\//;
/** A script that takes the folder two above its own for the project's. */
const CLIMBS =
  /(?:dirname|__file__|BASH_SOURCE|SCRIPT_DIR|import\.meta).{0,200}(?:\.\.\/\.\.|["']\.\.["'],\s*["']\.\.["']|(?:\.parent){3}|parents\[[2-9]\])/;
const IMPORTED = /(?<![\w.])\.{1,2}\/[\w./-]+|(?<=(?:dirname[^)\n]{0,200}\)|_DIR\}?)"?\/)[\w./-]+/g;
const KNOWS_ITS_FOLDER = /dirname|__file__|__dir__|import\.meta|BASH_SOURCE|PSScriptRoot|\$\{0%/;
const PYTHON_IMPORT = /^[ \t]*(?:from\s+\.?([\w.]+)\s+import\s+(\w*)|import\s+([\w.]+))/gm;
const SCRIPT_FOLDER = '$(dirname "${BASH_SOURCE:-$0}")';

/** Each path that the pattern finds, once, and without the punctuation that follows it. */
function pathsIn(text: string, pattern: RegExp): string[] {
  const found = unique(text.match(pattern) ?? []).filter(({ length }) => length <= LONGEST_PATH);
  return found.flatMap((path) => /^.*\w/.exec(path) ?? []);
}

/** How one kind of text names the plugin's files. */
export interface PathStyle {
  /** What stands for the plugin's folder, where `before` is the text up to the path. */
  spell(path: string, before: string): string | undefined;
  /** Its text is shell code, so that a path is quoted and any word may be a program. */
  isShell?: boolean;
  /** The folder of the project that its relative paths start from. */
  base?: string;
}

/** The files of a project that its parts name. Only those ship, at the paths that they had. */
export class ProjectFiles {
  /** The new folder of each skill, by its old one. */
  readonly skillHomes = new Map<string, string>();
  readonly #shipped = new Map<string, Change[]>();
  readonly #agentFolders: readonly string[];
  readonly #configs: readonly string[];
  readonly #mention: RegExp;

  constructor(private readonly gathering: Gathering) {
    const { projects, adapters, root } = gathering.context;
    this.#agentFolders = projects.flatMap(({ layout }) => layout.folders);
    this.#configs = projects.flatMap(({ layout }) => layout.configs ?? []).map(({ path }) => path);
    const variables = adapters
      .flatMap(({ dialect }) => Object.entries(dialect?.formats?.hook?.variables ?? {}))
      .flatMap(([name, meaning]) => (meaning === 'project' ? [name] : []))
      .join('|');
    const literal = [root, ...projectPlaceholders(adapters)].map(escapeRegExp);
    const project = [
      `\\$(?:env:)?(?:${variables})\\b`,
      `\\$\\{(?:${variables})(?::?-(?:[^{}]|\\{\\w+\\})*)?\\}`,
      '\\$\\(git rev-parse --show-toplevel[^()]*\\)',
      ...literal,
    ].join('|');
    const path = '[\\p{L}\\p{N}_.][\\p{L}\\p{N}_.+/-]*(?<!\\.)';
    this.#mention = new RegExp(`(?:(${project})(["']?)/|(?<![\\p{L}\\p{N}_./$~}:\\\\-]))(${path})`, 'gu');
  }

  isForAgents(path: string): boolean {
    return this.#agentFolders.some((folder) => path.startsWith(`${folder}/`));
  }

  /** The text with each path leading into the plugin, where what it names ships. */
  rewrite(text: string, style: PathStyle, changes: Change[]): string {
    return text.replace(this.#mention, (whole: string, project?: string, closing = '', written = '', offset = 0) => {
      const path =
        written.length <= LONGEST_PATH &&
        /[/.]/.test(written) &&
        insidePath(posix.join(project ? '' : (style.base ?? ''), written));
      if (!path || this.gathering.context.tree.entry(path).kind === 'missing') return whole;
      const nearby = text.slice(Math.max(0, offset - 400), offset);
      const line = nearby.slice(nearby.lastIndexOf('\n') + 1);
      const isExplicit = project !== undefined || written.startsWith('./');
      const home = this.take(path, line, { ...style, isExplicit }, changes);
      const spelt = home && style.spell(home + (written.endsWith('/') ? '/' : ''), text.slice(0, offset));
      if (!spelt) return whole;
      const quote = style.isShell ? openQuote(line) : '"';
      const safe = quote === '"' ? spelt : `${quote}"${spelt}"${quote}`;
      return safe + closing;
    });
  }

  /** Ships what a path names if it belongs in the plugin, and gives its path there. `before` is the text up to it. */
  take(
    path: string,
    before: string,
    how: { isShell?: boolean; isExplicit?: boolean },
    changes: Change[],
  ): string | undefined {
    const entry = this.gathering.context.tree.entry(path);
    const skill = [...pathAndParents(path)].find((folder) => this.skillHomes.has(folder));
    if (skill && !entry.leftOut) return this.skillHomes.get(skill) + path.slice(skill.length);
    if (INSTALLED.test(path) || this.#configs.includes(path) || />\s*["']?$/.test(before)) return undefined;

    const isProgram = COMMAND_START.test(before) && (how.isShell || how.isExplicit);
    const isStarted = entry.kind === 'file' && SCRIPT.test(path) && (isProgram || INTERPRETER.test(before));
    const isScriptFolder =
      entry.kind === 'folder' && how.isShell && this.#filesIn(path).some((file) => SCRIPT.test(file));
    if (!isStarted && !(this.isForAgents(path) && (entry.kind === 'file' || isScriptFolder))) return undefined;
    if (entry.leftOut) {
      if (isStarted)
        changes.push(
          degraded(`It starts ${path} in the user's project, as that does not ship: ${LEFT_OUT[entry.leftOut]}.`),
        );
      return undefined;
    }
    const problems = entry.kind === 'file' ? this.#ship(path) : this.#filesIn(path).flatMap((file) => this.#ship(file));
    changes.push(translated(`It names ${path} in the plugin, not in the project.`), ...problems);
    return path;
  }

  /** A script's own text, for its new place. Only a shell script can be told the way to the plugin's files. */
  script(path: string, home: string, file: PluginFile, problems: Change[]): PluginFile {
    const text = searchableText(file);
    const isShell = /\.(?:ba|z)?sh$/.test(path) || /^#!.*\b(?:ba|z|da)?sh\b/.test(text);
    if (!isShell && !SCRIPT.test(path)) return file;
    if (CLIMBS.test(text))
      problems.push(degraded(`${path} seems to find the project from its own place, which is now in the plugin.`));
    const spell = (target: string) => {
      if (isShell) return `${SCRIPT_FOLDER}/${posix.relative(`/${parentOf(home)}`, `/${target}`)}`;
      return void (target !== home && problems.push(degraded(`${path} looks for ${target} in the user's project.`)));
    };
    const isCode = (line: string) => !/^\s*(?:#|\/\/|\/?\*)/.test(line) && !/usage/i.test(line);
    const style = { spell, isShell };
    const lines = text
      .split('\n')
      .map((line) =>
        isCode(line) && (isShell || this.#namesAgentFolder(line)) ? this.rewrite(line, style, problems) : line,
      );
    return lines.join('\n') === text ? file : textFile(lines.join('\n'), file.executable);
  }

  #namesAgentFolder(line: string): boolean {
    return this.#agentFolders.some((folder) => line.includes(`${folder}/`));
  }

  /** Gives what will not work in the file, or in those that it loads. */
  #ship(path: string): Change[] {
    const known = this.#shipped.get(path);
    if (known) return known;
    const { gathering } = this;
    const notes: Change[] = [];
    this.#shipped.set(path, []);
    const file = fileAt(gathering.context.tree, path) as PluginFile;
    const rewritten = this.script(path, path, file, notes);
    gathering.put(path, path, rewritten);
    if (rewritten !== file)
      gathering.record('file', path, [translated('It finds the files that it names in the plugin.')]);
    if (SCRIPT.test(path) || file.executable) {
      notes.push(...this.#loadedBy(path, searchableText(file)).flatMap((other) => this.#ship(other)));
      // A script may load anything beside it, and a folder such as `hooks/` holds nothing else.
      const folder = [...pathAndParents(parentOf(path))].findLast(
        (each) => this.isForAgents(`${each}/`) && each.includes('/'),
      );
      for (const other of folder ? this.#filesIn(folder) : []) this.#ship(other);
      this.#keepModuleType(path);
    }
    const problems = notes.filter(({ outcome }) => outcome !== 'translated');
    this.#shipped.set(path, problems);
    return problems;
  }

  #loadedBy(path: string, text: string): string[] {
    const modules = [...(path.endsWith('.py') ? text.matchAll(PYTHON_IMPORT) : [])].flatMap(([, from, name, plain]) => {
      const module = (from ?? plain ?? '').replaceAll('.', '/');
      return [
        `${module}.py`,
        `${module}/${name}.py`,
        ...[...pathAndParents(module)].map((each) => `${each}/__init__.py`),
      ];
    });
    const relative = pathsIn(text, IMPORTED).flatMap((written) => [
      ...['', '.js', '.ts', '/index.js', '/index.ts'].map((ending) => written + ending),
      written.replace(/js$/, 'ts'),
    ]);
    const isCode = (other: string) => SCRIPT.test(other) || other.endsWith('.json') || this.isForAgents(other);
    const beside = (names: readonly string[]) =>
      names.flatMap((name) => insidePath(posix.join(parentOf(path), name)) ?? []);
    // A script that knows its own folder may read any file there that it names, such as a guard's list of patterns.
    const named = KNOWS_ITS_FOLDER.test(text) ? pathsIn(text, /[\w.-][\w./-]+/g) : [];
    return [...beside([...modules, ...relative]).filter(isCode), ...beside(named)].filter((other) =>
      this.#canShip(other),
    );
  }

  /** Node takes a `.js` file's syntax from the nearest `package.json`, which stays with the project. */
  #keepModuleType(path: string): void {
    const { files, context } = this.gathering;
    const manifests = [...pathAndParents(parentOf(path)), ''].map((folder) => childPath(folder, 'package.json'));
    const nearest = manifests.find((each) => fileAt(context.tree, each));
    const [beside = ''] = manifests;
    if (!/\.[jt]s$/.test(path) || !nearest || files.has(nearest) || files.has(beside)) return;
    if (peekObject(context.tree, nearest).type !== 'module') return;
    files.set(beside, jsonFile({ type: 'module' }));
    this.gathering.record('file', beside, [
      translated(`It says only that the scripts are modules, as ${nearest} did.`),
    ]);
  }

  #canShip(path: string): boolean {
    const entry = this.gathering.context.tree.entry(path);
    const isConfig = this.#configs.some(
      (config) => config === path || (config === parentOf(path) && path.endsWith('.json')),
    );
    return (
      entry.kind === 'file' &&
      !entry.leftOut &&
      !isConfig &&
      !INSTALLED.test(path) &&
      !/^(?:plugin|mcp)\.json$/.test(path)
    );
  }

  #filesIn(folder: string): string[] {
    const { tree } = this.gathering.context;
    if (!this.isForAgents(`${folder}/`)) return [];
    return tree.list(folder).flatMap((name) => {
      const path = `${folder}/${name}`;
      const entry = tree.entry(path);
      if (entry.kind === 'folder')
        return entry.leftOut || entry.realPath !== path || INSTALLED.test(`${path}/`) ? [] : this.#filesIn(path);
      return this.#canShip(path) ? [path] : [];
    });
  }
}
