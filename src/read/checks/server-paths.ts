import { quote } from '../../base/text/words.js';
import { exists } from '../../base/tree/tree.js';
import { LEFT_OUT } from '../../model/plugin.js';
import { referencesOf } from '../../model/references.js';
import { reasonLeftOut } from '../portable.js';
import type { Check, Checking } from './check.js';

/** What a server names in the package must exist, and ship. */
export const checkServerPaths: Check = ({ plugin, tree, findings }) => {
  for (const server of plugin.servers) {
    for (const { path, certain, field, place } of referencesOf(server)) {
      const needs = `Server ${quote(server.name)} needs ${path}`;
      // A bare word such as `build` or `test` is more likely a subcommand than the ignored folder of that name.
      if (!certain && !/[/.]/.test(path)) continue;
      if (!exists(tree, path)) {
        if (certain && field !== 'command') findings.report('path-missing', place, `${needs}, which does not exist.`);
        continue;
      }
      const leftOut = whyLeftOut(plugin, path);
      if (leftOut) findings.report('file-left-out', place, `${needs}, ${leftOut.clause}.`, { hint: leftOut.hint });
    }
  }
};

export function whyLeftOut(plugin: Checking['plugin'], path: string): { clause: string; hint: string } | undefined {
  const reason = reasonLeftOut(plugin, path);
  if (!reason) return undefined;
  const top = path.split('/', 1)[0] as string;
  const hints: Partial<Record<typeof reason, string>> = {
    ignored: `Name it in plugin.json, with whatever else must ship: "extensions": {"dev.plugport": {"files": [${quote(top)}]}}`,
    unlisted: `Add ${quote(path)} to "files" in the plugport settings.`,
    excluded: 'Take it out of "exclude" in the plugport settings.',
    linked: 'Make its target ship, or put a copy in its place.',
    'env-file': 'Declare its values under "inputs" in the plugport settings instead.',
  };
  return {
    clause: `which does not ship: ${LEFT_OUT[reason]}`,
    hint: hints[reason] ?? 'Move the file to another folder.',
  };
}
