import { quote, shellWord } from '../../base/text/words.js';
import { firstLine } from '../../base/tree/chunks.js';
import { fileAt } from '../../base/tree/tree.js';
import { within } from '../../model/diagnostics/diagnostic.js';
import { pathBelow } from '../../model/template.js';
import type { Check } from './check.js';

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
