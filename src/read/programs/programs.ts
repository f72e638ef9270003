import { quote } from '../../base/text/words.js';
import { filesUnder } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { folderSpellings } from '../../model/contract/hook-format.js';
import { type Place, within } from '../../model/diagnostics/diagnostic.js';
import type { Plugin } from '../../model/plugin.js';
import { adapterFor } from '../../model/registry.js';
import { overlayFolder } from '../../model/settings.js';
import { ROOT_PLACEHOLDER } from '../../model/standard.js';
import { BEFORE_PROGRAM, commandsOfHook } from '../checks/hook-scripts.js';
import { neutralParts, placeOf } from '../parts/read.js';
import { type Invocation, invocationOf } from './invocation.js';

/** A command of a server or hook. */
export interface StartedProgram extends Invocation {
  /** How a message names it. */
  subject: string;
  place: Place;
  server?: string;
  /** The folder whose files `files` has laid over the root. */
  overlay?: string;
}

export function programsOf(plugin: Plugin, adapters: readonly Adapter[]): StartedProgram[] {
  const servers = plugin.servers.flatMap((server) => {
    if (server.transport !== 'stdio') return [];
    const place = within(server.origin, 'command');
    return {
      ...invocationOf(server, plugin.files),
      subject: `Server ${quote(server.name)}`,
      place,
      server: server.name,
    };
  });
  const hooks = neutralParts(plugin, adapters).hooks.flatMap((hook) => {
    const format = adapterFor(adapters, hook.dialect)?.dialect?.formats?.hook;
    if (!format) return [];
    const roots = folderSpellings(format, ['root']);
    const respelt = (word: string) =>
      word.replace(/\$\{[^{}]+\}/, (name) => (roots.includes(name) ? ROOT_PLACEHOLDER : name));
    const overlay = overlayFolder(hook.dialect);
    const files = new Map([...plugin.files, ...filesUnder(plugin.files, overlay)]);
    return commandsOfHook(hook).map((words) => {
      const start = words.findIndex((word) => !BEFORE_PROGRAM.test(word));
      const assigned = Object.fromEntries(words.slice(0, start).map((word) => word.split(/=(.*)/s, 2)));
      const command = { words: words.slice(start).map(respelt), env: { ...hook.env, ...assigned }, files };
      return { ...command, subject: `The hook ${hook.name}`, place: placeOf(hook), overlay };
    });
  });
  return [...servers, ...hooks];
}
