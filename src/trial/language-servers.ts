import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../base/lists.js';
import { asObject, asString, asStrings, formatJson, isObject, type JsonObject, own } from '../base/text/json.js';
import { looseValue } from '../base/text/parse-json.js';
import { shellWord } from '../base/text/words.js';
import { textOf } from '../base/tree/file.js';
import { homeFile, writtenFormat } from '../emit/parts/language-servers/emit.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { PartSighting } from '../model/contract/probe.js';
import type { Sandbox } from '../model/contract/sandbox.js';
import type { TurnDriver } from '../model/contract/turn.js';
import type { LanguageWatch } from '../model/language-server.js';
import type { Plugin } from '../model/plugin.js';
import { renderTemplate } from '../model/template.js';
import { languageLists } from '../read/parts/language-servers.js';
import { lacksNetwork } from './probe/symptoms.js';
import { takeTurn } from './turn/turn.js';

/** The programs that a plugin's language servers start by name, which must be reachable inside the sandbox. */
export function languagePrograms(plugin: Plugin, adapters: readonly Adapter[]): string[] {
  const servers = languageLists(plugin, adapters).flatMap(({ entries }) =>
    entries.flatMap(({ server }) => server ?? []),
  );
  return servers.map(({ start }) => renderTemplate(start.command)).filter((command) => /^[\w.-]+$/.test(command));
}

/** Which language servers a bundle carries, and the files that may hold them. */
export function planLanguageServers(adapter: Adapter, { ledger, layout, files }: Bundle): LanguageWatch | undefined {
  const names = ledger.filter(({ kind, outcome }) => kind === 'lsp' && outcome !== 'dropped').map(({ name }) => name);
  const traits = adapter.layouts.find(({ id }) => id === layout)?.traits;
  const format = traits && writtenFormat(traits);
  if (names.length === 0 || !format) return undefined;
  const manifests = (adapter.dialect?.manifests ?? []).filter((path) => files.has(path));
  const fields = asObject(looseValue(textOf(files.get(manifests[0] ?? '')) ?? ''));
  const found = (adapter.dialect?.parts(files, fields, files) ?? []).filter(({ kind }) => kind === 'lsp');
  const paths = [homeFile(traits), ...found.map(({ path }) => path), ...manifests];
  const present = unique(paths.flatMap((path) => (path && files.has(path) ? [path] : [])));
  return { ...format.trial, languages: format.languages, names, files: present };
}

/**
 * Puts a recorder before each language server in a scratch copy of a bundle, before the client gets it. The result
 * takes a turn that gives each an occasion to start, and tells which answered `initialize`.
 */
export function watchLanguageServers(
  driver: TurnDriver | undefined,
  sandbox: Sandbox,
  folder: string,
  watch: LanguageWatch,
): () => Promise<PartSighting[]> {
  const { names, files, languages, obstacle } = watch;
  const watched = new Map<string, Watched>();
  for (const file of process.platform === 'win32' ? [] : files) {
    const document = asObject(looseValue(readFileSync(join(folder, file), 'utf8')));
    const tables = [
      document,
      ...Object.entries(document).flatMap(([key, value]) => (/^lsp/.test(key) ? [value].flat() : [])),
    ];
    for (const [index, name] of names.entries()) {
      const entry = tables.map((table) => own(asObject(table), name)).findLast(isObject);
      const record = join(sandbox.home, 'language-servers', String(index));
      if (entry && typeof entry.command === 'string' && !watched.has(name))
        watched.set(name, withRecorder(entry, record, languages));
    }
    writeFileSync(join(folder, file), formatJson(document));
  }

  return async () => {
    const due = [...watched.values()].filter(({ record }) => !existsSync(join(record, 'in')));
    if (driver && !obstacle && due.length > 0) await giveOccasion(driver, sandbox, watch, due);
    return names.map((name) => {
      const verdict = watched.has(name) ? judge(watched.get(name) as Watched, obstacle) : UNWATCHED;
      return { kind: 'lsp', name, ...verdict };
    });
  };
}

interface Watched {
  /** The folder that gets what passes between the client and the server. */
  record: string;
  command: string;
  ending?: string;
}

type LanguageVerdict = Omit<PartSighting, 'kind' | 'name'>;

const UNWATCHED: LanguageVerdict = {
  result: 'untested',
  detail: 'Only a language server with a "command" can be watched, and not on Windows.',
};

// A client may first try the command with `--version`. The `kill` lets it see that its server has ended.
const recorder = (record: string) => `#!/bin/sh
[ "$1" = --version ] && exit 0
record=${shellWord(record)}
command -p tee "$record/in" | { "$@" 2>"$record/errors"; echo $? >"$record/status"; kill $$; } | command -p tee "$record/out"
`;

function withRecorder(entry: JsonObject, record: string, languages: string): Watched {
  const command = asString(entry.command) ?? '';
  mkdirSync(record, { recursive: true });
  writeFileSync(join(record, 'start'), recorder(record), { mode: 0o755 });
  Object.assign(entry, { command: join(record, 'start'), args: [command, ...asStrings(entry.args)] });
  return { record, command, ending: Object.keys(asObject(entry[languages])).find((each) => /^\.[\w.+-]+$/.test(each)) };
}

async function giveOccasion(driver: TurnDriver, sandbox: Sandbox, { call }: LanguageWatch, due: Watched[]) {
  const paths = unique(due.flatMap(({ ending }) => (ending ? [join(sandbox.project, `sample${ending}`)] : [])));
  for (const path of call ? paths : []) writeFileSync(path, 'text');
  // A client may start a server in the background, and end the turn before it has answered.
  const waits = due.map(({ record }) => `[ -s ${shellWord(`${record}/out`)} -o -e ${shellWord(`${record}/status`)} ]`);
  const wait = `for i in ${'1 '.repeat(Math.ceil(sandbox.startLimitMs / 1000))}; do ${waits.join(' && ')} && break; sleep 1; done`;
  const calls = [
    ...paths.map((path) =>
      call ? { name: call.name, input: { ...call.input, [call.pathKey]: path } } : driver.write(path),
    ),
    driver.shell(wait),
  ];
  await takeTurn(driver, sandbox, { prompt: 'Hello.', calls });
}

function judge({ record, command }: Watched, obstacle = 'The client was not seen to start it.'): LanguageVerdict {
  const read = (name: string) =>
    existsSync(join(record, name)) ? readFileSync(join(record, name), 'utf8') : undefined;
  const [asked, answered, errors = '', status] = ['in', 'out', 'errors', 'status'].map((name) => read(name)?.trim());
  if (asked === undefined) return { result: 'untested', detail: obstacle };
  if (asked.includes('"initialize"') && /"capabilities"\s*:/.test(answered ?? '')) {
    return { result: 'ran', detail: 'The client started it, and it answered `initialize`.' };
  }
  if (status === '127' && !command.includes('/'))
    return {
      result: 'untested',
      detail: `The client tried to start it, and its program is not installed here.\n${errors}`,
    };
  if (lacksNetwork(errors))
    return { result: 'untested', detail: 'It goes online as it starts, which needs --network.' };
  const [, refusal] = /"error"\s*:\s*(\{[^}]*\})/.exec(answered ?? '') ?? [];
  if (refusal) return { result: 'failed', detail: `The client started it, and it refused \`initialize\`: ${refusal}` };
  const ending = status === undefined ? 'did not answer' : `ended with ${status} before it answered`;
  return { result: 'failed', detail: `The client started it, and it ${ending} \`initialize\`.\n${errors}`.trim() };
}
