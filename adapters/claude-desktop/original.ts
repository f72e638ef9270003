import { filterEntries, mapValues, own, unlessEmpty } from '../../src/adapter/data.js';
import type { ClientStdio, Draft } from '../../src/adapter/index.js';
import { GENERATED_FOLDER, inputNamesOf } from '../../src/adapter/layouts.js';
import type { BundleLaunch } from './launch.js';

/** What a bundle was built from. Its manifest may name only a launcher, so `convert` reads the server from here. */
export const ORIGINAL = `${GENERATED_FOLDER}/claude-desktop/original.json`;

export function originalOf({ plugin, override }: Draft, { source }: ClientStdio, launch: BundleLaunch) {
  const { name, portable } = source;
  const used = inputNamesOf(source);
  const inputs = mapValues(
    filterEntries(plugin.settings.inputs ?? {}, (input) => used.includes(input)),
    (input) => ({ ...input, fills: unlessEmpty(input.fills?.filter(({ server }) => server === name)) }),
  );
  const unportable = own(plugin.settings.servers, name);
  return {
    formatVersion: 1,
    name: plugin.manifest.name,
    // A manifest that was edited since no longer stands for this server.
    startedBy: launch.server.mcp_config,
    mcpServers: portable && { [name]: portable },
    fields: override.fields,
    settings: { inputs: unlessEmpty(inputs), servers: unportable && { [name]: unportable } },
  };
}
