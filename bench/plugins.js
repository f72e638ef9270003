import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from './measure.js';

export const SCHEMAS = 'https://agent-plugins.org/schemas/1.0.0';
const BODY =
  'Read the request, find the files that it concerns, and make the smallest change that answers it.\n'.repeat(20);

const range = (length) => Array.from({ length }, (_, index) => index);

function skillFiles(folder, count) {
  return range(count).map((index) => [
    `${folder}/skill-${index}/SKILL.md`,
    `---\nname: skill-${index}\ndescription: Does job number ${index}. Use it when the user asks for that job by name.\nlicense: MIT\n---\n\n# Skill ${index}\n\n${BODY}`,
  ]);
}

/** Half are local and half remote. */
function servers(count, root, remoteType) {
  const server = (index) =>
    index % 2 === 0
      ? { type: 'stdio', command: 'node', args: [`${root}/server.js`, `--port=${index}`] }
      : { type: remoteType, url: `https://example.com/mcp/${index}` };
  return Object.fromEntries(range(count).map((index) => [`server-${index}`, server(index)]));
}

export const metadata = (name) => ({
  name,
  version: '1.0.0',
  description: 'A plugin to time.',
  author: { name: 'Acme' },
});

function portableFiles(name, size) {
  return [
    ['plugin.json', { $schema: `${SCHEMAS}/plugin.schema.json`, ...metadata(name) }],
    [
      'mcp.json',
      { $schema: `${SCHEMAS}/mcp.schema.json`, mcpServers: servers(size.servers, '${PLUGIN_ROOT}', 'streamable-http') },
    ],
    ['server.js', 'process.stdin.resume();\n'],
    ...skillFiles('skills', size.skills),
  ];
}

export function write(files) {
  const folder = join(mkdtempSync(join(scratch, 'source-')), 'timed');
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

export const USUAL = { skills: 2, servers: 2, plugins: 1 };

/** One plugin at the root, or several in a folder each. */
function writePlugins(count, filesOf) {
  if (count === 1) return write(filesOf('timed'));
  const inFolder = (name) => filesOf(name).map(([path, content]) => [`${name}/${path}`, content]);
  return write(range(count).flatMap((index) => inFolder(`timed-${index}`)));
}

export function portablePlugins(size) {
  return writePlugins(size.plugins, (name) => portableFiles(name, size));
}

export function claudePlugins(size, skillsFolder = 'skills') {
  return writePlugins(size.plugins, (name) => [
    ['.claude-plugin/plugin.json', metadata(name)],
    ['.mcp.json', { mcpServers: servers(size.servers, '${CLAUDE_PLUGIN_ROOT}', 'http') }],
    ['server.js', 'process.stdin.resume();\n'],
    ...skillFiles(skillsFolder, size.skills),
  ]);
}
