import { posix } from 'node:path';
import { groupBy, unique } from '../../base/lists.js';
import { quote, sample } from '../../base/text/words.js';
import { firstLine } from '../../base/tree/chunks.js';
import type { Files } from '../../base/tree/file.js';
import type { WindowsGap } from '../../model/contract/bundle.js';
import type { Findings } from '../../model/diagnostics/findings.js';
import type { StdioServer } from '../../model/server.js';
import type { LauncherChoice } from '../../model/settings.js';
import { pathBelow, renderTemplate } from '../../model/template.js';

/** What Windows makes of a server's command. It is empty for a program that starts as it is. */
export interface WindowsStart {
  /** Why it starts only through the Node launcher. */
  gap?: string;
  /** The program and options of its `#!` line. */
  interpreter?: string[];
  /** Why not even the launcher starts it. */
  obstacle?: string;
}

const RUNS_BY_ITSELF = /\.(?:exe|com)$/i;
const BATCH_FILE = /\.(?:cmd|bat)$/i;
const INSTALLED_AS_BATCH_FILE = /^(?:npx|npm|pnpm|pnpx|yarn|corepack|tsx|ts-node|dnx|mvn|gradle|bundle|dart|flutter)$/;
const POSIX_SHELL = /^(?:ba|da|z)?sh$/;

/** The launcher for a bundle that is made for one platform, or for any. */
export function launcherFor(platform: string | undefined, chosen?: LauncherChoice): LauncherChoice | undefined {
  return platform === 'win32' ? 'node' : chosen;
}

export function windowsStart({ command }: StdioServer, files: Files): WindowsStart {
  const path = pathBelow('root', command);
  return path === undefined ? programStart(renderTemplate(command)) : fileStart(posix.normalize(path), files);
}

function programStart(program: string): WindowsStart {
  if (POSIX_SHELL.test(program) || program.startsWith('/')) return { obstacle: `Windows comes without ${program}` };
  if (program === 'python3') return { gap: 'Windows often has python3 only under another name' };
  const isBatchFile = INSTALLED_AS_BATCH_FILE.test(program) || BATCH_FILE.test(program);
  return isBatchFile ? { gap: `${program} is a batch file on Windows, which not every client starts` } : {};
}

function fileStart(path: string, files: Files): WindowsStart {
  if (RUNS_BY_ITSELF.test(path)) return {};
  if (BATCH_FILE.test(path)) return { gap: `./${path} is a batch file, which not every client starts` };
  const twin = ['.exe', '.cmd', '.bat'].map((ending) => path + ending).find((other) => files.has(other));
  if (twin) return { gap: `Windows needs ./${twin} in place of ./${path}` };
  const file = files.get(path);
  // A build step may add it yet, and `check` reports that it is missing.
  if (!file) return {};
  const interpreter = interpreterOf(firstLine(file));
  if (!interpreter) return { obstacle: `./${path} is no Windows program, and has no #! line that names one` };
  const { obstacle } = programStart(interpreter[0] as string);
  return obstacle ? { interpreter, obstacle } : { interpreter, gap: `Windows does not read the #! line of ./${path}` };
}

function interpreterOf(line: string): string[] | undefined {
  const words = /^#!\s*(?:\S*\/env\s+(?:-S\s*)?)?(\S.*)/.exec(line)?.[1]?.trim().split(/\s+/) ?? [];
  const [program, ...options] = words;
  return program && !/^-|=/.test(program) ? [posix.basename(program), ...options] : undefined;
}

/** Says once for each cause which servers will not start on Windows, unless the bundles are for another platform. */
export function reportWindowsGaps(
  findings: Findings,
  bundles: readonly { bundle: { target: string; windowsGaps: readonly WindowsGap[] } }[],
  platform?: string,
): void {
  if (platform !== undefined && platform !== 'win32') return;
  const gaps = bundles.flatMap(({ bundle }) => bundle.windowsGaps.map((gap) => ({ ...gap, target: bundle.target })));
  for (const [cause, alike] of groupBy(gaps, (gap) => gap.cause)) {
    const [{ place, closable }] = alike;
    const servers = unique(alike.map(({ server }) => quote(server)));
    const targets = sample(unique(alike.map(({ target }) => target)));
    const subject = `${servers.length > 1 ? 'Servers' : 'Server'} ${sample(servers)}`;
    findings.report(
      platform === 'win32' ? 'windows-cannot-start' : 'not-for-windows',
      place,
      `${subject} may not start on Windows in ${targets}: ${cause}.`,
      closable ? { hint: 'Build with --launcher node, or set "launcher": "node". Users then need Node.' } : {},
    );
  }
}
