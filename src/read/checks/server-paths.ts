import { quote, shellWord } from '../../base/text/words.js';
import { firstLine } from '../../base/tree/chunks.js';
import { exists, fileAt } from '../../base/tree/tree.js';
import { within } from '../../model/diagnostics/diagnostic.js';
import { LEFT_OUT } from '../../model/plugin.js';
import { referencesOf } from '../../model/references.js';
import { pathBelow } from '../../model/template.js';
import { reasonLeftOut } from '../portable.js';
import type { Check, Checking } from './check.js';

const WINDOWS_PROGRAM = /\.(?:exe|cmd|bat|com|ps1)$/i;

/** A `./` command must be there, and be able to start. */
export const checkCommands: Check = ({ plugin, tree, findings }) => {
  for (const server of plugin.servers) {
    const path = server.transport === 'stdio' ? pathBelow('root', server.command) : undefined;
    if (path === undefined) continue;
    const place = within(server.origin, 'command');
    const cannotStart = `Server ${quote(server.name)} cannot start: ./${path}`;
    const file = fileAt(tree, path);
    if (!file) {
      findings.report('command-missing', place, `${cannotStart} is missing, or is not a file.`);
      continue;
    }
    if (WINDOWS_PROGRAM.test(path)) continue;
    if (!file.executable && process.platform !== 'win32') {
      const hint = `Run: chmod +x ${shellWord(path)}`;
      findings.report('command-not-executable', place, `${cannotStart} is not executable.`, { hint });
    }
    if (/^#!.*\r$/.test(firstLine(file))) {
      findings.report('command-crlf-shebang', place, `${cannotStart} has a #! line that ends in CRLF.`);
    }
  }
};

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
