import { MANIFEST_SCHEMA, SERVERS_SCHEMA } from '../../src/model/standard.js';
import { folderWith } from './folders.js';

export const skillText = (name, more = '', body = 'Do it.\n') =>
  `---\nname: ${name}\ndescription: Does ${name}.\n${more}---\n\n${body}`;

/** The files of a portable plugin, for `folderWith`. */
export function portableFiles({ name = 'demo', manifest = {}, settings, servers, skills = [], files = {} } = {}) {
  const extensions = settings && { 'dev.plugport': settings };
  return {
    'plugin.json': { $schema: MANIFEST_SCHEMA, name, version: '1.0.0', keywords: ['demo'], extensions, ...manifest },
    'mcp.json': servers && { $schema: SERVERS_SCHEMA, mcpServers: servers },
    ...Object.fromEntries(skills.map((skill) => [`skills/${skill}/SKILL.md`, skillText(skill)])),
    ...files,
  };
}

export const pluginFolder = (plugin) => folderWith(portableFiles(plugin));

export const filesBelow = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

export const stdio = (fields) => ({ type: 'stdio', command: 'node', ...fields });
export const remote = (fields) => ({ type: 'streamable-http', url: 'https://example.com/mcp', ...fields });

export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
export const entryOf = ({ ledger }, kind, name) => ledger.find((entry) => entry.kind === kind && entry.name === name);

/** The files of a Claude Code plugin, for `folderWith`. */
export function claudeFiles({ manifest = {}, servers, files = {} } = {}) {
  return {
    '.claude-plugin/plugin.json': { name: 'demo', ...manifest },
    '.mcp.json': servers && { mcpServers: servers },
    ...files,
  };
}

export const sessionHook = (command) => ({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } });
