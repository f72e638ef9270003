import type { JsonObject } from '../base/text/json.js';

export const MANIFEST_FILE = 'plugin.json';
export const SERVERS_FILE = 'mcp.json';
export const SKILLS_FOLDER = 'skills';
export const SKILL_FILE = 'SKILL.md';

export const MANIFEST_SCHEMA = 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json';
export const SERVERS_SCHEMA = 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json';

export const ROOT_PLACEHOLDER = '${PLUGIN_ROOT}';
export const DATA_PLACEHOLDER = '${PLUGIN_DATA}';

export const METADATA_FIELDS = [
  'version',
  'description',
  'author',
  'homepage',
  'repository',
  'license',
  'keywords',
] as const;
export const MANIFEST_FIELDS: readonly string[] = ['$schema', 'name', ...METADATA_FIELDS, 'extensions'];

export type Author = { name?: string; email?: string; url?: string };

export type Manifest = {
  $schema: string;
  name: string;
  version?: string;
  description?: string;
  author?: Author;
  homepage?: string;
  repository?: string;
  license?: string;
  keywords?: string[];
  extensions?: Record<string, JsonObject>;
};

export type RemoteTransport = 'streamable-http' | 'sse';
export type Transport = 'stdio' | RemoteTransport;

export type StdioEntry = {
  type: 'stdio';
  command: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
};
export type RemoteEntry = { type: RemoteTransport; url: string; headers?: Record<string, string> };

/** A server as `mcp.json` writes it. */
export type ServerEntry = StdioEntry | RemoteEntry;
