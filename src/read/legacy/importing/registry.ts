import {
  asObject,
  asString,
  asText,
  isObject,
  type Json,
  type JsonObject,
  own,
  unlessEmpty,
} from '../../../base/text/json.js';
import { quote, sentenceList, slug } from '../../../base/text/words.js';
import type { DescribedServer, ServerFormat, ServerReading } from '../../../model/contract/server-format.js';
import { type Change, cosmeticLoss, degraded, translated } from '../../../model/ledger.js';

/** For each registry: the program that runs its packages, the arguments before a package, and how one is named. */
const RUNNERS: Record<string, { command: string; flags: string[]; words(id: string, version?: string): string[] }> = {
  npm: { command: 'npx', flags: ['-y'], words: (id, version) => [version ? `${id}@${version}` : id] },
  pypi: { command: 'uvx', flags: [], words: (id, version) => [version ? `${id}==${version}` : id] },
  nuget: { command: 'dnx', flags: [], words: (id, version) => [version ? `${id}@${version}` : id, '--yes', '--'] },
  oci: {
    command: 'docker',
    flags: ['run', '-i', '--rm'],
    words: (id, version) => [
      version && !/[:@][^/]*$/.test(id) ? `${id}${version.startsWith('sha256:') ? '@' : ':'}${version}` : id,
    ],
  },
};
const PUBLIC_REGISTRY =
  /^https:\/\/(?:registry\.npmjs\.org|pypi\.org|api\.nuget\.org|(?:registry-1\.)?docker\.io)(?:\/|$)/;
const READ_FIELDS = [
  '$schema',
  'name',
  'description',
  'version',
  'versionDetail',
  'websiteUrl',
  'repository',
  'packages',
  'remotes',
];

const objectsIn = (list: Json | undefined) => [list ?? []].flat().filter(isObject).map(inCamelCase);

/** Early versions of the format wrote `is_secret` for `isSecret`. */
function inCamelCase(fields: JsonObject): JsonObject {
  const renamed = (key: string) => key.replace(/(?<=[a-z])_([a-z])/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [renamed(key), value]));
}

/** The `server.json` of the MCP registry. It holds no files, only ways to reach one server. */
export const registryFormat: ServerFormat = {
  names: ['registry'],
  file: 'server.json',
  recognizes: ({ $schema, name, packages, remotes }) =>
    /modelcontextprotocol\.io\/.*server/.test(asText($schema)) ||
    (typeof name === 'string' && Array.isArray(packages ?? remotes)),
  read,
};

function read(written: JsonObject, reading: ServerReading): ReturnType<ServerFormat['read']> {
  const document = inCamelCase(written);
  const name = nameOf(asText(document.name));
  const ways = (['packages', 'remotes'] as const).flatMap((field) =>
    objectsIn(document[field]).map((way, index) => ({ way, field, index, fault: faultOf(way, field) })),
  );
  const usable = ways.filter(({ fault }) => !fault);
  const chosen = usable.find(({ way }) => way.type !== 'sse') ?? usable[0];
  if (!chosen) {
    const faults = ways.map(({ field, index, fault }) => `${field}[${index}] ${fault}`);
    return {
      fault: ways.length > 0 ? `has no server to convert: ${sentenceList(faults)}` : 'lists no package and no remote',
    };
  }

  const server = new RegistryServer(name, reading);
  const entry = chosen.field === 'packages' ? server.local(chosen.way) : server.remote(chosen.way);
  const taken = `${chosen.field}[${chosen.index}]`;
  const other = `It is another way to reach the same server, and ${taken} is taken.`;
  const version = asString(document.version ?? asObject(document.versionDetail).version);
  const unread = Object.keys(document).filter((key) => !READ_FIELDS.includes(key));
  return {
    metadata: {
      name,
      version: version?.includes('${') ? undefined : version,
      description: document.description,
      homepage: document.websiteUrl,
      repository: asString(asObject(document.repository).url) || undefined,
    },
    server: {
      name,
      entry,
      at: [chosen.field, chosen.index],
      changes: [translated(`It is ${taken}.`), ...server.changes],
    },
    ledger: [
      ...ways
        .filter((each) => each !== chosen)
        .map(({ field, index, fault }) => cosmeticLoss('field', `${field}[${index}]`, fault ? `It ${fault}.` : other)),
      ...unread.map((key) => cosmeticLoss('field', key, 'It describes the listing in the registry.')),
    ],
  } satisfies DescribedServer;
}

/** The part after the slash, unless that says nothing, as in `com.acme/mcp`. */
function nameOf(listed: string): string {
  const [namespace = '', last = namespace] = listed.split('/');
  return slug(/^(?:mcp|server|mcp-server)$/i.test(last) ? (namespace.split('.').at(-1) as string) : last, 'server');
}

const registryOf = ({ registryType, registryName }: JsonObject) =>
  asText(registryType ?? registryName).replace('docker', 'oci');

function faultOf(way: JsonObject, field: 'packages' | 'remotes'): string | undefined {
  if (field === 'remotes') return asString(way.url) ? undefined : 'has no URL';
  const [registry, id] = [registryOf(way), asString(way.identifier ?? way.name)];
  if (registry === 'mcpb') return 'is a bundle, which you can download and convert';
  if (!own(RUNNERS, registry)) return `is from the registry ${quote(registry)}, for which no runner is known`;
  if (!id || id.startsWith('-')) return 'names no package';
  if (`${id}${way.version}`.includes('${'))
    return 'has a placeholder for its version, which is filled in when it is published';
  if (registry !== 'oci' && way.registryBaseUrl && !PUBLIC_REGISTRY.test(asText(way.registryBaseUrl)))
    return 'is in a registry of its own, and the public one may have another package of that name';
  const transport = asObject(way.transport).type ?? 'stdio';
  return transport === 'stdio' ? undefined : 'must be started and then called at a URL, which a plugin cannot say';
}

class RegistryServer {
  readonly changes: Change[] = [];

  constructor(
    private readonly name: string,
    private readonly reading: ServerReading,
  ) {}

  local(way: JsonObject): JsonObject {
    const registry = registryOf(way);
    const { command, flags, words } = RUNNERS[registry] as (typeof RUNNERS)[string];
    const env = this.#named(way.environmentVariables, true);
    const id = asText(way.identifier ?? way.name);
    const host =
      registry === 'oci' &&
      !PUBLIC_REGISTRY.test(asText(way.registryBaseUrl)) &&
      URL.parse(asText(way.registryBaseUrl))?.host;
    const version = asString(way.version)?.replace(/^latest$/, '');
    const located = words(host && !id.startsWith(`${host}/`) ? `${host}/${id}` : id, version);

    // Publishers often spell out what the runner is given anyway.
    const bare = (word = '') => word.replace(/(?<=.)(?:==|[:@])[^/]*$/, '');
    const isImplied = ([first = '']: string[]) =>
      flags.includes(first.replace(/^--yes$/, '-y')) || bare(first) === bare(id);
    const hint = asString(way.runtimeHint);
    // Podman takes the arguments of Docker. Those of `node` or `python` mean nothing to a package runner.
    const isForRunner = !hint || registry === 'oci' || /x$/.test(hint);
    const given = this.#arguments(isForRunner ? way.runtimeArguments : [])
      .filter((each) => !isImplied(each))
      .flat();
    const isNamedByFlag = given.some((word) => /^(?:--from|--package|-p)(?:=|$)/.test(word)) && registry !== 'oci';
    const runtime = isNamedByFlag
      ? this.#withPinned(way.runtimeArguments, id, located)
      : [...given, ...this.#passed(registry, env, given), ...located];
    const args = [...flags, ...runtime, ...this.#arguments(way.packageArguments).flat()];
    if (hint && hint !== command)
      this.changes.push(translated(`It runs through ${command}, where its listing suggests ${quote(hint)}.`));
    if (!isForRunner && objectsIn(way.runtimeArguments).length > 0)
      this.changes.push(degraded(`It goes without the arguments that are meant for ${quote(asText(hint))}.`));
    return { command, args: args.at(-1) === '--' ? args.slice(0, -1) : args, env: unlessEmpty(env) };
  }

  remote(way: JsonObject): JsonObject {
    const url = this.#filled(asText(way.url), way.variables, (variable) => asString(variable.default));
    const type = asText(way.type ?? way.transportType ?? 'streamable-http').replace(/^streamable$/, 'http');
    return { type, url, headers: unlessEmpty(this.#named(way.headers, false)) };
  }

  /** A container gets only the variables that are named to it. */
  #passed(registry: string, env: JsonObject, given: readonly string[]): string[] {
    const isGiven = (name: string) => given.some((word) => word.split('=', 1)[0] === name);
    return registry === 'oci' ? Object.keys(env).flatMap((name) => (isGiven(name) ? [] : ['-e', name])) : [];
  }

  /** `--from PACKAGE` names the package, and the word after it the program. Without such a word, the two are alike. */
  #withPinned(written: Json | undefined, id: string, [pinned = id]: string[]): string[] {
    const all = this.#arguments(written).filter(([first]) => first !== '-y');
    const hasProgram = all.some(
      (each) =>
        each.length === 1 && !each[0]?.startsWith('-') && each === all.at(-1) && all.at(-2)?.join() !== '--from',
    );
    const words = all
      .flat()
      .map((word, index, list) => (word === id && list[index - 1]?.startsWith('-') ? pinned : word));
    return hasProgram ? words : [...words, id];
  }

  #named(list: Json | undefined, isVariable: boolean): JsonObject {
    const pairs = objectsIn(list).flatMap((item) => {
      const name = asText(item.name);
      return name ? [[name, this.#value(item, name, isVariable ? name : undefined)]] : [];
    });
    return Object.fromEntries(pairs);
  }

  /** The words of each argument. */
  #arguments(list: Json | undefined): string[][] {
    return objectsIn(list).flatMap((item) => {
      const flag = item.type === 'positional' ? undefined : asString(item.name);
      const label = flag ?? asString(item.valueHint ?? item.name) ?? 'argument';
      const fixed = item.value ?? (item.isSecret ? undefined : item.default);
      const isSwitch =
        flag !== undefined &&
        (item.format === 'boolean' ||
          (fixed === undefined && !item.valueHint && !item.format && !item.isSecret && !item.description));
      if (isSwitch && !item.variables && (fixed !== undefined || item.isRequired || item.format !== 'boolean'))
        return asText(fixed) === 'false' ? [] : [[flag]];
      if (fixed === undefined && !item.isRequired) {
        const change = degraded(`It goes without its optional argument ${quote(label)}.`);
        if (!this.changes.some(({ reason }) => reason === change.reason)) this.changes.push(change);
        return [];
      }
      if (item.isRepeated && item.value === undefined)
        this.changes.push(degraded(`It takes ${quote(label)} only once.`));
      const value = this.#value({ ...item, value: fixed }, label);
      if (flag === undefined) return [[value]];
      return [flag.endsWith('=') ? [flag + value] : [flag, value]];
    });
  }

  #value(item: JsonObject, id: string, variable?: string): string {
    if (item.value === undefined) return this.#input(item, id, variable);
    if (item.isSecret && !/\{[^{}]+\}/.test(asText(item.value)))
      return this.#input({ ...item, isRequired: true, default: undefined }, id, variable);
    const written = asText(item.value);
    const [, assigned = variable] = /^([A-Z][A-Z\d_]*)=\{[^{}]+\}$/.exec(written) ?? [];
    const isWhole = /^(?:\w+=)?\{[^{}]+\}$/.test(written);
    // Listings write `Bearer {token}` and declare the header in place of the variable.
    const implied =
      (item.isSecret || item.isRequired) &&
      [...written.matchAll(/(?<!\$)\{(\w+)\}/g)].map(([, name]) => [name, { ...item, value: undefined }]);
    const variables = { ...Object.fromEntries(implied || []), ...asObject(item.variables) };
    return this.#filled(written, variables, () => undefined, isWhole ? assigned : undefined);
  }

  #filled(
    text: string,
    variables: Json | undefined,
    fixed: (variable: JsonObject) => string | undefined,
    name?: string,
  ): string {
    return text.replace(/(?<!\$)\{([^{}]+)\}/g, (written, id) => {
      const declared = own(asObject(variables), id);
      if (!isObject(declared)) return written;
      const variable = inCamelCase(declared);
      const value = asString(variable.value) ?? (variable.isSecret ? undefined : fixed(variable));
      if (value !== undefined && variable.value === undefined)
        this.changes.push(degraded(`Its URL has the default of ${quote(id)} written in.`));
      return value ?? this.#input(variable, id, name);
    });
  }

  #input(
    { description, choices, isSecret, isRequired, default: fallback }: JsonObject,
    id: string,
    variable?: string,
  ): string {
    const offered = Array.isArray(choices) && `(one of: ${choices.map(asText).join(', ')})`;
    const input = {
      description: [asString(description), offered].filter(Boolean).join(' ') || undefined,
      secret: isSecret === true || undefined,
      required: isRequired === true || undefined,
      default: asText(fallback) || undefined,
    };
    const name = this.reading.declare({ server: this.name, id, variable }, input);
    return `\${${name}:-}`;
  }
}
