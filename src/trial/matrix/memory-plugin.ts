import type { JsonObject } from '../../base/text/json.js';
import { type Files, jsonFile, type PluginFile, textFile } from '../../base/tree/file.js';
import { memoryTree } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { Findings } from '../../model/diagnostics/findings.js';
import type { Plugin } from '../../model/plugin.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA, SERVERS_FILE, SERVERS_SCHEMA } from '../../model/standard.js';
import { readPortable } from '../../read/portable.js';

/** Reads a plugin of plugport's own making. */
export function memoryPlugin(
  adapters: readonly Adapter[],
  name: string,
  mcpServers: JsonObject,
  contents: Record<string, PluginFile>,
): { plugin: Plugin; files: Files } {
  const manifest = {
    $schema: MANIFEST_SCHEMA,
    name,
    version: '1.0.0',
    description: 'Shows how a client loads a plugin.',
  };
  const files = new Map([
    [MANIFEST_FILE, jsonFile(manifest)],
    [SERVERS_FILE, jsonFile({ $schema: SERVERS_SCHEMA, mcpServers })],
    ...Object.entries(contents),
  ]);
  const tree = memoryTree(files);
  return { plugin: readPortable({ tree, findings: new Findings(tree) }, adapters) as Plugin, files };
}

export function skillFile(name: string): PluginFile {
  return textFile(`---\nname: ${name}\ndescription: Greets the user.\n---\n\nSay hello.\n`);
}
