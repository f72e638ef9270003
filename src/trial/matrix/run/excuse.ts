import type { Files } from '../../../base/tree/file.js';
import { touchesPackage } from '../../../emit/servers/self-contained.js';
import { type Server, type StdioServer, valuesOf } from '../../../model/server.js';
import { inputsOf, renderTemplate } from '../../../model/template.js';
import type { ServerTrial } from '../../probe/own-server.js';
import { hasBrokenCode, lacksNetwork } from '../../probe/symptoms.js';
import { DISABLED } from '../file.js';

/** What stands in for a required input that the user did not pass. */
export const DUMMY = 'plugport-dummy';

/** How a server failed on its own, and what it had to go without. */
export interface Failure {
  server: Server;
  files: Files;
  network: boolean;
  /** The required inputs that it uses, and that have no value. */
  unset: readonly string[];
  /** The secret inputs that it uses, and that have a value. */
  keys?: readonly string[];
  /** Missing when it was not started. */
  trial?: ServerTrial;
  /** The second start, with a dummy for each of `unset`. */
  retrial?: ServerTrial;
}

const DOWNLOADER =
  /^(?:(?:npx|pnpx|bunx|uvx|pipx|dnx|docker|podman)(?: |$)|(?:(?:pnpm|yarn) dlx|npm exec|bun x|uv (?:tool )?run|deno run .*(?:npm|jsr|https):|go run \S+@))/;
const REFUSED_LOGIN = /\b(?:unauthori[sz]ed|forbidden|authenticat|credential|api[ _-]?key|(?:invalid|bad) token)/i;
/** Where a crash names a variable without speaking of its value. */
const QUOTED_CODE = [
  /^.*\n[ \t]*[~^]+$/gm, // Above a row of carets
  /^\s+at .*|^ +File ".*(?:\n {4}.*)?/gm, // Stack frames
  /^(?:TypeError: (?:Cannot (?:read|set|destructure) |.* is not (?:a function|iterable))|AttributeError: ).*/gm,
];

/** Why this run cannot show that the server works. What is missing has to explain how it failed. */
export function excuseFor(failure: Failure): string | undefined {
  const { server, network, unset, trial, retrial = trial } = failure;
  if (server.disabled) return DISABLED;
  const passing = unset.length > 0 ? `--env ${unset.join(',')}` : undefined;
  const flags = ['--network', passing].filter(Boolean).join(' ');
  if (server.transport !== 'stdio') {
    if (!network) return `Reaching it needs ${flags}.`;
    if (passing) return `It needs ${passing}.`;
    return isTurnedAway(trial) && !failure.keys?.length ? 'It asks for a login.' : undefined;
  }
  if (!network && isDownloadMissing(server, failure.files, retrial))
    return `It downloads itself, which needs ${flags}.`;
  if (!network && lacksNetwork(retrial?.stderr)) return `It goes online as it starts, which needs ${flags}.`;
  return passing && refusesDummy(failure) ? `It needs ${passing}.` : undefined;
}

export const isTurnedAway = (trial?: ServerTrial) => trial?.status === 401 || trial?.status === 403;

/** A runner that starts the plugin's own code may have needed no download, so it has to say that it did. */
function isDownloadMissing(server: StdioServer, files: Files, { fault, stderr, hangs }: ServerTrial = {}): boolean {
  const commandLine = [server.command, ...server.args].map((word) => renderTemplate(word)).join(' ');
  if (!DOWNLOADER.test(commandLine)) return false;
  if (lacksNetwork(stderr) || fault?.endsWith('is not on PATH')) return true;
  const runsOwnCode = commandLine.startsWith('uv run') || touchesPackage(server, files);
  return !hasBrokenCode(stderr) && (!runsOwnCode || hangs === true);
}

/** Whether the value is why it failed: it speaks of the input, or fails in another way than with no value. */
function refusesDummy({ server, unset, trial, retrial }: Failure): boolean {
  const said = retrial?.stderr ?? '';
  const failure = failureText(retrial);
  // An input may be the path of the code, which is then not found.
  if (hasBrokenCode(said)) return said.includes(`/${DUMMY}`);
  const variables = valuesOf(server).flatMap(({ key, template }) =>
    key && inputsOf(template).some((name) => unset.includes(name)) ? [key] : [],
  );
  const ownWords = QUOTED_CODE.reduce((text, code) => text.replace(code, ''), said);
  const words = ownWords.split(/\W+/);
  const isNamed = [...unset, ...variables].some((name) => words.includes(name));
  return isNamed || failure.includes(DUMMY) || REFUSED_LOGIN.test(ownWords) || failure !== failureText(trial);
}

/** Without what differs from one start to the next: scratch folders, times and process ids. */
function failureText({ fault, stderr = '' }: ServerTrial = {}): string {
  return `${fault}\n${stderr.replace(/plugport-(?!dummy)\w{6}|\d+/g, '')}`;
}
