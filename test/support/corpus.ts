import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { folderWith, Link, newFolder, pathsIn, textIn } from './folders.js';
import { shared } from './shared.js';

const corpus = join(shared, 'corpus');

function readTable(file) {
  const [, ...rows] = textIn(corpus, file).trim().split('\n');
  return rows.map((row) => row.split('\t'));
}

/** Copies the repositories of the plugins that `keep` picks, with their symlinks, and describes those plugins. */
export function copyCorpus(keep = () => true) {
  const copy = newFolder();
  const plugins = readTable('index.tsv')
    .map(([id, formats, skills, servers]) => ({
      id,
      repository: join(copy, id.split('/')[0]),
      folder: join(copy, id),
      formats: formats.split(','),
      skills: Number(skills),
      servers: Number(servers),
    }))
    .filter(keep);
  const repositories = new Set(plugins.map(({ repository }) => basename(repository)));
  for (const name of repositories) cpSync(join(corpus, name), join(copy, name), { recursive: true });
  const links = readTable('links.tsv').filter(([link]) => repositories.has(link.split('/')[0]));
  folderWith(Object.fromEntries(links.map(([link, target]) => [link, new Link(target)])), copy);
  return plugins;
}

const CODE_CONFIG = /^(\.?mcp.*\.json|\.?lsp\.json|monitors\.json|.*hooks.*\.json)$/;
const MANIFEST = /^(plugin|marketplace|gemini-extension)\.json$/;

/** Removes whatever would have a client run a stranger's code, for every client that the folder addresses. */
export function stripServersAndHooks(folder) {
  const withoutCode = (key, value) => (['mcpServers', 'lspServers', 'hooks'].includes(key) ? undefined : value);
  for (const path of pathsIn(folder)) {
    const file = join(folder, path);
    if (CODE_CONFIG.test(basename(path))) rmSync(file);
    else if (MANIFEST.test(basename(path)) && existsSync(file) && textIn(file) !== '') {
      writeFileSync(file, JSON.stringify(JSON.parse(textIn(file), withoutCode)));
    }
  }
}

/** Repositories that people already install from, for the tests of adopting one in place. */
export const ADOPTED_REPOSITORIES = [
  'obra+superpowers',
  'ChromeDevTools+chrome-devtools-mcp',
  'vercel+vercel-plugin',
  'upstash+context7',
  'wshobson+agents',
  'anthropics+claude-plugins-official',
];
