import { posix } from 'node:path';
import {
  asObject,
  asString,
  asStrings,
  asText,
  filterEntries,
  isObject,
  isSameJson,
  type Json,
  type JsonObject,
  mapValues,
  own,
  peekJson,
  quote,
  slug,
  unlessEmpty,
} from '../../src/adapter/data.js';
import { ledgerEntry, type ServerFormat, type ServerReading, type Settings } from '../../src/adapter/importing.js';
import { type Change, degraded, translated } from '../../src/adapter/index.js';
import { cosmeticLoss, ROOT_PLACEHOLDER } from '../../src/adapter/layouts.js';
import { ROOT } from './launch.js';
import { fieldShapes, MANIFEST } from './manifest.js';
import { ORIGINAL } from './original.js';

const METADATA = ['name', 'version', 'description', 'author', 'homepage', 'repository', 'license', 'keywords'];
const STRUCTURE = ['$schema', 'manifest_version', 'dxt_version', 'server', 'user_config'];
const OPTION = /\$\{user_config\.([^{}]+)\}/g;
const SPELLINGS: Record<string, string> = {
  [ROOT]: ROOT_PLACEHOLDER,
  '${/}': '/',
  '${pathSeparator}': '/',
  '${DESKTOP}': '${HOME}/Desktop',
  '${DOCUMENTS}': '${HOME}/Documents',
  '${DOWNLOADS}': '${HOME}/Downloads',
};

export const serverFormat: ServerFormat = {
  names: ['mcpb', 'dxt'],
  file: MANIFEST,
  archive: { ending: /\.(?:mcpb|dxt)$/i, ignoreFile: '.mcpbignore' },
  // A browser's extension has a `manifest_version` too, and no server.
  recognizes: (manifest) =>
    (manifest.manifest_version ?? manifest.dxt_version) !== undefined && isObject(manifest.server),
  read,
};

function read(manifest: JsonObject, reading: ServerReading): ReturnType<ServerFormat['read']> {
  const { type, entry_point, mcp_config } = asObject(manifest.server);
  const byUv = type === 'uv' && { command: 'uv', args: ['run', '--directory', ROOT, asText(entry_point)] };
  const config = asObject(mcp_config ?? byUv);
  if (!asString(config.command)) return { fault: 'has no "command" in server.mcp_config' };

  const metadata = filterEntries(manifest, (key) => METADATA.includes(key));
  const others = filterEntries(manifest, (key) => !METADATA.includes(key) && !STRUCTURE.includes(key));
  const known = fieldShapes(() => true);
  const fields = filterEntries(others, (key) => own(known, key) !== undefined);
  const ledger = Object.keys(others).map((key) =>
    Object.hasOwn(fields, key)
      ? ledgerEntry('field', key, [keptField(key, fields[key])])
      : cosmeticLoss('field', key, 'A bundle has no such field.'),
  );

  const original = asObject(peekJson(reading.tree, ORIGINAL));
  if (original.formatVersion === 1 && isSameJson(original.startedBy, mcp_config)) {
    const { inputs, servers } = asObject(original.settings);
    return {
      metadata: { ...metadata, name: original.name },
      original: { mcpServers: unlessEmpty(asObject(original.mcpServers)), settings: { inputs, servers } as Settings },
      fields: unlessEmpty(asObject(original.fields)),
      ledger: ledger.filter(({ name }) => own(asObject(original.fields), name) !== undefined),
    };
  }

  const name = slug(asText(manifest.name), 'server');
  const server = new BundledServer(name, mapValues(asObject(manifest.user_config), asObject), reading);
  const entry = server.entry(config, asText(entry_point));
  const unused = server.unused().map((id) => cosmeticLoss('field', `user_config.${id}`, 'The server does not get it.'));
  return {
    metadata,
    server: { name, entry, at: ['server', 'mcp_config'], changes: [...server.changes, ...platformChanges(config)] },
    fields: unlessEmpty({ ...fields, user_config: unlessEmpty(server.refinements) }),
    ledger: [...ledger, ...unused],
  };
}

function keptField(key: string, value: Json | undefined): Change {
  const platforms = key === 'compatibility' ? asStrings(asObject(value).platforms) : [];
  const kept = 'The plugport settings keep it for Claude Desktop.';
  return platforms.length > 0 && platforms.length < 3
    ? degraded(`${kept} Other clients also start the server on systems besides ${platforms.join(' and ')}.`)
    : translated(kept);
}

function platformChanges({ platform_overrides, ...base }: JsonObject): Change[] {
  return Object.entries(asObject(platform_overrides)).flatMap(([platform, override]) => {
    const config = { ...base, ...asObject(override) };
    // The Node launcher finds these by itself.
    const command = asText(config.command).replace(/\.(?:exe|cmd)$/, '');
    const reason = `It starts on ${quote(platform)} as it does elsewhere, since a plugin has one command for all systems.`;
    return isSameJson({ ...config, command }, base) ? [] : [degraded(reason)];
  });
}

class BundledServer {
  readonly changes: Change[] = [];
  /** What the client knows of an option beyond its input, by the input's name. */
  readonly refinements: JsonObject = {};
  readonly #names = new Map<string, string>();

  constructor(
    private readonly name: string,
    private readonly options: Record<string, JsonObject>,
    private readonly reading: ServerReading,
  ) {}

  entry({ command, args, env }: JsonObject, entryPoint: string): JsonObject {
    // Variables first, since they give the inputs their names.
    const variables = mapValues(asObject(env), (value, name) => this.#text(asText(value), name));
    const words = [args ?? []].flat().map((arg) => this.#rooted(this.#text(asText(arg)), entryPoint));
    const program = this.#text(asText(command));
    return {
      command: program.includes('/') ? this.#rooted(program, entryPoint) : program,
      args: unlessEmpty(words),
      env: unlessEmpty(variables),
    };
  }

  unused(): string[] {
    return Object.keys(this.options).filter((id) => !this.#names.has(id));
  }

  /** The format's own examples name the bundle's files by relative paths. */
  #rooted(word: string, entryPoint: string): string {
    const isEntry = /\.(?:[cm]?js|py)$/.test(word) && posix.normalize(word) === posix.normalize(entryPoint);
    const isOwn =
      !/^[/$]/.test(word) && /[/.]/.test(word) && (isEntry || this.reading.tree.entry(word).kind === 'file');
    return isOwn ? `${ROOT_PLACEHOLDER}/${word.replace(/^\.\//, '')}` : word;
  }

  #text(written: string, variable?: string): string {
    if (/\$\{(?:HOME|DESKTOP|DOCUMENTS|DOWNLOADS)\}/.test(written))
      this.changes.push(degraded("It finds the user's folders by the variable HOME, which Windows does not set."));
    return written
      .replace(/\$\{[^{}]+\}/g, (placeholder) => own(SPELLINGS, placeholder) ?? placeholder)
      .replace(OPTION, (use, id) => `\${${this.#input(id, use === written ? variable : undefined)}:-}`);
  }

  #input(id: string, variable?: string): string {
    const known = this.#names.get(id);
    if (known) return known;
    const option = own(this.options, id) ?? {};
    const { type = 'string', title, description, sensitive, required, multiple, min, max } = option;
    const [first, ...more] = [option.default ?? []].flat().map(asText);
    const isComputed = first?.includes('${') === true;
    const changes = [
      multiple === true || more.length > 0 ? degraded('It holds one value, where the bundle took several.') : [],
      isComputed
        ? degraded("Its default names a folder of the user's, which an input's cannot, so it is required.")
        : [],
      type === 'string' ? [] : translated(`Only Claude Desktop checks that it is a ${asText(type)}.`),
    ].flat();
    const input = {
      title: asString(title),
      description: asString(description),
      secret: sensitive === true || undefined,
      required: required === true || isComputed || undefined,
      default: (!isComputed && first) || undefined,
      ask: true,
    };
    const name = this.reading.declare({ server: this.name, id, variable }, input, changes);
    if (type !== 'string') this.refinements[name] = { type, min, max };
    this.#names.set(id, name);
    return name;
  }
}
