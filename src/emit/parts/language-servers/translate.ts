import {
  filterEntries,
  isObject,
  type Json,
  type JsonObject,
  mapValues,
  unlessEmpty,
} from '../../../base/text/json.js';
import { Fit } from '../../../base/text/shape.js';
import { quote, sample, sentenceList } from '../../../base/text/words.js';
import { textOf } from '../../../base/tree/file.js';
import type { Draft } from '../../../model/contract/draft.js';
import type { LanguageServerFormat } from '../../../model/contract/language-server-format.js';
import { type LanguageOption, PROJECT } from '../../../model/language-server.js';
import { type Change, degraded, dropped, translated } from '../../../model/ledger.js';
import { referencesOf } from '../../../model/references.js';
import { inputNamesOf, type StdioServer, valuesOf } from '../../../model/server.js';
import { overlayFolder } from '../../../model/settings.js';
import { inputsOf, isFolder, joinPieces, literalsOf, renderTemplate, type Template } from '../../../model/template.js';
import { LanguageText, languageFormatOf } from '../../../read/parts/language-servers.js';
import { THROUGH_WRAPPER } from '../../confined.js';
import { Launchers } from '../../servers/launchers.js';
import { adapterOf } from '../account.js';
import { bringOverlays } from '../support-files.js';
import type { UsableEntry } from './choose.js';

/** Without `fields`, the server is dropped. */
interface WrittenEntry {
  fields?: JsonObject;
  changes: Change[];
}

/** Writes the language servers of one bundle in its client's form. */
export class Translator {
  readonly #launchers: Launchers;
  readonly #commands = new Set<Json | undefined>();

  constructor(
    private readonly draft: Draft,
    private readonly format: LanguageServerFormat,
  ) {
    this.#launchers = new Launchers(draft, {
      isLsp: true,
      root: format.folders.root?.[0],
      fromClient: dataOf(format) !== undefined,
    });
  }

  write(entry: UsableEntry): WrittenEntry {
    const { dialect, source, server } = entry;
    const isOwn = this.draft.traits.parts?.dialects.includes(dialect) === true;
    const written =
      isOwn && !this.draft.context.confinedAt && this.#isUnderstood(entry)
        ? { fields: server.fields, changes: [] }
        : this.#translate(entry, isOwn);
    if (!written.fields) return written;
    this.#commands.add(written.fields.command);
    return { ...written, changes: [...written.changes, ...this.#missingFiles(server.start, source.dialect)] };
  }

  close(): void {
    this.#launchers.write();
  }

  /** The client fills in each folder that an entry of its own dialect names, and no other server hides it. */
  #isUnderstood({ server: { fields } }: UsableEntry): boolean {
    const { draft, format } = this;
    const text = new LanguageText(format, draft.plugin, draft.context.adapters);
    const isFilled = (value: unknown, known: readonly string[]) =>
      (JSON.stringify([value]).match(/\$\{\w+\}/g) ?? []).every(
        (placeholder) => known.includes(placeholder) || !text.read(placeholder).some(isPlace),
      );
    const anywhere = Object.values(format.folders).flat();
    const inEnv = [...anywhere, ...Object.values(format.inEnv ?? {}).flat()];
    return (
      isFilled([fields.command, fields.args], anywhere) && isFilled(fields.env, inEnv) && !this.#isTaken(fields.command)
    );
  }

  #isTaken(command: Json | undefined): boolean {
    return this.format.namedByCommand === true && command !== undefined && this.#commands.has(command);
  }

  #translate(entry: UsableEntry, isOwn: boolean): WrittenEntry {
    const { draft, format } = this;
    const { server } = entry;
    const languages = unlessEmpty(server.languages);
    if (server.obstacle) return { changes: [dropped(server.obstacle)] };
    if (!languages && !format.takesNoLanguages)
      return { changes: [dropped(`It names no file endings, which ${draft.label} needs.`)] };

    const from = languageFormatOf(adapterOf(draft, entry.dialect)) as LanguageServerFormat;
    const { fields: start, changes } = this.#start(entry, this.#withVariables(entry, from));
    if (!start) return { changes };
    const options = this.#options(entry, from, changes);
    const others = isOwn ? filterEntries(server.fields, (key) => server.otherFields.includes(key)) : {};
    if (!isOwn) {
      const inert = server.otherFields.filter((key) => !server.activeFields.includes(key));
      if (server.activeFields.length > 0) changes.push(this.#notCarried(server.activeFields));
      if (inert.length > 0) changes.push(translated(`It goes without its ${sentenceList(inert.map(quote))}.`));
      changes.push(...(format.limits?.(server) ?? []));
    }
    const fit = new Fit();
    const fields = format.shape(
      JSON.parse(JSON.stringify({ ...start, [format.languages]: languages, ...options, ...others })),
      fit,
    );
    const refusal = `${draft.label} refuses it as written: ${sample(fit.faults)}.`;
    if (!isObject(fields)) return { changes: [dropped(refusal)] };
    return { fields, changes: fit.faults.length > 0 ? [...changes, degraded(refusal)] : changes };
  }

  #notCarried(keys: readonly string[]): Change {
    return degraded(`Its ${sentenceList(keys.map(quote))} cannot be carried to ${this.draft.label}.`);
  }

  /** Adds the variables that its own client would set, where its script or a file that it starts names them. */
  #withVariables({ server: { start }, source }: UsableEntry, { sets = {} }: LanguageServerFormat): StdioServer {
    const texts = [
      ...start.args.flatMap(literalsOf),
      ...referencesOf(start).map(({ path }) => textOf(this.#fileAt(path, source.dialect)) ?? ''),
    ];
    const isNamed = (name: string) => texts.some((text) => new RegExp(`\\b${name}\\b`).test(text));
    const needed = filterEntries(sets, (name) => !this.format.sets?.[name] && isNamed(name));
    return { ...start, env: { ...mapValues(needed, (folder) => [{ folder }]), ...start.env } };
  }

  /** `command`, `args` and `env`: as they are where the client can take them, or else those of a launcher. */
  #start({ server: { defaults } }: UsableEntry, start: StdioServer): WrittenEntry {
    const { draft, format } = this;
    const spell = (template: Template) => this.#spell(template, defaults);
    const direct = {
      command: spell(start.command),
      args: unlessEmpty(start.args.map(spell)),
      env: unlessEmpty(mapValues(start.env, spell)),
      cwd: start.cwd && spell(start.cwd),
    };
    const variables = inputNamesOf(start).filter((name) => name !== PROJECT);
    const changes =
      variables.length > 0 ? [translated(`It reads ${sentenceList(variables)} from the user's environment.`)] : [];
    const blocked = Object.keys(start.env).filter((name) => format.blockedEnv?.test(name));
    const withholds = blocked.length > 0 ? [`withholds ${sentenceList(blocked)}`] : [];
    const gaps = this.#gaps(start, direct);
    const why = `${draft.label} ${sentenceList([...gaps, ...withholds])}`;
    const { confinedAt } = draft.context;
    if (!confinedAt && gaps.length + withholds.length === 0) return { fields: direct, changes };
    if (!confinedAt && !format.folders.root)
      return gaps.length > 0 ? { changes: [dropped(`${why}.`)] } : { fields: direct, changes: [degraded(`${why}.`)] };

    // The launcher starts in the project.
    const here = (template: Template) => joinPieces(template.map((piece) => (isProject(piece) ? '.' : piece)));
    const spec = {
      command: here(start.command),
      args: start.args.map(here),
      env: mapValues(start.env, here),
      cwd: start.cwd && here(start.cwd),
      inputs: Object.fromEntries(variables.map((name) => [name, { default: defaults[name] }])),
    };
    const { command, path, args } = this.#launchers.add(start, true, spec);
    const data = dataOf(format);
    const isShell = command === 'sh';
    const launched = isShell && format.namedByCommand ? { command: path } : { command, args: [path, ...args] };
    const note = isShell ? ' For Windows, build with --launcher node.' : '';
    const launcher = translated(`It starts through a ${isShell ? 'sh' : 'Node'} launcher, since ${why}.${note}`);
    changes.push(confinedAt ? THROUGH_WRAPPER : launcher);
    if (this.#isTaken(launched.command)) return { changes: [dropped(`${draft.label} ${ONE_FOR_A_COMMAND}.`)] };
    return { fields: { ...launched, env: data ? { PLUGIN_DATA: data } : undefined }, changes };
  }

  #gaps(start: StdioServer, direct: { command: string; args?: string[] }): string[] {
    const { folders, variables, takesCwd, shape, languages } = this.format;
    const templates = valuesOf(start).map(({ template }) => template);
    const uses = (folder: 'root' | 'data') => templates.flat().some((piece) => isFolder(piece, folder));
    const expanded = variables?.bare ? /\$[{A-Za-z_]/ : /\$\{/;
    const fit = new Fit();
    shape({ command: direct.command, args: direct.args ?? [], [languages]: { '.a': 'a' } }, fit);
    return [
      uses('root') && !folders.root && "does not tell a language server the plugin's folder",
      uses('data') && !folders.data && 'has no name for a data folder on a command line',
      start.cwd && !takesCwd && 'does not start a language server in another folder',
      !variables && templates.flatMap(inputsOf).some((name) => name !== PROJECT) && 'fills in no variables',
      folders.root &&
        templates.flatMap(literalsOf).some((text) => expanded.test(text)) &&
        'would rewrite some of its text',
      fit.faults.length > 0 && 'refuses its command line as it is written',
      this.#isTaken(direct.command) && ONE_FOR_A_COMMAND,
    ].filter((gap) => typeof gap === 'string');
  }

  #spell(template: Template, defaults: Readonly<Record<string, string>>): string {
    const { root, data, project } = this.format.folders;
    const variable = (name: string) => (name in defaults ? `\${${name}:-${defaults[name]}}` : `\${${name}}`);
    // A client with no name for the project starts a server there.
    const input = (name: string) => (name === PROJECT ? (project?.[0] ?? '.') : variable(name));
    return renderTemplate(template, { root: root?.[0], data: data?.[0], input });
  }

  /** The options that the client has a key for, with the placeholders that their own client fills in respelt. */
  #options({ server }: UsableEntry, from: LanguageServerFormat, changes: Change[]): JsonObject {
    const { draft, format } = this;
    const text = new LanguageText(from, draft.plugin, draft.context.adapters);
    const canFill = (piece: Template[number]) =>
      typeof piece === 'string' ||
      ('folder' in piece ? format.folders[piece.folder] : isProject(piece) || format.variables);
    const [carried, lost]: [JsonObject, string[]] = [{}, []];
    for (const [option, value] of Object.entries(server.options) as [LanguageOption, Json][]) {
      const key = format.options[option];
      let isFilled = true;
      const respelt = mapTexts(value, (written) => {
        const template = from.expandedOptions?.includes(option) ? text.read(written) : [written];
        if (template.every((piece) => typeof piece === 'string')) return template.join('');
        isFilled &&= format.expandedOptions?.includes(option) === true && template.every(canFill);
        return this.#spell(template, text.defaults);
      });
      if (key && isFilled) carried[key] = respelt;
      else lost.push(from.options[option] as string);
    }
    if (lost.length > 0) changes.push(this.#notCarried(lost));
    return carried;
  }

  #fileAt(path: string, dialect: string) {
    const { files } = this.draft.plugin;
    return files.get(`${overlayFolder(dialect)}/${path}`) ?? files.get(path);
  }

  /** Brings along the program that lies in its own client's overlay, and tells what is still not there. */
  #missingFiles(start: StdioServer, dialect: string): Change[] {
    const { draft } = this;
    if (dialect === draft.context.owner.id) return [];
    if (valuesOf(start).some(({ template }) => template.some((piece) => isFolder(piece, 'root'))))
      bringOverlays(draft, [dialect]);
    return referencesOf(start)
      .filter(
        ({ path, certain }) =>
          certain && this.#fileAt(path, dialect) && this.#fileAt(path, dialect) !== draft.files.get(path),
      )
      .map(({ path }) => degraded(`It refers to ${path}, which this bundle does not hold as it was.`));
  }
}

const ONE_FOR_A_COMMAND = 'runs only one of the language servers that have the same command';

const dataOf = ({ folders, inEnv }: LanguageServerFormat) => (folders.data ?? inEnv?.data)?.[0];
const isProject = (piece: Template[number]) => inputsOf([piece])[0] === PROJECT;
const isPlace = (piece: Template[number]) => isFolder(piece) || isProject(piece);

function mapTexts(value: Json | undefined, change: (text: string) => string): Json | undefined {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change) as Json);
  return isObject(value) ? mapValues(value, (item) => mapTexts(item, change)) : value;
}
