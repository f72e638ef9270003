import { cpSync, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { groupBy } from '../../src/base/lists.js';
import { mapValues } from '../../src/base/text/json.js';
import { build, check, convert } from '../../src/index.js';
import { ADOPTED_REPOSITORIES, copyCorpus } from '../support/corpus.js';
import { contentsOf, folderWith, jsonIn, newFolder, pathsIn } from '../support/folders.js';
import { built, converted } from '../support/library.js';
import { describeShared } from '../support/shared.js';

/** Faults in the sources themselves: links out of the plugin. */
const DEFECTS = {
  'supabase-community+kiro-powers/powers/supabase-hosted': ['path-outside-root'],
  'supabase-community+kiro-powers/powers/supabase-local': ['path-outside-root'],
};

const errorsOf = ({ diagnostics }) => [
  ...new Set(diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code)),
];
const ofKind = ({ ledger }, kind) => ledger.filter((entry) => entry.kind === kind);
const PART_KINDS = ['command', 'agent', 'hook', 'rule', 'lsp', 'app', 'asset'];

async function claudeServers(source) {
  const bundle = await built('claude-code', source);
  const launched = bundle.paths.filter((path) => path.startsWith('.plugport/')).map(bundle.text);
  return { servers: bundle.json('.claude-plugin/plugin.json').mcpServers ?? {}, launched };
}

describeShared('converting the corpus', () => {
  let corpus = [];
  beforeAll(async () => {
    corpus = copyCorpus();
    for (const plugin of corpus) plugin.result = await converted(plugin.folder);
  });

  test('every plugin converts, and its output passes check', async () => {
    expect(corpus).toHaveLength(211);
    for (const { id, result } of corpus) {
      expect.soft(errorsOf(result), id).toEqual(DEFECTS[id] ?? []);
      expect.soft(errorsOf((await check({ source: result.folder })).plugins[0]), id).toEqual([]);
    }
  });

  test('every skill, server and file is in the output, or in the ledger with a reason', () => {
    for (const { id, folder, skills, servers, result } of corpus) {
      const accounted = (kind, loaded) =>
        ofKind(result, kind).filter(({ name, reason }) => loaded.includes(name) || reason);
      expect.soft(accounted('skill', result.skills).length, id).toBeGreaterThanOrEqual(skills);
      expect.soft(accounted('server', result.servers), id).toHaveLength(servers);
      const told = ofKind(result, 'file')
        .filter(({ reason }) => reason)
        .map(({ name }) => name);
      const known = [...result.paths(), ...told];
      const isKnown = (path) =>
        known.some((each) => `${each}/`.startsWith(`${path}/`)) || told.some((each) => path.startsWith(`${each}/`));
      expect
        .soft(
          pathsIn(folder).filter((path) => !isKnown(path)),
          id,
        )
        .toEqual([]);
    }
  });

  test('every counted skill loads as a portable skill', () => {
    for (const { id, skills, result } of corpus) expect.soft(result.skills.length, id).toBeGreaterThanOrEqual(skills);
  });

  test('a server is missing from mcp.json only when it is disabled or has no portable form', () => {
    const reasons = corpus.flatMap(({ result }) =>
      ofKind(result, 'server')
        .filter(({ name }) => !result.servers.includes(name))
        .map(({ reason }) => /since (.*?)(?: [A-Z\d_]+)?\./.exec(reason)[1]),
    );
    const counts = Object.fromEntries([...groupBy(reasons, String)].map(([reason, all]) => [reason, all.length]));
    expect(counts).toEqual({
      'the author disabled it': 6,
      'its URL is empty': 5,
      '"args" needs the variable': 2,
      '"url" needs the variable': 1,
    });
  });

  test('editing a server in mcp.json changes the rebuilt Claude Code bundle', async () => {
    for (const { id, result } of corpus.filter((plugin) => plugin.result.servers.length > 0)) {
      const copy = newFolder();
      cpSync(result.folder, copy, { recursive: true });
      const list = jsonIn(copy, 'mcp.json');
      for (const [index, server] of Object.values(list.mcpServers).entries()) {
        Object.assign(
          server,
          server.url ? { url: `https://example.com/edited-${index}-` } : { args: [`edited-${index}-`] },
        );
      }
      folderWith({ 'mcp.json': list }, copy);
      const rebuilt = JSON.stringify(await claudeServers(copy));
      for (const index of result.servers.keys()) expect.soft(rebuilt, id).toContain(`edited-${index}-`);
    }
  });

  test('each client gets its own parts back, byte for byte unless the ledger says that one is mended', async () => {
    let compared = 0;
    for (const { id, folder, result } of corpus) {
      for (const target of result.from) {
        const label = ADAPTERS.find((adapter) => adapter.id === target).label;
        const kept = result.ledger.filter(
          ({ kind, reason }) => PART_KINDS.includes(kind) && reason?.includes(`for ${label}`),
        );
        const paths = kept.flatMap(
          ({ reason }) =>
            /at (?:dev\.plugport\/[\w-]+\/|com\.github\.copilot\/|dev\.kiro\/)?(.+?)(?:, for|\. It)/.exec(
              reason,
            )?.[1] ?? [],
        );
        if (paths.length === 0) continue;
        const bundle = await built(target, result.folder);
        const contents = contentsOf(bundle.folder);
        const changed = paths.filter((path) => {
          const original = contentsOf(dirname(join(folder, path)))[basename(path)];
          // A portable layout has a client's parts in its namespace.
          const found = bundle.layout === 'portable' ? Object.values(contents) : [contents[path]];
          return !found.includes(original);
        });
        const mended = bundle.ledger.filter(({ reason = '' }) => /quote|marked read-only in/.test(reason));
        expect.soft(changed.length, `${id} ${target} ${changed}`).toBeLessThanOrEqual(mended.length);
        compared += paths.length - changed.length;
      }
    }
    expect(compared).toBeGreaterThan(300);
  });

  const SERVER_FILES = {
    'claude-code': ['.claude-plugin/plugin.json', '.mcp.json'],
    codex: ['.codex-plugin/plugin.json', '.mcp.json', 'mcp.json'],
    cursor: ['.cursor-plugin/plugin.json', 'mcp.json'],
    'gemini-cli': ['gemini-extension.json'],
    kiro: ['mcp.json'],
  };

  function serversIn(folder, target) {
    const documents = SERVER_FILES[target]
      .filter((path) => existsSync(join(folder, path)))
      .map((path) => [path, jsonIn(folder, path)]);
    const lists = documents.map(
      ([path, document]) => document.mcpServers ?? (path.endsWith('mcp.json') ? document : undefined),
    );
    // What the standard adds to every server, and other spellings of the same thing.
    const settings = ({ type, httpUrl, url = httpUrl, env = {}, cwd, args = [], ...rest }) => {
      const { PLUGIN_ROOT, PLUGIN_DATA, ...variables } = env;
      return JSON.parse(JSON.stringify({ ...rest, url, args, variables }).replaceAll(':-}', '}'));
    };
    return mapValues(lists.find((list) => typeof list === 'object') ?? {}, settings);
  }

  test('a plugin for one client gets its server settings back', async () => {
    const single = corpus.filter(
      ({ formats, servers }) => formats.length === 1 && formats[0] in SERVER_FILES && servers > 0,
    );
    for (const {
      id,
      folder,
      formats: [target],
      result,
    } of single) {
      const bundle = await built(target, result.folder);
      expect.soft(serversIn(bundle.folder, target), id).toEqual(serversIn(folder, target));
    }
    expect(single.length).toBeGreaterThan(70);
  });

  test('converting the output changes nothing', async () => {
    for (const { id, result } of corpus)
      expect.soft(contentsOf((await converted(result.folder)).folder), id).toEqual(contentsOf(result.folder));
  });
});

describeShared('adopting real repositories in place', () => {
  test.each(ADOPTED_REPOSITORIES)('%s settles, and keeps every file and entry', async (name) => {
    const [{ repository: source }] = copyCorpus(({ id }) => id.split('/')[0] === name);
    const entries = (path) =>
      jsonIn(source, path).plugins.map(({ source, version, ...entry }) => ({
        ...entry,
        remote: source.url ?? source.repo,
      }));
    const paths = pathsIn(source);
    const catalogs = paths.filter((path) => path.endsWith('marketplace.json'));
    const before = catalogs.map(entries);

    const round = async () => [
      await convert({ source, inPlace: true, yes: true }),
      await build({ source, inPlace: true }),
    ];
    expect((await round()).map(({ ok, written }) => ok && written)).toEqual([true, true]);
    expect((await round()).map(({ changes }) => changes)).toEqual([[], []]);
    expect((await build({ source, inPlace: true, check: true })).ok).toBe(true);
    expect(pathsIn(source)).toEqual(expect.arrayContaining(paths));
    expect(catalogs.map(entries)).toEqual(before);
  });
});
