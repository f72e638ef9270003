import { cp, mkdir, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { scratchFolder, shared } from './harness.js';

const corpus = join(shared, 'corpus');

async function readTable(file) {
  const [, ...rows] = (await readFile(join(corpus, file), 'utf8')).trim().split('\n');
  return rows.map((row) => row.split('\t'));
}

/** Copies the repositories that hold plugins of a format, with their symlinks, and returns those plugins' folders. */
export async function copyCorpusPlugins(format) {
  const copy = await scratchFolder();
  const index = await readTable('index.tsv');
  const plugins = index.filter(([, formats]) => formats.split(',').includes(format)).map(([path]) => path);
  const repositoryOf = (path) => path.split('/')[0];
  const repositories = new Set(plugins.map(repositoryOf));

  for (const repository of repositories)
    await cp(join(corpus, repository), join(copy, repository), { recursive: true });
  for (const [link, target] of await readTable('links.tsv')) {
    if (!repositories.has(repositoryOf(link))) continue;
    await mkdir(dirname(join(copy, link)), { recursive: true });
    await symlink(target, join(copy, link));
  }
  return plugins.map((path) => join(copy, path));
}

const CODE_CONFIG = /^(\.?mcp\.json|\.?lsp\.json|monitors\.json|.*hooks.*\.json)$/;
const MANIFEST = /^(plugin|gemini-extension)\.json$/;

/** Removes whatever would have a client run a stranger's code, for every client that the plugin addresses. */
export async function stripServersAndHooks(plugin) {
  for (const path of await readdir(plugin, { recursive: true })) {
    const file = join(plugin, path);
    if (CODE_CONFIG.test(basename(path))) await rm(file, { force: true });
    if (MANIFEST.test(basename(path))) {
      const withoutCode = (key, value) => (['mcpServers', 'lspServers', 'hooks'].includes(key) ? undefined : value);
      await writeFile(file, JSON.stringify(JSON.parse(await readFile(file, 'utf8'), withoutCode)));
    }
  }
}
